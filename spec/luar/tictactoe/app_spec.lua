local assert = require "luassert"
local luar = require "luar"
local models = require "luar.tictactoe.models"
local new_app = require "luar.tictactoe.app"
local read_settings = require("luar.tictactoe.settings").read
local synth = require "luar.tictactoe.synth"

local DIGITS = { 7, 8, 9, 4, 5, 6, 1, 2, 3 } -- by square
local LANDING = 0.7 -- seconds

--- Stands in for the device, and counts the cues that it knows by their length.
local function listener()
  local heard, cues = {}, {}
  for _, cue in ipairs{ "rain", "drop", "splash", "move", "refusal", "win", "loss", "draw" } do
    cues[#synth[cue]()], heard[cue] = cue, 0
  end
  return heard, {
    add = function(_, samples) return cues[#samples] end,
    play = function(_, cue) heard[cue] = heard[cue] + 1 end,
    stop = function(_, cue) heard[cue] = 0 end,
    close = function() end,
  }
end

describe("luar tictactoe", function()
  local heard, speaker = listener()
  local driver, game

  local function start(screen)
    local settings = read_settings()
    settings.Water.FineVerts, settings.Water.FineSquare = 48, 0.3
    settings.Floor.TexFile = luar.decode_image("P6 2 1 255\n\xFF\xFF\xFF\x40\x40\x40")
    for cue in pairs(heard) do heard[cue] = 0 end
    math.randomseed(1)
    local app = new_app(settings, speaker)
    app.step, app.rays = 1 / 15, 1
    driver, game = app:headless(screen or { cells = true, size = { 72, 20 } }), app.game
  end
  before_each(function() start() end)
  after_each(function() driver:close() end)

  local function click_text(text)
    local x, y = driver:find(text)
    assert(x, ("'%s' is not on the screen:\n%s"):format(text, driver:screen():text()))
    driver:click(x, y)
  end

  local function choose(...)
    driver:click(1, 1, "right")
    for _, label in ipairs{ ... } do click_text(label) end
  end

  local function click_square(square)
    local camera, width, height = driver.app.camera, driver:screen():size()
    local ahead = (camera.target - camera.eye):unit()
    local right, to = ahead:cross{ 0, 1, 0 }:unit(), models.center_of(square) - camera.eye
    local span = 2 * math.tan(math.rad(camera.fov / 2)) * to:dot(ahead)
    driver:click(math.floor(width * (0.5 + to:dot(right) / span / driver.app.aspect)),
      math.floor(height * (0.5 - to:dot(right:cross(ahead)) / span)))
  end

  local function marks()
    local text = ""
    for square = 1, 9 do text = text .. (game.match.board[square] or ".") end
    return text
  end

  local function wait_for(condition)
    for _ = 1, 400 do
      if condition() then return end
      driver:frames()
    end
    error("it never happened")
  end

  it("opens with the computer playing itself to a draw, and then again", function()
    wait_for(function() return driver:find("A draw") end)
    assert.are.same({ 9, 9, 1, 1 }, { heard.move, heard.splash, heard.draw, heard.rain })
    assert.is_true(heard.drop > 20)
    wait_for(function() return marks() == "........." end)
    assert.is_nil(driver:find("A draw"))
  end)

  it("plays a whole game between two people, by click, keypad, digit and menu", function()
    choose("New game", "Two people")
    click_square(1)
    driver:press("kp4"):press("5")
    choose("Make a move", "Top right")
    assert.are.equal("x.oox....", marks())
    assert.truthy(driver:find("X to move"))
    click_square(9)
    assert.is_nil(driver:find("X wins"))
    assert.truthy(driver:wait(LANDING):find("X wins"))
    assert.truthy(driver:find("X 1  ·  O 0"))
    assert.are.equal(1, heard.win)

    driver:wait(1)
    local function height_over(place)
      return driver.app.scene:raycast(place + { 0, 1, 0 }, { 0, -1, 0 }).position.y
    end
    assert.is_true(height_over(models.center_of(5) + { 0.6, 0, 0.6 }) > 0.35, "the line through the three")
    assert.is_true(height_over(models.center_of(3) + { 0.59, 0, 0 }) > 0.15, "an O")
    driver:press("n"):wait(1.2)
    assert.are.equal(".........", marks())
    assert.is_true(height_over(models.center_of(3) + { 0.59, 0, 0 }) < 0.15, "open water")
  end)

  it("beats a person who takes the first free square", function()
    driver:press("n")
    while not game.match.result do
      driver:press(tostring(DIGITS[marks():find(".", 1, true)]))
      wait_for(function() return driver:find("Your move") or game.headline end)
    end
    assert.truthy(driver:find("The computer wins"))
    assert.are.same({ 1, 0 }, { heard.loss, heard.win })
  end)

  it("lets the computer go first, at the chosen skill", function()
    choose("Computer's skill", "easy")
    choose("New game", "Play O")
    wait_for(function() return driver:find("Your move, as O") end)
    assert.are.same({ "easy", "x" }, { game.skill, (marks():gsub("%.", "")) })
  end)

  it("refuses a move out of turn or on a taken square, and says why", function()
    assert.truthy(driver:press("5"):find("playing itself. Press N"))
    assert.truthy(driver:press("n"):press("5"):press("1"):find("It is the computer's turn."))
    wait_for(function() return game.match:awaits_person() end)
    local before = marks()
    assert.truthy(driver:press("5"):find("That square is taken."))
    assert.are.same({ before, 3 }, { marks(), heard.refusal })
  end)

  it("turns the view on a drag, which is no move, and recentres it on C", function()
    local home = driver:press("n").app.camera.eye
    driver:drag(36, 10, 56, 8)
    assert.is_true((driver.app.camera.eye - home):length() > 5)
    assert.are.equal(".........", marks())
    click_square(3)
    assert.are.equal("..x......", marks())
    assert.is_near(0, (driver:press("c"):wait(1.5).app.camera.eye - home):length(), 1e-3)
  end)

  it("tilts no further than MinPhi", function()
    local camera = driver:drag(36, 18, 36, 0).app.camera
    assert.is_near(70, math.deg(math.acos((camera.eye - camera.target):unit().y)), 1e-6)
  end)

  it("changes the picture with each rendering option", function()
    local function picture()
      driver.app.scene.camera = driver.app.camera
      return driver.app.scene:render{ size = { 32, 18 }, mode = "whitted", samples = 1 }:pixels()
    end
    driver.app.update = nil
    local usual = picture()
    choose("Rendering")
    for _, label in ipairs{ "Refraction", "Fresnel", "Texture", "Environment", "Caustics" } do
      click_text(label)
      assert(picture() ~= usual, label)
      click_text(label)
      assert(picture() == usual, label)
    end
    click_text("Detail")
    click_text("high")
    assert.are.equal(72, game.stage.pool.settings.size)
  end)

  it("stops the rain, and its sound, from the menu", function()
    choose("Rendering", "Rain")
    driver:wait(1)
    assert.are.same({ 0, 0 }, { #game.stage.rain.drops, heard.rain })
  end)

  it("scrolls its menu on a short screen, and quits from it", function()
    driver:resize(60, 7):click(1, 0, "right")
    assert.is_nil(driver:find("Quit"))
    driver:move(5, 3):wheel(-10):frames(10)
    click_text("Quit")
    assert.is_nil(driver.app.loop)
  end)

  it("takes clicks in a window of any shape", function()
    driver:close()
    start{ size = { 90, 160 } }
    driver:press("n")
    click_square(7)
    assert.are.equal("......x..", marks())
  end)

  it("hides its statistics until they are asked for", function()
    assert.is_nil(driver:frames(2):find(" ms "))
    choose("Statistics")
    assert.is_not_nil(driver:frames(2):find(" ms "))
  end)

  it("marks no square while the menu is open", function()
    game:start{ x = "person", o = "person" }
    assert.is_number(driver:move(36, 10):frames(2) and game.stage.pointed)
    assert.is_nil(driver:click(36, 10, "right"):move(35, 10):frames(2) and game.stage.pointed)
  end)

  it("keeps its menu off the status line in a small window", function()
    driver:resize(72, 10):frames(2):click(20, 8, "right"):frames(2)
    assert.is_not_nil(driver:find("New game"))
    assert.matches("right click for the menu[^\n]*\n?$", driver:screen():text())
  end)
end)
