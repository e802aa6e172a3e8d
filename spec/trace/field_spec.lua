--- A distance field looks and shadows as the same solid does, whatever its bounds.
local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local material, vec3 = luar.material, luar.vec3

local BOUNDS = {
  tight = { { -1, -1, -1 }, { 1, 1, 1 } },
  wide = { { -1e4, -2, -1e4 }, { 1e4, 2, 1e4 } },
  vast = { { -1e6, -1e6, -1e6 }, { 1e6, 1e6, 1e6 } },
  lopsided = { { -2, -2, -2 }, { 1e6, 1e6, 1e6 } },
}

--- A unit sphere, whose distance is understated by the factor.
local function ball(bounds, factor)
  return luar.sdf{ bounds = bounds, distance = function(p) return (p:length() - 1) * (factor or 1) end }
end

--- The tolerance is a share of white, or of a highlight that is brighter.
local function count_differences(a, b, tolerance)
  local count = 0
  for x, y, color in pictures.pixels(a) do
    if math.abs(color.x - b:get(x, y)) > tolerance * math.max(color.x, 1) then count = count + 1 end
  end
  return count
end

for name, bounds in pairs(BOUNDS) do
  describe("a distance field in " .. name .. " bounds", function()
    it("is hit where the sphere is", function()
      local scene = pictures.scene{ ball(bounds) }
      local hit = scene:raycast({ 0.6, 0, 5 }, { 0, 0, -1 })
      assert.is_near(4.2, hit.distance, 3e-6) -- a few roundings of floats
      assert.is_near(0, (hit.normal - vec3(0.6, 0, 0.8)):length(), 1e-4)
      assert.is_nil(scene:raycast({ 1.001, 0, 5 }, { 0, 0, -1 }))
      assert.is_nil(scene:raycast({ 1.01, 0, 1000 }, { 0, 0, -1 }))
      assert.is_nil(scene:raycast(hit.position, hit.normal))
      assert.is_near(2, scene:raycast(hit.position, -hit.normal).distance, 1e-5)
    end)

    it("has the sphere's outline, shading, shadow and refraction", function()
      for _, surface in ipairs{ props.GREY, material.glass() } do
        local function picture(shape)
          local contents = { shape:with(surface), props.FLOOR:translate(0, -1.01, 0), sky = 0.2,
                             luar.light.sun{ direction = { -2, 1, 1 } },
                             camera = luar.camera{ eye = { 0, 2, 5 } } }
          return pictures.draw(contents, { size = { 64, 64 } })
        end
        assert.is_true(count_differences(picture(luar.sphere()), picture(ball(bounds)), 0.01) <= 4)
      end
    end)
  end)
end

describe("a distance field", function()
  it("is cut off at a near side of its bounds, however far the others are", function()
    local half = ball{ { -1e6, -1e6, -1e6 }, { 1e6, 0.5, 1e6 } }
    assert.is_nil(pictures.scene{ half }:raycast({ 0, 0.501, 5 }, { 0, 0, -1 }))
  end)

  it("reaches the horizon as a floor", function()
    local floor = luar.sdf{ bounds = BOUNDS.vast, distance = function(p) return p.y end }
    for _, slope in ipairs{ 0.1, 0.01, 0.003, 0.001 } do
      assert.is_not_nil(pictures.scene{ floor }:raycast({ 0, 1, 0 }, { 1, -slope, 0 }), slope)
      assert.is_nil(pictures.scene{ floor }:raycast({ 0, 1, 0 }, { 1, slope, 0 }), slope)
    end
  end)

  it("is left by a ray from its own origin", function()
    local function distance(p) return (p - vec3(0, 1, 0)):length() - 1 end
    local resting = luar.sdf{ bounds = BOUNDS.vast, distance = distance }
    assert.is_near(2, pictures.scene{ resting }:raycast({ 0, 0, 0 }, { 0, 1, 0 }).distance, 1e-5)
  end)
end)

describe("under an area lamp, a distance field matches a sphere", function()
  local lamp = luar.quad{ corner = { -4, 5, -0.05 }, u = { 0.1, 0, 0 }, v = { 0, 0, 0.1 },
                          material = material.emissive{ intensity = 1e4 } }
  local camera = pictures.meter({ 0.6, 9, 0.01 }, { 0.6, 0, 0 }, 4.5)
  for name, case in pairs{
    ["when it is opaque"] = { "path", props.GREY },
    ["when it is half opaque"] = { "path", material.matte{ color = 0, opacity = 0.5 } },
    ["as thin glass"] = { "path", material.glass{ thin = true } },
    ["as solid glass"] = { "whitted", material.glass() },
  } do
    it(name, function()
      local function picture(shape)
        local contents = { shape:with(case[2]):translate(0, 1.01, 0), props.FLOOR, lamp, camera = camera }
        return pictures.draw(contents, { mode = case[1], samples = 16, caustics = false })
      end
      local expected = picture(luar.sphere())
      for _, field in ipairs{ ball(BOUNDS.tight), ball(BOUNDS.vast), ball(BOUNDS.wide, 0.2) } do
        assert.is_true(count_differences(expected, picture(field), 0.03) <= 4)
      end
    end)
  end
end)
