--- Volumes against closed forms, quadrature and published values.
local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"

local expect, meter, radiance, vec3 = pictures.expect, pictures.meter, pictures.radiance, luar.vec3
local integral, volume = physics.integral, luar.material.volume
local WHITE = luar.material.matte{ color = 1 }
local ALONG_Z = meter({ 0, 0, 5 }, { 0, 0, 0 })
local MODES = { { mode = "path", samples = 4096 }, { mode = "whitted", samples = 256 } }

--- From z = -1 to 1.
local function slab(fields, width)
  return luar.box{ size = { width or 2, width or 2, 2 }, material = volume(fields) }
end

--- The same values from functions, which are tracked and not integrated in closed form.
local function tracked(fields)
  local made = pictures.with(fields, {})
  made.density = function() return fields.density or 1 end
  return made
end
local KINDS = { constant = function(fields) return fields end, tracked = tracked }

local function phase(g, cosine) return (1 - g * g) / (4 * math.pi * (1 + g * g - 2 * g * cosine) ^ 1.5) end
local function exp(v) return vec3(math.exp(v.x), math.exp(v.y), math.exp(v.z)) end

for _, options in ipairs(MODES) do
  for kind, as in pairs(KINDS) do
    describe(("a %s volume in %s mode"):format(kind, options.mode), function()
      it("follows Beer's law in each channel", function()
        local density = vec3(0.2, 0.5, 1.5)
        local contents = { slab(as{ density = density, color = 0 }), sky = 1, camera = ALONG_Z }
        expect(exp(density * -2), radiance(contents, options), 0.01)
      end)

      it("casts a shadow by Beer's law", function()
        local wall = luar.plane{ normal = { 0, 0, 1 }, point = { 0, 0, -4 }, material = WHITE }
        local sun = luar.light.sun{ direction = { 0, 0, 1 }, intensity = math.pi }
        local camera = meter({ 0, 0, -3 }, { 0, 0, -4 })
        local contents = { wall, sun, slab(as{ density = 0.8, color = 0 }), camera = camera, ambient = 0 }
        expect(math.exp(-1.6), radiance(contents, options), 0.02)
      end)

      it("emits, less what it absorbs on the way", function()
        local glowing = slab(as{ density = 0.7, color = 0, emission = { 3, 2, 1 } })
        local expected = vec3(3, 2, 1) * (1 - math.exp(-1.4)) / 0.7
        expect(expected, radiance({ glowing, camera = ALONG_Z }, options), 0.01)
      end)

      it("emits with no density at all", function()
        expect(6, radiance({ slab(as{ density = 0, emission = 3 }), camera = ALONG_Z }, options), 0.015)
      end)

      for _, g in ipairs{ 0, 0.6, -0.4 } do
        it("scatters a sun once, with an anisotropy of " .. g, function()
          local cosine, density, albedo = 0.8, 0.6, 0.9
          local sun = luar.light.sun{ direction = { 0.6, 0, -cosine }, intensity = 1 }
          local haze = slab(as{ density = density, color = albedo, anisotropy = g }, 40)
          local expected = integral(function(z)
            return density * albedo * phase(g, cosine) * math.exp(-density * ((z + 1) / cosine + 1 - z))
          end, -1, 1)
          local contents = { haze, sun, camera = ALONG_Z, ambient = 0 }
          expect(expected, radiance(contents, pictures.with(options, { depth = 1 })), 0.025)
        end)
      end

      it("scatters a lamp that is in it, to an eye that is in it", function()
        local density, miss = 0.3, 0.2
        local lamp = luar.light.point{ position = { miss, 0, 0 }, intensity = 1 }
        local expected = integral(function(z)
          local away = math.sqrt(z * z + miss * miss)
          return density / (4 * math.pi) * math.exp(-density * (away + 0.9 - z)) / (away * away)
        end, -1, 0.9)
        local camera = meter({ 0, 0, 0.9 }, { 0, 0, 0 })
        local contents = { slab(as{ density = density }), lamp, camera = camera, ambient = 0 }
        expect(expected, radiance(contents, pictures.with(options, { depth = 1 })), 0.025)
      end)
    end)
  end

  describe("a density function in " .. options.mode .. " mode", function()
    local function through(density)
      return radiance({ slab{ density = density, color = 0 }, sky = 1, camera = ALONG_Z }, options)
    end

    it("is integrated along the ray", function()
      expect(math.exp(-2 / 3 * 2), through(function(p) return 2 * p.z * p.z end), 0.02)
    end)

    it("is bounded safely when it is noise", function()
      local function density(p) return 4 * math.max(luar.noise.fbm(p * 3.1, 4), 0) end
      local depth = integral(function(z) return density(vec3(0, 0, z)) end, -1, 1)
      assert(depth > 0.2)
      expect(math.exp(-depth), through(density), 0.025)
    end)

    it("is not stepped over where it is 2000 times thinner than its volume", function()
      local function sheet(p) return math.abs(p.z - 0.3217) < 0.0005 and 1000 or 0 end
      expect(math.exp(-1), through(sheet), options.mode == "path" and 0.02 or 0.08)
    end)
  end)
