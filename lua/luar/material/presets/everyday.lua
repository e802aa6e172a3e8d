--- What everyday things are made of, or painted with.
local noise = require "luar.noise"
local pattern = require "luar.pattern"

local fbm, mix, smoothstep = noise.fbm, pattern.mix, pattern.smoothstep

---@type table<string, luar.Preset>
local everyday = {}

function everyday.leather()
  --- 0 in the creases, and 1 on the pebbles between them.
  local function grain(p)
    local nearest, second = noise.cells(p * 24 + 0.35 * noise.perlin(p * 17))
    return 1 - (1 - math.min(2.2 * (second - nearest), 1)) ^ 2
  end
  return {
    color = function(p)
      return mix("#4e2c1a", "#74452a", 0.5 + 0.6 * fbm(p * 2, 5, 2, 0.65)) * (0.65 + 0.35 * grain(p))
    end,
    bump = function(p) return 0.0022 * grain(p) + 0.006 * noise.turbulence(p * 3, 3) end,
    roughness = 0.43,
  }
end

function everyday.paper()
  return {
    color = "#f3efe4", translucency = 0.25, roughness = 0.7, specular = 0.4,
    bump = function(p) return 0.0012 * fbm(p * 40, 3, 2, 0.7) + 0.012 * noise.turbulence(p * 1.8, 3) end,
  }
end

function everyday.cork()
  local shades = pattern.ramp{ { 0, "#55331a" }, { 0.1, "#a07040" }, { 0.6, "#bd8f5a" }, { 1, "#d6b07c" } }
  local function granule(p)
    local nearest, second, which = noise.cells(p * 14 + 0.5 * fbm(p * 22, 2))
    return which, smoothstep(0, 0.12, second - nearest)
  end
  return {
    color = function(p)
      local which, inside = granule(p)
      return shades(which) * (0.6 + 0.4 * inside) * (1 + 0.3 * noise.perlin(p * 90))
    end,
    bump = function(p) return 0.0015 * select(2, granule(p)) + 0.001 * noise.perlin(p * 90) end,
    roughness = 0.8, specular = 0.4,
  }
end

function everyday.rubber()
  return {
    color = 0.018, sheen = 0.04,
    roughness = function(p) return 0.56 + 0.1 * fbm(p * 3, 4, 2, 0.7) end,
    bump = function(p) return 0.0004 * noise.perlin(p * 90) end,
  }
end

function everyday.wax()
  return {
    color = "#f2d9ae", roughness = 0.33, ior = 1.44,
    subsurface = 1, subsurface_radius = { 0.13, 0.1, 0.07 },
    bump = function(p) return 0.008 * fbm({ p.x * 5, p.y * 1.2, p.z * 5 }, 2) end,
  }
end

--- Whole milk. Its colour and the ratios of its radii, and those of skin's, follow from the coefficients in
--- Jensen and others, "A Practical Model for Subsurface Light Transport" (2001).
function everyday.milk()
  return {
    color = { 0.95, 0.94, 0.87 }, roughness = 0.05, ior = 1.35,
    subsurface = 1, subsurface_radius = { 0.02, 0.016, 0.013 },
  }
end

function everyday.skin()
  return {
    color = function(p) return mix("#cf9c84", "#d6ac92", 0.5 + 0.7 * fbm(p * 4, 4, 2, 0.7)) end,
    bump = function(p) return 0.0012 * smoothstep(0, 0.5, noise.worley(p * 45)) end,
    roughness = 0.45, ior = 1.4, subsurface = 1, subsurface_radius = { 0.052, 0.038, 0.027 },
  }
end

--- Flakes of metal under a clear coat, which has a little orange peel.
function everyday.car_paint()
  return {
    color = "#b3101c", metallic = 0.85, coat = 1,
    roughness = function(p) return 0.22 + 0.4 * noise.hash(p * 130) end,
    bump = function(p) return 0.00012 * noise.perlin(p * 25) end,
  }
end

return everyday
