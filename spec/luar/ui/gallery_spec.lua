local assert = require "luassert"
local luar = require "luar"

--- Runs the script with no screen, in place of a window.
local function start()
  local driver
  local function app(fields)
    return { run = function() driver = luar.app(fields):headless{ cells = true, size = { 100, 30 } } end }
  end
  local function require() return setmetatable({ app = app }, { __index = luar }) end
  local globals = setmetatable({ require = require, arg = {} }, { __index = _G })
  assert(loadfile("scripts/widgets.lua", "t", globals))()
  return driver
end

describe("the gallery of widgets", function()
  it("resizes its die to a typed number, and puts it back from a menu and a dialog", function()
    local driver <close> = start()
    local function height() return 9 - driver.app.scene:raycast({ 0, 9, 0 }, { 0, -1, 0 }).distance end
    driver:click(driver:find("2       +")):type("3.5"):press("return"):frames(2)
    assert.is_near(3.5, height(), 1e-4)
    driver:click(10, 5, "right"):click(driver:find("Reset…")):press("return"):frames(2)
    assert.is_near(2, height(), 1e-4)
  end)
end)
