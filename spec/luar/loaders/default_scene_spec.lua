local assert = require "luassert"
local luar = require "luar"
local default_scene = require "luar.loaders.default_scene"

local CORNERS = { 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1 }
local WALLS = luar.mesh{
  positions = CORNERS,
  indices = { 5, 6, 7, 5, 7, 8, 1, 5, 8, 1, 8, 4, 2, 3, 7, 2, 7, 6 },
}

local function middle_of(model)
  return default_scene(model):render{ size = { 9, 9 }, mode = "whitted", samples = 1 }:get(4, 4)
end

describe("a model with no scene", function()
  it("is lit though part of it glows", function()
    local spark = luar.sphere{ center = { 0, -1.1, 0 }, radius = 0.01, material = luar.material.emissive{} }
    assert.is_true(middle_of(luar.group{ luar.sphere{}, spark }) > 0.1)
  end)

  it("is seen through its open side if it is a room", function()
    local glow = luar.material.emissive{ color = 7 }
    local lamp = luar.sphere{ center = { 0.5, 0.5, 0.5 }, radius = 0.1, material = glow }
    assert.is_near(7, middle_of(luar.group{ WALLS, lamp }), 1e-3)
  end)

  it("gets a lamp if it is a room with none", function()
    assert.is_not_nil(next(default_scene(WALLS).lights))
  end)
end)
