-- The wave function of a hydrogen atom, for n = 6, l = 3 and m = 1. Warm is positive, and cold negative.
local luar = require "luar"

local N, REACH = 6, 100 -- the grid reaches this many Bohr radii from the nucleus

--- A Laguerre polynomial in the radius, times a real spherical harmonic.
local function wave(p)
  local r, d = 2 * REACH * p:length() / N, p:unit()
  return r ^ 3 * math.exp(-r / 2) * (r * r - 18 * r + 72) * d.x * (5 * d.y ^ 2 - 1)
end
local psi = luar.grid{ size = 200, values = wave }
local _, peak = psi:range()
local positive = luar.pattern.colormap("ember", -0.2 * peak, 0.5 * peak)
local negative = luar.pattern.colormap("ice", 0.1 * peak, -0.6 * peak)

--- Thin shells at levels of the amplitude, like the contours of a map.
local function shells(p)
  local level = 10 * math.sqrt(math.abs(psi:sample(p)) / peak)
  return level > 2 and level * luar.pattern.smoothstep(0.1, 0, math.abs(level % 0.8 - 0.4)) or 0
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 0.5, 0.9, 4 }, up = { 1, 0.25, 0 }, fov = 24 },
  sky = "#141824",
  render = { tone_map = "filmic", bloom = 0.1 },
}
scene:add(luar.sphere{ material = luar.material.volume{
  density = function(p) return 1.2 * shells(p) end,
  color = 0,
  emission = function(p)
    local value = psi:sample(p)
    return 12 * shells(p) * (value > 0 and positive(value) or negative(value))
  end,
} })
return scene
