--- Right values where features of materials, lights and the film meet.
local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, leaning, material, meter = pictures.expect, props.leaning, luar.material, pictures.meter
local ORIGIN = { 0, 0, 0 }

local function ball(center, radius, surface)
  return luar.sphere{ center = center, radius = radius, material = surface }
end

for _, mode in ipairs{ "whitted", "path" } do
  local function radiance(contents, options)
    return pictures.radiance(contents, pictures.with({ mode = mode, samples = 1024 }, options or {}))
  end

  describe("in " .. mode .. " mode,", function()
    it("glass that later glass has swallowed casts no shadow", function()
      local lamp = luar.light.point{ position = { 0, 3, 0 }, intensity = 9 * math.pi }
      local lens = ball({ 0, 1.5, 0 }, 0.4, material.glass())
      local all = ball(ORIGIN, 20, material.glass{ ior = 1 })
      expect(0.5, radiance{ props.FLOOR, lamp, lens, all, camera = meter({ 2, 1, 0 }, ORIGIN) }, 0.01)
    end)

    it("a bump catches no light from under the surface", function()
      local ramp = luar.plane{ material = material.matte{ bump = function(p) return -p.z end } }
      local sun = luar.light.sun{ direction = { 0, -0.1, 1 } }
      expect(0, radiance{ ramp, sun, camera = meter(leaning(0.2), ORIGIN) })
    end)

    it("a phong mirror shows a lamp through glass", function()
      local floor, along = luar.plane{ material = material.phong{ color = 0, specular = 1 } }, leaning(-0.6)
      local lamp, lens = ball(along * 6, 1, material.emissive()), ball(along * 3, 0.5, material.glass())
      expect(physics.slab(0, 1.5), radiance{ floor, lamp, lens, camera = meter(leaning(0.6), ORIGIN) }, 0.01)
    end)

    it("the eye may be inside glass whose absorption is a function", function()
      local tinted = ball(ORIGIN, 3, material.glass{ ior = 1, absorption = function() return 0.5 end })
      expect(math.exp(-1.5), radiance{ tinted, sky = 1, camera = meter(ORIGIN, { 1, 0, 0 }) })
    end)

    it("polished plastic reflects by Fresnel's equations", function()
      local floor = luar.plane{ material = material.plastic{ color = 0, specular = 0.04, roughness = 0 } }
      for _, degrees in ipairs{ 1, 45, 70, 80, 87 } do
        local angle = math.rad(degrees)
        local shown = radiance{ floor, sky = 1, camera = meter(leaning(angle), ORIGIN) }
        expect(physics.fresnel(angle, 1, 1.5), shown, 0.01)
      end
    end)

    it("polished and metallic plastic reflect objects", function()
      local lamp = ball(leaning(-0.1) * 100, 4, material.emissive{ lamp = false })
      for reflectance, fields in pairs{
        [0.25] = { color = 0, specular = 0.25, shininess = 1e6 },
        [0.8] = { color = 0.8, metallic = 1, roughness = 0 },
      } do
        local floor = luar.plane{ material = material.plastic(fields) }
        expect(reflectance, radiance{ floor, lamp, camera = meter(leaning(0.1), ORIGIN) }, 0.01)
      end
    end)

    it("twenty faces of clear glass vanish under an even sky, unless `depth` is given", function()
      local contents = { sky = 1, camera = meter(leaning(0.1) * 20, ORIGIN) }
      for i = 1, 10 do contents[i] = props.slab(i, i + 0.5, material.glass()) end
      expect(1, radiance(contents, { samples = mode == "path" and 1024 or 1 }), 0.01)
      assert.is_true(radiance(contents, { depth = 12, samples = 16 }).x < 0.5)
    end)

    it("glass on a coarse, smooth mesh has no dark rim", function()
      local camera = luar.camera{ eye = { 0.3, 1, 5 }, fov = 25 }
      local contents = { props.geodesic(true):with(material.glass()), sky = 1, camera = camera }
      pictures.expect_everywhere(1, pictures.draw(contents, { mode = mode, samples = 256 }), 0.05)
    end)

    it("light fades out on a bump as the sun sets", function()
      local function ramp(p) return -0.3 * p.x end
      local slope = luar.plane{ material = material.matte{ color = 1, bump = ramp } }
      local function lit(elevation)
        local sun = luar.light.sun{ direction = leaning(math.pi / 2 - elevation), intensity = math.pi }
        return radiance({ slope, sun, camera = meter(leaning(0.1), ORIGIN) }, { samples = 1 }).x
      end
      assert.is_true(lit(0.002) < 0.01) -- Lambert's law alone gives 0.29, and then 0 at once
      for elevation = 0.01, 0.4, 0.01 do assert.is_near(lit(elevation - 0.01), lit(elevation), 0.04) end
      assert.is_near(math.sin(1 + math.atan(0.3)), lit(1), 1e-3)
    end)

    it("a sun's disc has the same radiance in the sky as in a mirror, unless it is hidden", function()
      local towards, disc = leaning(1), 3 / (math.pi * math.sin(math.rad(2)) ^ 2)
      local sun = { direction = towards, intensity = 3, angle = 4 }
      local direct, mirrored = meter(ORIGIN, towards), meter(leaning(-1), ORIGIN)
      expect(disc, radiance{ luar.light.sun(sun), camera = direct }, 0.01)
      local mirror = luar.plane{ material = material.mirror() }
      expect(disc, radiance{ luar.light.sun(sun), mirror, camera = mirrored }, 0.01)
      expect(0, radiance{ luar.light.sun(pictures.with(sun, { visible = false })), camera = direct })
    end)
  end)
end

describe("the pixel filter", function()
  --- The share of a pixel that a half-plane covers, whose edge lies so many pixels past the pixel's centre.
  local function coverage(past, filter)
    local wall = luar.quad{ corner = { past - 9, -9, 0 }, u = { 9, 0, 0 }, v = { 0, 18, 0 } }
    local scene = pictures.scene{ wall:with(material.emissive()), camera = meter({ 0, 0, 5 }, ORIGIN, 1) }
    return (scene:render{ size = { 1, 1 }, mode = "flat", samples = 4096, filter = filter }:get(0, 0))
  end

  it("is by default a Gaussian that is a pixel wide at half its height", function()
    local function weight(x) return 0.5 ^ (4 * x * x) end
    for past = -0.9, 0.9, 0.3 do
      local share = physics.integral(weight, -3, past) / physics.integral(weight, -3, 3)
      assert.is_near(share, coverage(past), 0.005)
    end
  end)

  it("is the pixel's square as a box", function()
    for past, share in pairs{ [-0.6] = 0, [0.25] = 0.75, [0.6] = 1 } do
      assert.is_near(share, coverage(past, "box"), 0.002)
    end
  end)
end)
