local luar = require "luar"
local pictures = require "spec.support.pictures"

local M, expect = luar.material, pictures.expect
local RED, GREEN, BLUE = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }
local ABOVE, BELOW = pictures.meter({ 1, 2, 9 }, { 0, 0, 0 }), pictures.meter({ 1, 2, -9 }, { 0, 0, 0 })
local UP, DOWN = { 1, 2, 3 }, { 1, 3, 2 }

local function glowing(color) return M.emissive{ color = color, lamp = false, single_sided = true } end

--- In z = 0. With uvs it is an instance, and without them it is copied into the scene's BVH.
local function triangle(indices, material, has_uvs)
  local positions, uvs = { -2, -1, 0, 2, -1, 0, 0, 2, 0 }, has_uvs and { 0, 0, 1, 0, 0, 1 } or nil
  return luar.mesh{ positions = positions, indices = indices, uvs = uvs, material = material }
end

describe("a single-sided material", function()
  it("is seen only from the front, in every mode, and so is a mix of two", function()
    for _, material in ipairs{ glowing(RED), M.mix(glowing{ 2, 0, 0 }, glowing(0), 0.5) } do
      for mode, samples in pairs{ flat = 1, whitted = 1, path = 64 } do
        local shape, options = triangle(UP, material), { mode = mode, samples = samples }
        expect(RED, pictures.radiance({ shape, camera = ABOVE, sky = BLUE }, options), 0.05, mode)
        expect(BLUE, pictures.radiance({ shape, camera = BELOW, sky = BLUE }, options), nil, mode)
      end
    end
  end)

  it("keeps its front when the shape is mirrored", function()
    local shape = triangle(UP, glowing(RED), true):scale(-1, 1, 1)
    expect(RED, pictures.radiance{ shape, camera = ABOVE, sky = BLUE })
  end)

  it("shows the face that looks at the camera, where two coincide", function()
    for _, has_uvs in ipairs{ false, true } do
      local pair = luar.group{ triangle(UP, glowing(RED), has_uvs), triangle(DOWN, glowing(GREEN), has_uvs) }
      expect(RED, pictures.radiance{ pair, camera = ABOVE, sky = BLUE })
      expect(GREEN, pictures.radiance{ pair, camera = BELOW, sky = BLUE })
      local leaf = triangle({ UP, DOWN }, glowing(RED), has_uvs)
      for _, camera in ipairs{ ABOVE, BELOW } do
        expect(RED, pictures.radiance{ leaf, camera = camera, sky = BLUE })
      end
    end
  end)

  it("casts a shadow from either side", function()
    local floor = luar.plane{ point = { 0, 0, -0.1 }, normal = { 0, 0, 1 } }
    local sun = luar.light.sun{ direction = { 0, 0, 1 } }
    local camera = pictures.meter({ 0, 0, -0.05 }, { 0, 0, -1 })
    for _, indices in ipairs{ UP, DOWN } do
      local roof = triangle(indices, M.matte{ single_sided = true })
      expect(0, pictures.radiance{ floor, roof, sun, camera = camera })
    end
  end)

  it("leaves solid glass whole", function()
    local ball = luar.sphere{ material = M.glass{ ior = 1, absorption = 0.5, single_sided = true } }
    expect(math.exp(-1), pictures.radiance{ ball, camera = ABOVE, sky = 1 }, 0.01)
  end)
end)
