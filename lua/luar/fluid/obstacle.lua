--- Converts obstacles to the form that the C solver takes: a rotated box, rounded by `radius`.
local check = require "luar.check"
local vec3 = require "luar.vec3"

local RIGHT, UP = vec3(1, 0, 0), vec3(0, 1, 0)

---@class luar.FluidObstacle
---@field center? luar.Vector of a box or a ball
---@field size? luar.Vector a box's sides
---@field turn? number a box's, in degrees about +y
---@field radius? number a ball's, or of the rounding that is added around a box
---@field point? luar.Vector on a plane
---@field normal? luar.Vector out of the solid behind that plane

local SCHEMA = {
  center = check.vector,
  size = check.vector,
  turn = check.number,
  radius = check.nonnegative,
  point = check.vector,
  normal = check.direction,
}

local obstacle = {}

---@param center luar.Vec3
---@param half luar.Vec3
---@param radius number
---@return table
function obstacle.upright(center, half, radius)
  return { center = center, half = half, radius = radius, x = RIGHT, y = UP }
end

--- A half-space is a box that extends beyond the whole pool.
local function half_space(point, normal, bounds)
  local middle, span = (bounds.min + bounds.max) / 2, (bounds.max - bounds.min):length()
  local height = math.max(-span, math.min((middle - point):dot(normal), span))
  local box = obstacle.upright(middle - normal * (height + span), vec3(span, span, span), 0)
  box.y, box.x = normal, normal:cross(math.abs(normal.y) < 0.9 and UP or RIGHT):unit()
  return box
end

---@param options luar.FluidObstacle
---@param bounds { min: luar.Vec3, max: luar.Vec3 } of the water and its spray
---@return table
function obstacle.read(options, bounds)
  local fields = check.fields("fluid:obstacle", options, SCHEMA)
  local is_plane = (fields.point or fields.normal) ~= nil
  if is_plane == ((fields.size or fields.radius) ~= nil) then
    check.raise("fluid:obstacle: give a box's size, a ball's radius, or a plane's point and normal")
  end
  if is_plane then return half_space(fields.point or vec3(), (fields.normal or UP):unit(), bounds) end
  local size, turn = fields.size or vec3(), math.rad(fields.turn or 0)
  local half = vec3(math.abs(size.x), math.abs(size.y), math.abs(size.z)) / 2
  local box = obstacle.upright(fields.center or vec3(), half, fields.radius or 0)
  box.x = vec3(math.cos(turn), 0, -math.sin(turn))
  return box
end

return obstacle
