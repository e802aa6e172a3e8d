--- Under an even white sky, what absorbs nothing cannot be seen, and nothing is brighter than the sky.
local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, material = pictures.expect, luar.material
local OPTIONS = { mode = "path", samples = 512, depth = 200 }

local function on_plane(surface, angle, contents)
  local camera = pictures.meter(props.leaning(angle), { 0, 0, 0 })
  return pictures.radiance(
    pictures.with({ props.square(9, 0, surface), camera = camera, sky = 1 }, contents or {}), OPTIONS)
end

local function in_furnace(shape)
  local camera = pictures.meter({ 1, 2, 3 }, { 0, 0, 0 }, 1.4)
  return pictures.radiance({ shape, sky = 1, camera = camera }, OPTIONS)
end

local function lambert(_, hit, light)
  return light.color * (math.max(hit.normal:dot(light.direction), 0) / math.pi)
end

local LOSSLESS = {
  matte = material.matte{ color = 1 },
  mirror = material.mirror{},
  metal = material.metal{},
  ["satin metal"] = material.metal{ roughness = 0.3 },
  ["rough metal"] = material.metal{ roughness = 1 },
  glass = material.glass{},
  diamond = material.glass{ ior = 2.42 },
  ["satin glass"] = material.glass{ roughness = 0.2 },
  ["rough glass"] = material.glass{ roughness = 0.8 },
  custom = material.custom{ shade = lambert },
  veil = material.matte{ color = 1, opacity = 0.4 },
  emissive = material.emissive{},
  ["bumpy mirror"] = material.mirror{ bump = function(p) return 0.1 * math.sin(9 * p.x) end },
}

describe("the white furnace", function()
  for name, surface in pairs(LOSSLESS) do
    it("hides a ball of " .. name, function()
      expect(1, in_furnace(luar.sphere{ material = surface }), 0.015)
    end)

    if name ~= "emissive" then
      it("hides a sheet of " .. name .. " from every side", function()
        for _, angle in ipairs{ 0, 1, 1.5 } do expect(1, on_plane(surface, angle), 0.015, angle) end
      end)
    end
  end

  for name, shape in pairs(pictures.with(props.PRIMITIVES, { ["smooth mesh"] = props.geodesic(true) })) do
    it("hides a " .. name .. " of matte or of glass", function()
      expect(1, in_furnace(shape:with(LOSSLESS.matte)), 0.01, "matte")
      expect(1, in_furnace(shape:with(LOSSLESS.glass)), 0.01, "glass")
    end)
  end

  it("shows the colour of a matte ball", function()
    local color = { 0.9, 0.5, 0.1 }
    expect(color, in_furnace(luar.sphere{ material = material.matte{ color = color } }))
  end)

  it("hides white plastic, however glossy", function()
    for _, shininess in ipairs{ 0, 10, 5000 } do
      for _, specular in ipairs{ 0.06, 0.5 } do
        for _, angle in ipairs{ 0, 1.5 } do
          local plastic = material.plastic{ color = 1, specular = specular, shininess = shininess }
          expect(1, on_plane(plastic, angle), 0.015)
        end
      end
    end
  end)

  it("shows gold and silver darker than the sky, however rough", function()
    for _, roughness in ipairs{ 0, 0.5, 1 } do
      for _, metal in ipairs{ material.gold, material.silver } do
        local seen = in_furnace(luar.sphere{ material = metal{ roughness = roughness } })
        assert.is_true(1.01 > seen.x and seen.x > seen.y and seen.y > seen.z and seen.z > 0.15, roughness)
      end
    end
  end)

  it("is the same when its walls are lamps, which are aimed at", function()
    local walls = { [2] = luar.sphere{ radius = 20, material = material.emissive{} }, sky = 0 }
    local gloss = material.plastic{ color = 0.5, specular = 0.5, shininess = 10 }
    for name, surface in pairs(pictures.with(LOSSLESS, { plastic = gloss })) do
      expect(on_plane(surface, 1), on_plane(surface, 1, walls), 0.02, name)
    end
  end)
end)
