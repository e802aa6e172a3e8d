--- Solid timber, with its grain along z.
local noise = require "luar.noise"
local pattern = require "luar.pattern"

local smoothstep, wood = pattern.smoothstep, pattern.wood

---@type table<string, luar.Preset>
local woods = {}

--- 1 in the fine open channels that run along the grain of a hardwood.
local function pores(p)
  return smoothstep(0.25, 0.55, noise.perlin(p.x * 130, p.y * 130, p.z * 7))
end

--- The bands across the grain, from -1 to 1, where wavy fibres catch the light.
local function figure(p)
  return noise.fbm({ p.x * 1.6, p.y * 1.6, p.z * 13 + 2 * noise.perlin(p * 2) }, 2)
end

function woods.oak()
  local rings = wood{ light = "#c8a57c", dark = "#80603f", size = 0.9 }
  return {
    color = function(p) return rings(p) * (1 - 0.45 * pores(p)) end,
    bump = function(p) return -0.0007 * pores(p) end,
    roughness = 0.48,
  }
end

function woods.walnut()
  local rings = wood{ light = "#7b5538", dark = "#2b1a10", size = 1.1 }
  return {
    color = function(p) return rings(p) * (1 - 0.4 * pores(p)) end,
    bump = function(p) return -0.0003 * pores(p) end,
    roughness = 0.36,
  }
end

function woods.maple()
  local rings = wood{ light = "#f8ead0", dark = "#e3c79e", size = 0.8 }
  return {
    color = function(p) return rings(p) * (0.96 + 0.08 * figure(p)) end,
    coat = 1, coat_roughness = 0.2,
  }
end

function woods.pine()
  local rings = wood{ light = "#e8d0a6", dark = "#a86c3a", size = 1.7 }
  local function knot(p) return smoothstep(0.2, 0.1, noise.worley(p.x * 0.9, p.y * 0.25, p.z * 0.7)) end
  return {
    color = function(p) return pattern.mix(rings(p), "#6b3a18", 0.8 * knot(p)) end,
    bump = function(p) return 0.0006 * noise.perlin(p.x * 70, p.y * 70, p.z * 3) end,
    roughness = 0.6,
  }
end

function woods.mahogany()
  local rings = wood{ light = "#a86240", dark = "#63301c", size = 0.7 }
  local function ribbon(p) return noise.perlin(p.x * 6, p.y * 6, p.z * 0.3) end
  return {
    color = function(p) return rings(p) * (1 + 0.5 * ribbon(p)) * (1 - 0.35 * pores(p)) end,
    coat = 1,
  }
end

return woods
