local assert = require "luassert"
local live = require "spec.support.app_helpers"
local luar = require "luar"
local shell = require "spec.support.shell"

local RED, BLUE = 0xff0000, 0x0000ff
local SMALL = { size = { 64, 48 } }

describe("luar.app", function()
  for name, options in pairs{ pixels = {}, cells = { cells = true } } do
    it("shows its scene, and picks in it, on " .. name, function()
      local driver <close> = live.ball_app{}:headless(options)
      assert.are.same({ RED, BLUE }, { live.color(driver), live.color(driver, 0.1, 0.1) })
      assert.is_near(7, driver.app:pick(0.5, 0.5).distance, 1e-9)
      -- The ball's outline is 1 / √63 from the middle, where the picture's top is tan 20°.
      local edge = 0.5 / math.sqrt(63) / math.tan(math.rad(20)) / driver.app.aspect
      assert.is_not_nil(driver.app:pick(0.5 + 0.99 * edge, 0.5))
      assert.is_nil(driver.app:pick(0.5 + 1.01 * edge, 0.5))
    end)
  end

  it("names a misspelt callback", function()
    assert.error_matches(function() luar.app{ keypresed = print } end, "did you mean 'keypressed'")
  end)

  it("updates at a fixed step, however long frames take, and gives up on a long stall", function()
    local steps = 0
    local driver <close> = luar.app{ step = 0.01, update = function(_, dt)
      assert.are.equal(0.01, dt)
      steps = steps + 1
    end }:headless(SMALL)
    driver.backend.time = driver.backend.time + 0.135
    driver:frames()
    assert.are.equal(1 + 14, steps)
    driver.backend.time = driver.backend.time + 60
    driver:frames()
    assert.is_near(15 + 25, steps, 1)
  end)

  it("steps its scene, unless paused", function()
    local driver <close> = live.ball_app{}:headless(SMALL)
    driver:wait(0.5).app.paused = true
    assert.is_near(31 / 60, driver:wait(0.5).app.scene.time, 1e-9)
  end)

  it("counts a key as held from press to release, and the briefest tap for one step", function()
    local held = 0
    local driver <close> = luar.app{ update = function(app)
      if app:is_down("x", "w") then held = held + 1 end
    end }:headless(SMALL)
    driver:press("w", 0.5):wait(0.5)
    assert.are.equal(30, held)
    driver:type("w"):press("ctrl+w", 0.5)
    assert.are.equal(31, held)
  end)

  it("lets go of everything when the window loses the keyboard", function()
    local released
    local app = luar.app{ keyreleased = function(_, event) released = event.key end }
    local driver <close> = app:headless(SMALL)
    driver:send{ type = "keydown", key = "z", scancode = "w" }:frames()
    assert.is_true(driver.app:is_scancode_down("w"))
    driver:send{ type = "blur" }:frames()
    assert.is_false(driver.app:is_scancode_down("w"))
    assert.are.equal("z", released)
  end)

  it("drops the key repeats that piled up during a slow frame", function()
    local presses = 0
    local driver <close> = luar.app{ keypressed = function() presses = presses + 1 end }:headless(SMALL)
    for _ = 1, 50 do driver:send{ type = "keydown", key = "up", scancode = "up", repeated = true } end
    driver.backend.time = driver.backend.time + 1
    driver:frames()
    assert.are.equal(1, presses)
  end)

  it("keeps a click on the UI from the world", function()
    local in_world, on_button = 0, 0
    local driver <close> = luar.app{
      mousepressed = function() in_world = in_world + 1 end,
      mousereleased = function() in_world = in_world + 1 end,
      overlay = function(_, ui)
        ui:panel("tools", { anchor = "top_left" }, function()
          if ui:button("Build") then on_button = on_button + 1 end
        end)
      end,
    }:headless{ cells = true }
    driver:click(driver:settle():find("Build"))
    assert.are.same({ 0, 1 }, { in_world, on_button })
    driver:click(70, 15)
    assert.are.same({ 2, 1 }, { in_world, on_button })
  end)

  it("draws nothing while a lazy app is still", function()
    local driver <close> = live.ball_app{ lazy = true, update = function() end }:headless(SMALL):settle()
    local presented = driver.backend.presented
    assert.are.equal(presented, driver:wait(1).backend.presented)
    driver.app.scene.sky = { 0, 1, 0 }
    driver.app:redraw()
    assert.are.equal(0x00ff00, live.color(driver:frames(), 0.1, 0.1))
  end)

  it("says in the status line what a frame costs, and when that is too much", function()
    local app = live.ball_app{ status = "mine", update = function() end }
    local driver <close> = app:headless{ cells = true, size = { 100, 20 }, real_time = true }
    app.budget, app.step = 1e-7, 1e-4
    live.eventually("BUDGET", function() return driver:frames():find("BUDGET") end)
    assert.matches("mine.* [%d.]+ ms · 1 ray · depth 12", driver:screen():text())
  end)

  it("has help, full screen and Escape, unless it takes those keys itself", function()
    local asked, closed = 0, false
    local driver <close> = luar.app{
      help = { { "J", "Jump about" } },
      keypressed = function(_, event) return event.key == "f1" end,
      quitting = function()
        asked = asked + 1
        return asked == 1
      end,
      close = function() closed = true end,
    }:headless{ cells = true }
    assert.is_nil(driver:press("f1"):find("Jump about"))
    assert.is_not_nil(driver:press("h"):frames(2):find("Jump about"))
    assert.is_nil(driver:press("escape"):frames(2):find("Jump about"))
    assert.is_true(driver:press("f11").backend.settings.fullscreen)
    driver:press("escape")
    assert.is_false(closed)
    driver:send{ type = "quit" }:frames()
    assert.is_true(closed)
  end)

  it("saves screenshots without the overlay, and never over a file", function()
    local folder <close> = shell.folder()
    folder:write("ball.lua", live.ball_file("{ 1, 0, 0 }"))
    folder:write("my-game-1.png", "kept")
    folder:write("app.lua", [[
      require("luar").app{ title = "my game", scene = dofile("ball.lua") }:headless():press("f12")
    ]])
    assert.are.equal("", folder:luar{ "run", "app.lua" }.err)
    assert.are.equal("kept", folder:read("my-game-1.png"))
    assert.are.same({ 0, 0, 1, 1 }, { luar.image(folder.path .. "/my-game-2.png"):get(5, 175) })
  end)

  it("lets Escape stop an endless callback, even one that catches errors, and names the line", function()
    local spin = load("\nwhile true do pcall(function() while true do end end) end", "@spin.lua")
    local driver
    local app = luar.app{ keypressed = function()
      driver:send{ type = "keydown", key = "escape", scancode = "escape" }
      spin()
    end }
    driver = app:headless(SMALL)
    assert.matches("^spin.lua:2: stopped after", select(2, pcall(driver.press, driver, "x")))
    driver:close()
  end)
end)
