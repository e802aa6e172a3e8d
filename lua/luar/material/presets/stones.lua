--- Stone, polished or as it is cut.
local noise = require "luar.noise"
local pattern = require "luar.pattern"

local fbm, mix, ramp, smoothstep = noise.fbm, pattern.mix, pattern.ramp, pattern.smoothstep

---@type table<string, luar.Preset>
local stones = {}

--- The radii are in the ratios that Jensen and others measured (2001).
function stones.marble()
  return {
    color = pattern.marble{ size = 0.7 }, roughness = 0.08,
    subsurface = 1, subsurface_radius = { 0.023, 0.019, 0.017 },
  }
end

function stones.granite()
  return { color = pattern.granite{ size = 0.8 }, roughness = 0.1 }
end

function stones.slate()
  --- It splits into thin sheets, whose edges are steps.
  local function cleft(p)
    local level = 7 * fbm({ p.x * 0.9, p.y * 2.2, p.z * 1.3 }, 5, 2.1, 0.52)
    return math.floor(level) + smoothstep(0.7, 1, level % 1)
  end
  return {
    color = function(p) return mix("#36383b", "#54565a", 0.5 + 0.6 * fbm(p * 3, 6, 2.2, 0.7)) end,
    bump = function(p) return 0.005 * cleft(p) + 0.0012 * fbm(p * 35, 2) end,
    roughness = 0.55,
  }
end

function stones.sandstone()
  local strata = ramp{ "#a87654", "#c7a07a", "#d4b896", "#bd916b", "#dcc8a8" }
  local function bed(p) return fbm({ 5 * p.y + 0.8 * p.x + 0.7 * fbm(p * 1.1, 3), 0.3, 0.7 }, 4, 2.3, 0.6) end
  local function grains(p) return fbm(p * 75, 2, 2, 0.8) end
  return {
    color = function(p) return strata(0.5 + 0.7 * bed(p)) * (0.85 + 0.25 * grains(p)) end,
    bump = function(p) return 0.006 * bed(p) + 0.003 * grains(p) end,
    roughness = 0.9, specular = 0.3,
  }
end

function stones.concrete()
  --- The holes that bubbles of air leave. Most are tiny.
  local function holes(p)
    local distance, _, which = noise.cells(p * 11 + 0.15 * noise.perlin(p * 40))
    return smoothstep(1, 0.6, distance / (0.02 + 0.3 * which ^ 4))
  end
  return {
    color = function(p)
      return mix("#85837e", "#b0ada5", 0.5 + 0.6 * fbm(p * 1.7, 7, 2.1, 0.72)) * (1 - 0.7 * holes(p))
    end,
    bump = function(p) return 0.002 * fbm(p * 25, 3, 2, 0.7) - 0.008 * holes(p) end,
    roughness = 0.75, specular = 0.6,
  }
end

function stones.jade()
  local clouds = ramp{ "#16301f", "#2f5c3a", "#5c8a5c", "#b4cca4" }
  return {
    color = function(p) return clouds(0.45 + 0.42 * fbm(p * 1.2 + 0.2 * fbm(p * 2.5, 3), 5, 2, 0.6)) end,
    roughness = 0.14, ior = 1.62, subsurface = 1, subsurface_radius = { 0.1, 0.16, 0.1 },
  }
end

return stones
