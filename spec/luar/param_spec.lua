local assert = require "luassert"
local luar = require "luar"
local param = require "luar.param"
local shell = require "spec.support.shell"

local function typed(text, fields)
  fields.name = "it"
  return param.apply({ typed = { it = text }, chosen = {}, declared = {} }, luar.param, fields)
end

describe("luar.param", function()
  it("gives the default when nothing sets it", function()
    assert.are.equal(2, luar.param("size", 2, { 1, 3 }))
    assert.is_false(luar.param{ name = "lit", default = false })
    assert.are.equal(luar.vec3(1, 0, 0), luar.param("paint", "#ff0000"))
  end)

  it("reads each kind from text", function()
    assert.are.equal(0.25, typed("0.25", { default = 1 }))
    assert.are.equal("integer", math.type(typed("4.0", { default = 1, step = 1 })))
    assert.is_false(typed("Off", { default = true }))
    assert.are.equal("b", typed("b", { default = "a", choices = { "a", "b" } }))
    for _, text in ipairs{ "#00ff00", "00FF00", "0, 1, 0", "{0,1,0}" } do
      assert.are.equal(luar.vec3(0, 1, 0), typed(text, { default = "#ffffff" }))
    end
  end)

  it("refuses what does not suit", function()
    assert.error_matches(function() typed("9", { default = 1, range = { 0, 2 } }) end,
      "a number from 0 to 2, got '9'")
    assert.error_matches(function() typed("1.5", { default = 1, step = 1 }) end, "a whole number")
    assert.error_matches(function() typed("maybe", { default = true }) end, "%-%-set it must be")
    assert.error_matches(function() luar.param("size", 5, { 0, 2 }) end, "default must be")
    assert.error_matches(function() luar.param("size") end, "needs a name and a default")
  end)

  it("passes over a value from the panel that an edit has made unsuitable", function()
    assert.are.equal(1, param.apply({ typed = {}, chosen = { size = 9 }, declared = {} },
      luar.param, "size", 1, { 0, 2 }))
  end)

  it("is set for luar render, which names a misspelt one", function()
    local folder <close> = shell.folder()
    folder:write("sky.lua", [[
      local luar = require "luar"
      return luar.scene{ sky = { luar.param("red", 0), luar.param("green", 0), 0 },
        render = { size = { 1, 1 } } }
    ]])
    assert.are.equal(0, folder:luar{ "render", "sky.lua", "--set", "red=1", "--set", "green = 1" }.status)
    assert.are.same({ 1, 1, 0, 1 }, { luar.image(folder.path .. "/sky.png"):get(0, 0) })
    assert.matches("did you mean 'green'", folder:luar{ "render", "sky.lua", "--set", "gren=1" }.err)
    assert.are.equal(2, folder:luar{ "render", "sky.lua", "--set", "red" }.status)
  end)
end)
