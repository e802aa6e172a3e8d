--- The presets that scatter beneath their surfaces.
local luar = require "luar"
local pictures = require "spec.support.pictures"

--- What the front of a slab shows, when it is lit only from behind.
local function back_lit(material, thickness)
  local slab = luar.box{ size = { 4, 4, thickness }, material = material }
  local sun = luar.light.sun{ direction = { 0, 0, -1 }, intensity = math.pi }
  local camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 1)
  local contents = { slab, sun, sky = 0, camera = camera }
  return pictures.mean(pictures.draw(contents, { mode = "path", samples = 64 }))
end

describe("a back-lit slab", function()
  for name, deepest in pairs{ jade = "y", wax = "x", marble = "x", milk = "x", skin = "x" } do
    local make = luar.material[name]

    it(("of %s glows where it is thin, most in the colour that goes deepest"):format(name), function()
      local thin, thick = back_lit(make(), 0.08), back_lit(make(), 1)
      assert.are.equal(math.max(thin:unpack()), thin[deepest])
      assert.is_true(thin[deepest] > 0.05 and thin[deepest] < 1, tostring(thin))
      assert.is_true(thick[deepest] < thin[deepest] / 4, tostring(thick))
    end)

    it(("of %s is dark without `subsurface`"):format(name), function()
      assert.is_near(0, back_lit(make{ subsurface = 0 }, 0.08):length(), 1e-4)
    end)
  end

  it("passes as much light as one of four times the thickness and `size`", function()
    local small, large = back_lit(luar.material.milk(), 0.05), back_lit(luar.material.milk{ size = 4 }, 0.2)
    assert.is_near(small.y, large.y, 0.1 * small.y)
  end)
end)
