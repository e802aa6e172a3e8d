--- The geometry of boxes that are turned about the vertical. Yaws are in radians.
local vec3 = require "luar.vec3"

local SLIVER = 1e-3

local boxes = {}

--- From a box's own axes to the world's. Its own +z is the way that a camera of the same yaw faces.
---@param v luar.Vec3
---@param yaw number
---@return luar.Vec3
function boxes.turned(v, yaw)
  local cos, sin = math.cos(yaw), math.sin(yaw)
  return vec3(v.x * cos + v.z * sin, v.y, v.z * cos - v.x * sin)
end

--- The yaw from one point towards another, and how far that is on the level.
---@param from luar.Vec3
---@param to luar.Vec3
---@return number yaw, number length
function boxes.heading(from, to)
  local x, z = to.x - from.x, to.z - from.z
  return math.atan(x, z), math.sqrt(x * x + z * z)
end

--- The bits of a corner's place in the list, from 0, say on which side of x, y and z it lies.
---@param box { position: number[], half: number[], yaw: number? }
---@return luar.Vec3[]
function boxes.corners(box)
  local corners, center, half = {}, vec3(box.position), vec3(box.half)
  for i = 0, 7 do
    local side = vec3((i & 1) * 2 - 1, (i & 2) - 1, (i & 4) / 2 - 1)
    corners[i + 1] = center + boxes.turned(half * side, box.yaw or 0)
  end
  return corners
end

--- The least and greatest corners of a hole in a block's own axes, if the two are square to each other.
local function hole_within(block, hole)
  local quarters = (hole.yaw - block.yaw) / (math.pi / 2)
  local nearest = math.floor(quarters + 0.5)
  if math.abs(quarters - nearest) > SLIVER then return nil end
  local center = boxes.turned(vec3(hole.position) - block.position, -block.yaw)
  local x, y, z = table.unpack(hole.half)
  local half = nearest % 2 == 0 and vec3(x, y, z) or vec3(z, y, x)
  return { (center - half):unpack() }, { (center + half):unpack() }
end

local function is_far(block, hole)
  local a, b = block.position, hole.position
  local reach = block.half[1] + block.half[3] + hole.half[1] + hole.half[3]
  return math.abs(a[1] - b[1]) > reach or math.abs(a[3] - b[3]) > reach
end

--- What is left of a block with a hole in it: up to six boxes. Returns nil if the hole misses it, or is
--- askew.
---@param block luar.level.Block
---@param hole { position: number[], half: number[], yaw: number }
---@return { position: luar.Vec3, half: luar.Vec3 }[]?
function boxes.subtract(block, hole)
  if is_far(block, hole) then return nil end
  local hole_min, hole_max = hole_within(block, hole)
  if not hole_min or not hole_max then return nil end
  local min, max, pieces = { (-vec3(block.half)):unpack() }, { table.unpack(block.half) }, {}
  local function slice(axis, from, to)
    if to - from < SLIVER then return end
    local low, high = { table.unpack(min) }, { table.unpack(max) }
    low[axis], high[axis] = from, to
    local position = boxes.turned((vec3(low) + high) / 2, block.yaw) + block.position
    table.insert(pieces, { position = position, half = (vec3(high) - low) / 2 })
  end
  for _, axis in ipairs{ 1, 3, 2 } do
    if hole_min[axis] > max[axis] - SLIVER or hole_max[axis] < min[axis] + SLIVER then return nil end
    slice(axis, min[axis], hole_min[axis])
    slice(axis, hole_max[axis], max[axis])
    min[axis], max[axis] = math.max(min[axis], hole_min[axis]), math.min(max[axis], hole_max[axis])
  end
  return pieces
end

return boxes
