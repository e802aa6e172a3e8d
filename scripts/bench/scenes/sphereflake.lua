--- A sphere that carries nine spheres a third its size, and so on: 7,381 of them at depth 4.
local luar = require "luar"

local vec3 = luar.vec3

--- Six round the equator and three above, as { longitude, latitude } in degrees.
local BUDS = {
  { 0, 0 }, { 60, 0 }, { 120, 0 }, { 180, 0 }, { 240, 0 }, { 300, 0 }, { 30, 55 }, { 150, 55 }, { 270, 55 },
}

local function grow(visit, center, radius, pole, depth)
  visit(center, radius)
  if depth == 0 then return end
  local east = pole:cross(math.abs(pole.x) < 0.9 and vec3(1, 0, 0) or vec3(0, 0, 1)):unit()
  local north = pole:cross(east)
  for _, bud in ipairs(BUDS) do
    local longitude, latitude = math.rad(bud[1]), math.rad(bud[2])
    local outwards = (east * math.cos(longitude) + north * math.sin(longitude)) * math.cos(latitude)
      + pole * math.sin(latitude)
    grow(visit, center + outwards * (radius * 4 / 3), radius / 3, outwards, depth - 1)
  end
end

--- The first has radius 1, about the origin.
---@param depth integer
---@param visit fun(center: luar.Vec3, radius: number)
return function(depth, visit)
  grow(visit, vec3(0, 0, 0), 1, vec3(0, 1, 0), depth)
end
