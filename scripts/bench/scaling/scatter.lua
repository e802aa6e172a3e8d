--- Numbers that look random, and that POV-Ray can work out too.
local luar = require "luar"

local scatter = {}

--- From 0 to 1.
---@param i integer
---@param k number gives another sequence
---@return number
function scatter.chance(i, k)
  local large = math.abs(math.sin(i * k)) * 43758
  return large - large // 1
end

--- In the 10 × 3 × 10 box that stands on the origin.
---@param i integer
---@return luar.Vec3
function scatter.spot(i)
  local chance = scatter.chance
  return luar.vec3(10 * chance(i, 1.1) - 5, 3 * chance(i, 2.3), 10 * chance(i, 3.7) - 5)
end

return scatter
