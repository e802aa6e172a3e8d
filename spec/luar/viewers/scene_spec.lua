local assert = require "luassert"
local live = require "spec.support.app_helpers"
local luar = require "luar"
local shell = require "spec.support.shell"
local view = require "luar.viewers.scene"

local RED, GREEN, BLUE = 0xff0000, 0x00ff00, 0x0000ff
local CELLS = { cells = true, size = { 120, 40 } }

describe("luar view", function()
  local folder, driver

  local function open(source, typed)
    driver = view(folder:write("scene.lua", source), typed):headless(CELLS):frames(2)
    return driver.app
  end

  local function save(name, text)
    folder:write(name, text)
    driver:wait(0.2)
  end

  local function eye()
    return driver.app:viewport().position
  end

  before_each(function() folder = shell.folder() end)
  after_each(function()
    if driver then driver:close() end
    folder:close()
  end)

  it("plays an animation over and over", function()
    local source = [[
      local luar = require "luar"
      local scene = luar.scene{ animation = { length = 0.5, fps = 24, loop = %s } }
      local ball = scene:add(luar.sphere())
      function scene.update(_, dt) ball:translate(dt, 0, 0) end
      return scene
    ]]
    for loop, reach in pairs{ [true] = 1.7, [false] = 1.2 } do
      local app = open(source:format(loop))
      driver:wait(0.7 - app.scene.time)
      assert.is_near(0.2, app.scene.time, 0.03)
      assert.matches("frame [56] of 12", driver:screen():text())
      assert.is_near(reach, app.scene:raycast({ 9, 0, 0 }, { -1, 0, 0 }).position.x, 0.03)
      driver:close()
    end
  end)

  it("orbits at a constant distance, and goes back on R", function()
    open(live.ball_file("{ 1, 0, 0 }"))
    driver:press("right", 1)
    assert.is_near(0, (eye() - { 8, 0, 0 }):length(), 1e-6)
    driver:drag(60, 0, 60, 38)
    assert.is_near(8, eye():length(), 1e-6)
    assert.is_true(eye().y > 7.99 and eye().x > 0)
    driver:press("r")
    assert.are.equal(luar.vec3(0, 0, 8), eye())
  end)

  it("pans so that the picture follows the pointer, zooms, and flies", function()
    local app = open(live.ball_file("{ 1, 0, 0 }"))
    driver:drag(60, 20, 90, 20, "right"):frames(2)
    assert.are.same({ BLUE, RED }, { live.color(driver), live.color(driver, 0.75) })
    driver:press("r"):wheel(3)
    assert.is_near(8 / 1.15 ^ 3, eye().z, 1e-9)
    driver:press("r"):press("w", 0.5)
    assert.is_near(-2.4, app:viewport().target.z, 1e-9)
    driver:press("f"):press("left", 0.5)
    assert.is_near(0, (eye() - { 0, 0, 5.6 }):length(), 1e-9)
    assert.is_true(app:viewport().target.x < 0)
  end)

  it("steers every kind of camera without a jump", function()
    for _, fields in ipairs{ "", "eye = { 0, 8, 0 }", "eye = { 0, 0, 8 }, orthographic = true",
      "eye = { 0, 0, 8 }, top_left = { -3, 2, 0 }, top_right = { 3, 2, 0 }, bottom_left = { -3, -2, 0 }",
      "eye = { 0, 0, 8 }, ray = function(x, y) return { x, y, -3 } end" } do
      local app = open(live.ball_file("1"):gsub("eye = { 0, 0, 8 }", fields) .. "")
      local before = app:pick(0.55, 0.45).position
      driver:wheel(0)
      assert.is_near(0, (app:pick(0.55, 0.45).position - before):length(), 0.01, fields)
      driver:press("up", 0.1):close()
      assert.is_nil(app.problem)
    end
  end)

  it("says what a click hit", function()
    open(live.ball_file("{ 1, 0, 0 }"))
    driver:click(60, 20):frames(2)
    assert.matches("sphere.*Distance +7%.0", driver:screen():text())
    assert.is_nil(driver:click(110, 3):frames(2):find("Distance"))
  end)

  it("refines a still picture to path tracing, and then goes idle", function()
    -- Only in `whitted` does `ambient` stand in for the sky's light.
    open[[
      local luar = require "luar"
      local scene = luar.scene{ sky = 1, ambient = 0, render = { samples = 32 } }
      scene:add(luar.sphere{ material = luar.material.matte{ color = 0.5 } })
      return scene
    ]]
    assert.are.equal(0, live.color(driver))
    assert.is_near(188, live.color(driver:settle()) & 255, 6) -- half the sky's light, and a little noise
    assert.is_not_nil(driver:find("path, 32 samples"))
    local presented = driver.backend.presented
    assert.are.equal(presented, driver:wait(1).backend.presented)
    assert.are.equal(0, live.color(driver:press("left")))
    assert.are.equal(0, live.color(driver:press("m"):settle()))
  end)

  it("shows the same bloom while it moves and once it is refined", function()
    open[[
      local luar = require "luar"
      local camera = { eye = { 0, 0, 10 }, target = { 0, 0, 0 } }
      local scene = luar.scene{ camera = camera, sky = 0, render = { samples = 32, bloom = 0.2 } }
      scene:add(luar.sphere{ center = { 0, 2, 0 }, material = luar.material.emissive{ intensity = 30 } })
      return scene
    ]]
    local quick = live.color(driver) & 255
    assert.is_true(quick > 40 and quick < 220, quick)
    assert.is_near(quick, live.color(driver:settle()) & 255, 8) -- one sample gives the lamp a rough outline
  end)

  it("reloads on a save, and keeps the camera", function()
    open(live.ball_file("{ 1, 0, 0 }"))
    local moved = driver:press("left", 0.2) and eye()
    save("scene.lua", live.ball_file("{ 0, 1, 0 }"))
    assert.are.equal(GREEN, live.color(driver))
    assert.are.equal(moved, eye())
  end)

  it("keeps the last good picture when a module breaks or goes, and resumes when it is back", function()
    folder:write("paint.lua", "return { 1, 0, 0 }")
    open(live.ball_file('require "paint"'))
    save("paint.lua", "\nreturn { 0, 1, 0")
    assert.is_not_nil(driver:find("paint.lua:2"))
    assert.are.equal(RED, live.color(driver))
    save("paint.lua", "return { 0, 1, 0 }")
    assert.are.equal(GREEN, live.color(driver))
    assert.is_nil(driver:find("paint.lua"))
    os.remove(folder.path .. "/paint.lua")
    assert.is_not_nil(driver:wait(0.2):find("module 'paint' not found"))
    save("paint.lua", "return { 1, 0, 0 }")
    assert.are.equal(RED, live.color(driver))
  end)

  it("outlives the scene's own deletion, and a save by renaming", function()
    open(live.ball_file("{ 1, 0, 0 }"))
    os.remove(folder.path .. "/scene.lua")
    assert.are.equal(RED, live.color(driver:wait(0.2)))
    os.rename(folder:write("new", live.ball_file("{ 0, 1, 0 }")), folder.path .. "/scene.lua")
    assert.are.equal(GREEN, live.color(driver:wait(0.2)))
  end)

  it("follows the files that a scene reads, but not those that it writes", function()
    folder:write("red.txt", "1")
    folder:write("model.obj", "mtllib model.mtl\nusemtl a\nv -1 -1 2\nv 1 -1 2\nv 0 1 2\nf 1 2 3\n")
    local app = open(live.ball_file("{ red, 0, 0 }", [[
      local red = io.lines("red.txt", "n")()
      local log <close> = io.open("log.txt", "a")
      log:write("x")
      luar.load("model.obj")
      io.lines("log.txt")()
    ]]))
    save("red.txt", "0.0")
    assert.are.equal(0, live.color(driver))
    save("model.mtl", "newmtl a\nKd 1 0 0\n")
    assert.is_nil(app.problem)
    assert.are.equal("xxx", driver:wait(0.5) and folder:read("log.txt"))
  end)

  it("opens on a broken scene, and keeps a good one when a material cannot be compiled", function()
    open("return 1 +")
    assert.is_not_nil(driver:find("scene.lua:1"))
    driver:press("left"):wheel(1):click(100, 30)
    save("scene.lua", live.ball_file("{ 1, 0, 0 }"))
    save("scene.lua", live.ball_file("function() while true do end end"))
    assert.is_not_nil(driver:find("scene.lua:5"))
    assert.are.equal(RED, live.color(driver:press("left")))
  end)

  it("stops an endless scene when it is saved again", function()
    open(live.ball_file("{ 1, 0, 0 }"))
    local mended = folder:write("mended", live.ball_file("{ 0, 1, 0 }"))
    save("scene.lua", ("os.rename(%q, %q) while true do end"):format(mended, "./scene.lua"))
    assert.are.equal(GREEN, live.color(driver))
  end)

  it("plays an animation, and pauses it at an error", function()
    local app = open(live.ball_file("1"):gsub("return scene", [[
      function scene.update(_, _, time) assert(time < 0.5, "too late") end %0]]) .. "")
    driver:wait(1)
    assert.is_not_nil(driver:find("too late"))
    assert.is_near(0.5, app.scene.time, 0.02)
  end)

  it("shows an error clear of the parameters on a narrow screen", function()
    local words = ("word "):rep(30)
    open("require('luar').param('wobble', 1)\n" .. live.ball_file("1"))
    save("scene.lua", ("error('%s', 0)"):format(words))
    for _, columns in ipairs{ 100, 50 } do
      driver:resize(columns, 40):frames(2)
      local _, shown = driver:screen():text():gsub("word", "")
      assert.are.equal(60, shown) -- in the message, and in its line
      assert.is_not_nil(driver:find("Parameters") and driver:find("wobble"))
    end
  end)

  it("shows parameters, whose changes outlast a reload", function()
    local source = live.ball_file("luar.param('ripe', false) and { 1, 0, 0 } or { 0, 1, 0 }",
      "luar.param('size', 1, { 0, 9 })")
    local app = open(source, { size = "7" })
    assert.matches("size.*7", driver:screen():text())
    driver:click(driver:find("ripe")):wait(0.1)
    assert.are.equal(RED, live.color(driver))
    local scene = app.scene
    save("scene.lua", source .. "\n")
    assert.are_not.equal(scene, app.scene)
    assert.are.equal(RED, live.color(driver))
    assert.are.equal(GREEN, live.color(driver:click(driver:find("Reset")):wait(0.1)))
  end)

  it("refuses a file that is not there", function()
    assert.error_matches(function() view(folder.path .. "/none.lua") end, "none.lua: No such file")
  end)
end)
