--- Fired clay, glazed and bare.
local noise = require "luar.noise"
local pattern = require "luar.pattern"

local fbm, mix, smoothstep = noise.fbm, pattern.mix, pattern.smoothstep

---@type table<string, luar.Preset>
local ceramics = {}

--- A glaze is never quite flat.
local function ripple(p)
  return 0.0012 * noise.perlin(p * 6)
end

function ceramics.porcelain()
  return { color = "#f6f6f5", coat = 1, bump = ripple }
end

function ceramics.celadon()
  local function cracks(p, width)
    local nearest, second = noise.cells(p + 0.1 * noise.perlin(p * 2.3))
    return smoothstep(width, 0, second - nearest)
  end
  return {
    color = function(p)
      local glaze = mix("#adc9b9", "#cfdfd0", 0.5 + 0.7 * fbm(p * 1.5, 3))
      return mix(glaze, "#4d5340", math.max(0.85 * cracks(p * 3.5, 0.025), 0.4 * cracks(p * 10, 0.05)))
    end,
    coat = 1, bump = ripple,
  }
end

function ceramics.terracotta()
  local function grit(p) return smoothstep(0.22, 0.1, noise.worley(p * 30)) end
  return {
    color = function(p)
      return mix(mix("#a65c3c", "#c07f5c", 0.5 + 0.6 * fbm(p * 2, 6, 2.1, 0.7)), "#dcb898", 0.6 * grit(p))
    end,
    -- The potter's fingers leave rings about y.
    bump = function(p) return 0.003 * noise.perlin(p.x, p.y * 14, p.z) + 0.0012 * fbm(p * 50, 2) end,
    roughness = 0.8, specular = 0.5,
  }
end

return ceramics
