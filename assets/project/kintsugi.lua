--- A material: glazed pottery, broken, and mended with gold. luar compiles these functions to vector code,
--- and they still run as plain Lua in a spec.
local luar = require "luar"

local mix, smoothstep = luar.pattern.mix, luar.pattern.smoothstep

local SHARD_SIZE, SEAM_WIDTH = 0.5, 0.022
local GOLD = { 1, 0.71, 0.29 }

local kintsugi = {}

--- 1 on a seam and 0 on the glaze. Seams run where two scattered points are equally near.
---@param p luar.Vec3
---@return number
function kintsugi.seam(p)
  local nearest, second = luar.noise.cells(p / SHARD_SIZE + 0.1 * luar.noise.fbm(p * 4, 3))
  return 1 - smoothstep(0.7 * SEAM_WIDTH, SEAM_WIDTH, second - nearest)
end

---@param glaze luar.Color
---@return luar.Material
function kintsugi.material(glaze)
  local color = luar.color(glaze)
  return luar.material.plastic{
    color = function(p) return mix(color * (1 + 0.7 * luar.noise.fbm(p * 5, 4)), GOLD, kintsugi.seam(p)) end,
    metallic = function(p) return 0.6 * kintsugi.seam(p) end,
    shininess = function(p) return mix(600, 40, kintsugi.seam(p)) end,
  }
end

return kintsugi