end

describe("many scatterings", function()
  -- H(1) for isotropic scattering, from Chandrasekhar, "Radiative Transfer" (1950), table XI.
  for albedo, h in pairs{ [0.5] = 1.2513, [0.9] = 1.8501 } do
    for kind, as in pairs(KINDS) do
      it(("give a deep %s slab of albedo %g Chandrasekhar's reflectance"):format(kind, albedo), function()
        local deep = slab(as{ density = 20, color = albedo }, 8)
        expect(1 - h * math.sqrt(1 - albedo), radiance({ deep, sky = 1, camera = ALONG_Z }, MODES[1]), 0.02)
      end)
    end
  end

  local function furnace(shape)
    local contents = { shape, sky = 1, camera = meter({ 0, 0, 5 }, { 0, 0, 0 }, 1.2) }
    return radiance(contents, { mode = "path", samples = 1024 })
  end

  for name, fields in pairs{
    ["a dense cloud"] = { density = 40 },
    ["a forward-scattering cloud"] = { density = 40, anisotropy = 0.85 },
    ["a cloud whose density differs by colour"] = { density = { 1, 3, 6 } },
    ["a cloud of noise"] = {
      density = function(p) return 60 * math.max(luar.noise.fbm(p * 2, 3) + 0.2, 0) end,
    },
  } do
    it("lose nothing in " .. name .. " at the default depth", function()
      expect(1, furnace(luar.sphere{ material = volume(fields) }), 0.02)
    end)
  end

  it("lose nothing in murky glass", function()
    local murky = luar.material.glass{ medium = volume{ density = 3 } }
    expect(1, furnace(luar.sphere{ material = murky }), 0.02)
  end)

  local function translucent(color, radius)
    return luar.material.principled{ color = color, specular = 0, subsurface = 1, subsurface_radius = radius }
  end

  it("lose nothing beneath a white surface", function()
    for _, radius in ipairs{ 0.02, 0.3, { 0.4, 0.2, 0.1 } } do
      expect(1, furnace(luar.sphere{ material = translucent(1, radius) }), 0.025)
    end
  end)

  it("let out all the light of a point lamp beneath a white surface", function()
    local ball, lamp = luar.sphere{ material = translucent(1, 0.3) }, luar.light.point{ intensity = math.pi }
    expect(1, radiance({ ball, lamp, sky = 0, camera = ALONG_Z }, { mode = "path", samples = 16384 }), 0.04)
  end)

  it("let out just the light of a large lamp in a white cloud", function()
    local cloud, lamp = luar.sphere{ material = volume{ density = 10 } }, luar.light.point{ radius = 0.4 }
    -- From afar, the radiance over a square of side 2 adds up to the intensity.
    local camera = { eye = { 0, 0, 100 }, fov = 2 * math.deg(math.atan(0.01)) }
    local options = { mode = "path", samples = 16384, filter = "box" }
    expect(1 / 4, radiance({ cloud, lamp, sky = 0, camera = camera }, options), 0.03)
  end)

  it("lose nothing beneath the surface of parts that overlap", function()
    local white = translucent(1, 0.2)
    local parts = luar.group{ luar.sphere{ material = white }, luar.box{ size = 1.6, material = white } }
    expect(1, furnace(parts), 0.02)
  end)

  it("give a deep solid its colour", function()
    local color = vec3(0.85, 0.5, 0.15)
    expect(color, furnace(luar.box{ size = { 8, 8, 4 }, material = translucent(color, 0.01) }), 0.025)
  end)
end)
