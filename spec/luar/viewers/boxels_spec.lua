local assert = require "luassert"
local boxel_viewer = require "luar.viewers.boxels"
local live = require "spec.support.app_helpers"
local luar = require "luar"
local shell = require "spec.support.shell"

local rotate = luar.transform.rotate
local AXES = { luar.vec3(1, 0, 0), luar.vec3(0, 1, 0), luar.vec3(0, 0, 1) }

local function open(text, size)
  local folder <close> = shell.folder()
  local driver = boxel_viewer(folder:write("model", text)):headless{ size = size or { 64, 64 } }
  driver.app:watch()
  driver.app.status = false
  return driver
end

describe("luar boxels", function()
  it("multiplies each turn onto those before, about the screen's axes", function()
    local driver <close> = open("0 0 0 1 1 1")
    local expected = rotate(-45, AXES[1]) * rotate(90, AXES[2]) * driver.app.rotation
    driver:press("right", 1):press("up", 0.5)
    for _, axis in ipairs(AXES) do
      assert.is_near(0, (driver.app.rotation * axis - expected * axis):length(), 1e-9)
    end
  end)

  it("zooms with the wheel, and goes back on R", function()
    local driver <close> = open("0 0 0 1 1 1")
    local function height() return driver.app:viewport().down:length() end
    local before = height()
    assert.is_near(1.15 ^ 4, before / (driver:wheel(4) and height()), 1e-9)
    assert.is_near(before, driver:press("r") and height(), 1e-9)
  end)

  it("stays orthonormal", function()
    local driver <close> = open("0 0 0 1 1 1")
    local app = driver.app
    for _, key in ipairs{ "up", "left" } do driver:send{ type = "keydown", key = key, scancode = key } end
    driver:frames()
    for _ = 1, 5000 do app:update(0.37) end
    for i, a in ipairs(AXES) do
      for j, b in ipairs(AXES) do
        assert.is_near(i == j and 1 or 0, (app.rotation * a):dot(app.rotation * b), 1e-15)
      end
    end
  end)

  it("turns about the centroid", function()
    local driver <close> = open("10 0 0  3 1 1\n14 0 0  1 1 1") -- whose centroid is at x = 11
    local shape = driver:press("down", 0.3).app:pick(0.5, 0.5).node:get()
    assert.is_true(shape:contains{ 0.49, 0, 0 })
    assert.is_false(shape:contains{ 0.51, 0, 0 })
  end)

  it("shows a turn by moving the camera and the light, and leaves the boxes be", function()
    local driver <close> = open("0 0 0  4 4 0.1  1 1 1")
    local before = driver.app:pick(0.5, 0.5).node:get()
    local color = live.color(driver:press("up", 0.5):press("pageup", 0.3):frames(2))
    local app = driver.app
    assert.equal(before, app:pick(0.5, 0.5).node:get())
    assert.is_near(0, (app.rotation * app.camera.eye:unit() - AXES[3]):length(), 1e-9)
    assert.is_near(0, (app.rotation * app.camera.up - AXES[2]):length(), 1e-9)
    assert.is_near(255 * (app.rotation * AXES[3]):dot{ 1, 1, 1 } / math.sqrt(3), color >> 16, 1)
  end)

  it("scales the colour on screen by the cosine to (1, 1, 1)", function()
    local driver <close> = open(("0 0 -0.2  1 1 0.1  0 0 1\n"):rep(999) .. "0 0 0  4 4 0.1  1 0.5 0")
    local litness = (driver.app.rotation * AXES[3]):dot{ 1, 1, 1 } / math.sqrt(3)
    local color = live.color(driver:press("right", 0.5):press("r"):frames(2))
    assert.is_near(255 * litness, color >> 16, 1)
    assert.is_near(127.5 * litness, color >> 8 & 255, 1)
  end)

  it("never clips the sculpture, in any orientation or shape of window", function()
    math.randomseed(1)
    local driver <close> = open("0 0 0  9 1 1\n4 3 0  1 7 1\n-4 0 2  1 1 5")
    local app = driver.app
    for _, size in ipairs{ { 20, 100 }, { 100, 20 }, { 40, 40 } } do
      driver:resize(size[1], size[2])
      for _ = 1, 10 do
        driver:drag(5, 5, math.random(19), math.random(19))
        for t = 0, 1, 1 / 32 do
          assert(not (app:pick(t, 0) or app:pick(t, 1) or app:pick(0, t) or app:pick(1, t)))
        end
      end
    end
  end)

  it("steps through the bundled models on Tab, and wraps", function()
    local driver <close> = boxel_viewer():headless{ cells = true }
    for _, name in ipairs{ "fox", "locomotive", "fox" } do
      assert.is_not_nil(driver:frames(2):find(name .. ".boxels"))
      assert.is_not_nil(driver.app:pick(0.5, 0.5))
      driver:press("tab")
    end
  end)

  it("refuses a bad file, with its line", function()
    assert.error_matches(function() open("0 0 0 1 1 1\n0 0 0/75 1 1 1") end, "model:2: .*0/75")
  end)
end)
