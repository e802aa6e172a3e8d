--- Metals. The colours of clean ones are their reflectances face on.
local noise = require "luar.noise"
local pattern = require "luar.pattern"

local fbm, mix, smoothstep = noise.fbm, pattern.mix, pattern.smoothstep

local COPPER = { 0.93, 0.58, 0.44 }

---@type table<string, luar.Preset>
local metals = {}

--- From 0 to 1: the smudges that handling leaves on a polish.
local function tarnish(p)
  return smoothstep(-0.3, 0.9, fbm(p * 2.5, 6, 2.2, 0.65))
end

function metals.brass()
  return {
    color = function(p) return mix({ 0.9, 0.67, 0.32 }, { 0.66, 0.47, 0.2 }, tarnish(p)) end,
    roughness = function(p) return 0.17 + 0.14 * tarnish(p) end,
    metallic = 1,
  }
end

function metals.copper()
  return {
    color = function(p) return mix(COPPER, { 0.72, 0.36, 0.24 }, tarnish(p)) end,
    roughness = function(p) return 0.2 + 0.14 * tarnish(p) end,
    metallic = 1,
  }
end

function metals.chrome()
  return { color = { 0.65, 0.68, 0.7 }, metallic = 1, roughness = 0.02 }
end

--- The scratches run along u, so they spread the highlight across it.
function metals.brushed_steel(_, size)
  local function scratches(hit)
    return fbm({ hit.uv.u * 4 / size, hit.uv.v * 260 / size, 0.5 }, 3, 2.3, 0.8)
  end
  return {
    color = function(_, hit) return 0.62 + 0.1 * scratches(hit) end,
    roughness = function(_, hit) return 0.29 + 0.06 * scratches(hit) end,
    metallic = 1, anisotropy = 0.85, anisotropy_angle = 90,
  }
end

function metals.hammered_copper()
  local function dents(p) return noise.worley(p * 5.5) ^ 2 end
  return {
    color = function(p) return mix(COPPER, { 0.6, 0.28, 0.18 }, tarnish(p)) end,
    bump = function(p) return 0.036 * dents(p) end,
    metallic = 1, roughness = 0.2,
  }
end

function metals.cast_iron()
  return {
    color = function(p) return 0.075 + 0.04 * fbm(p * 4, 5, 2, 0.7) end,
    bump = function(p) return 0.003 * fbm(p * 38, 2) + 0.006 * noise.perlin(p * 7) end,
    metallic = 0.8, roughness = 0.48,
  }
end

function metals.rust()
  local shades = pattern.ramp{ "#38241d", "#573423", "#78482a", "#996238" }
  local function cover(p) return smoothstep(-0.4, -0.08, fbm(p * 1.4, 7, 2.1, 0.68)) end
  return {
    color = function(p) return mix(0.2, shades(0.45 + 0.5 * fbm(p * 5, 6, 2.1, 0.75)), cover(p)) end,
    metallic = function(p) return 1 - cover(p) end,
    roughness = function(p) return 0.42 + 0.5 * cover(p) end,
    bump = function(p) return cover(p) * (0.002 + 0.004 * fbm(p * 24, 3, 2, 0.7)) end,
    specular = 0.4,
  }
end

return metals
