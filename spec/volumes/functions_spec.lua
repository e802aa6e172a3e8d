--- A volume's fields: functions, grids, mistakes, and how long they live.
local assert = require "luassert"
local blame = require("spec.support.expect").blame
local luar = require "luar"
local pictures = require "spec.support.pictures"

local expect, material, vec3, volume = pictures.expect, luar.material, luar.vec3, luar.material.volume
local ALONG_Z = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 })

local function cube(made_of) return luar.box{ size = 2, material = made_of } end
--- From 0 at z = -1 to `most` at z = 1.
local function ramp(most) return luar.grid{ size = 2, values = { 0, 0, 0, 0, most, most, most, most } } end

for _, options in ipairs{ { mode = "path", samples = 512 }, { mode = "whitted", samples = 32 } } do
  local function drawn(scene)
    return pictures.mean((scene:render(pictures.with(options, { size = { 4, 4 } }))))
  end
  local function backlit(shape) return pictures.scene{ shape, sky = 1, camera = ALONG_Z } end
  local function through(fields) return drawn(backlit(cube(volume(fields)))) end
  local function glow(fields)
    return drawn(pictures.scene{ cube(volume(fields)), camera = ALONG_Z, studio = false })
  end

  describe("a volume in " .. options.mode .. " mode", function()
    it("takes its density from a grid", function()
      expect(math.exp(-1), through{ density = ramp(1), color = 0 }, 0.05)
    end)

    it("takes its emission from a grid", function()
      expect(3, glow{ density = 0, emission = ramp(3) }, 0.05)
    end)

    it("takes its colour from a grid", function()
      local even = luar.grid{ size = 2, values = function() return 0.5 end }
      expect(through{ color = 0.5 }, through{ color = even }, 0.05)
    end)

    it("carries its function along when it is moved and scaled", function()
      local half = cube(volume{ density = function(p) return p.x > 0.5 and 0.5 or 0 end, color = 0 })
      expect(math.exp(-2), drawn(backlit(half:scale(2):translate(-1.5, 0, 0))), 0.08)
      expect(1, drawn(backlit(half:scale(2):translate(-0.5, 0, 0))), 0.01)
    end)

    it("follows the time", function()
      local scene = backlit(cube(volume{ density = function(_, at) return at.time end, color = 0 }))
      expect(1, drawn(scene), 0.01)
      scene:step(0.5)
      expect(math.exp(-1), drawn(scene), 0.05)
    end)

    for name, fill in pairs{
      ["a shape"] = function(haze) return haze end,
      glass = function(haze) return material.glass{ ior = 1.01, medium = haze } end,
    } do
      it("follows an upvalue that changes, in " .. name, function()
        local density = 0
        local scene = backlit(cube(fill(volume{ density = function() return density end, color = 0 })))
        expect(1, drawn(scene), 0.01)
        density = 0.5
        expect(math.exp(-1), drawn(scene), 0.05)
      end)

      it("lives while only " .. name .. " holds it", function()
        local scene = backlit(cube(fill(volume{ density = ramp(1), color = 0 })))
        for _ = 1, 3 do
          collectgarbage()
          volume{ density = ramp(9) }
        end
        expect(math.exp(-1), drawn(scene), 0.05)
      end)
    end

    it("is empty where its density is negative or not a number", function()
      expect(1, through{ density = function(p) return -2 - p.z end }, 0.01)
      expect(1, through{ density = function(p) return math.sqrt(-2 - p.z) end }, 0.01)
    end)

    it("is opaque where its density is infinite", function()
      expect(0, through{ density = function(p) return 1 / (p.z - p.z) end, color = 0 })
      expect(0, through{ density = function() return 1e30 end, color = 0 })
      expect(0, through{ density = 1e30, color = 0 })
    end)

    it("has no colour or emission that is negative or not a number", function()
      for _, wrong in ipairs{ function(p) return -2 - p.z end, function(p) return math.sqrt(-2 - p.z) end } do
        expect(math.exp(-2), through{ color = wrong, emission = wrong }, 0.1)
      end
    end)

    it("stays finite where its emission is infinite", function()
      assert.is_true(glow{ emission = function(p) return 1 / (p.z - p.z) end }.x < math.huge)
    end)

    it("is dense where a function has no bound", function()
      local depth = 2 * 0.2 * 2
      local function peak(p) return 0.2 / math.sqrt(math.abs(p.z)) end
      expect(math.exp(-depth), through{ density = peak, color = 0 }, 0.08)
    end)

    it("reports a function that fails", function()
      blame(function() through{ density = function(p) return p.w.x end } end, "attempt to index")
      blame(function() through{ density = function() end } end, "must return a colour")
    end)

    it("is white with a density of 1 by default", function()
      expect(through{ density = 1, color = vec3(1, 1, 1) }, drawn(backlit(cube(volume()))))
    end)
  end)
end

describe("a mistake in a volume", function()
  for text, mistake in pairs{
    ["density"] = function() volume{ density = -1 } end,
    ["got 'thick'"] = function() volume{ density = "thick" } end,
    ["got NaN"] = function() volume{ density = 0 / 0 } end,
    ["got inf"] = function() volume{ density = math.huge } end,
    ["color"] = function() volume{ color = 2 } end,
    ["emission"] = function() volume{ emission = true } end,
    ["anisotropy"] = function() volume{ anisotropy = function() return 0 end } end,
    ["did you mean 'density'"] = function() volume{ densty = 1 } end,
    ["table"] = function() volume(3) end,
    ["medium"] = function() material.glass{ medium = material.matte() } end,
    ["no surface to mix"] = function() material.mix(volume(), material.matte(), 0.5) end,
    ["subsurface_radius"] = function() material.principled{ subsurface = 1, subsurface_radius = -1 } end,
  } do
    it("is blamed on its line, with " .. text, function()
      blame(mistake, text)
    end)
  end
end)
