--- The particle water's steam, as a medium that the scene lights.
local assert = require "luassert"
local luar = require "luar"
local pictures = require "spec.support.pictures"

local expect, meter, vec3 = pictures.expect, pictures.meter, luar.vec3
local ANISOTROPY = 0.4
local ACROSS = meter({ 0, 0.5, 9 }, { 0, 0.5, 0 }, 0.6) -- above the water, which it never sees

local function steam(heat, color)
  local pool = luar.fluid{
    min = { -2, -1, -2 }, max = { 2, 0, 2 }, spacing = 0.2,
    heat = heat, wisp_size = 1, steam_color = color or 1,
  }
  return pool:shape{ material = luar.material.glass{ ior = 1 } }
end

for _, options in ipairs{ { mode = "path", samples = 256 }, { mode = "whitted", samples = 64 } } do
  local function radiance(contents, more)
    contents.camera, contents.ambient = contents.camera or ACROSS, contents.ambient or 0
    return pictures.radiance(contents, pictures.with(options, more or {}))
  end

  describe("steam in " .. options.mode .. " mode", function()
    it("is dark in a dark scene", function()
      expect(0, radiance{ steam(2), luar.light.sun{ intensity = 0 } })
    end)

    it("scatters a sun in its colour, when it is thin", function()
      local opacity = 1 - radiance{ steam(0.015, 0), sky = 1 }.x
      assert.is_true(opacity > 0.005)
      local sun = luar.light.sun{ direction = { 0, 1, 0 }, color = { 1, 0.5, 0 }, intensity = 1 }
      local sideways = (1 - ANISOTROPY ^ 2) / (4 * math.pi * (1 + ANISOTROPY ^ 2) ^ 1.5)
      expect(vec3(1, 0.5, 0) * 0.8 * opacity * sideways, radiance{ steam(0.015, 0.8), sun }, 0.05)
    end)

    it("vanishes in even light, when it is white", function()
      expect(1, radiance{ steam(2), sky = 1, ambient = 1 }, 0.02)
    end)

    it("dims a shadow ray as it dims the view, when it is too thin to have a grain", function()
      local clear = radiance{ steam(0.015, 0), sky = 1 }.x
      local white = luar.material.matte{ color = 1 }
      local wall = luar.plane{ normal = { 0, 0, 1 }, point = { 0, 0, -6 }, material = white }
      local sun = luar.light.sun{ direction = { 0, 0, 1 }, intensity = math.pi }
      local camera = meter({ 0, 0.5, -5 }, { 0, 0.5, -6 }, 0.6)
      local lit = radiance({ steam(0.015, 0), wall, sun, camera = camera }, { depth = 1 }).x
      expect(1 - clear, 1 - lit, 0.05)
    end)
  end)
end
