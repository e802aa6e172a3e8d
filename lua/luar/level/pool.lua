--- A level's water line as particle water, with its blocks standing in it and its spouts pouring.
local Body = require "luar.level.body"
local fluid = require "luar.fluid"
local material = require "luar.material"
local vec3 = require "luar.vec3"

local SHALLOWEST, DEEPEST, SOUNDINGS = 0.2, 4, 7 -- that many along each side
local FINEST, COARSEST, SPACING_SHARE = 0.1, 0.2, 0.3 -- between particles, from the level's ripple spacing
local MOST_ACROSS = 4000 -- particles
local FLOW = 0.06 -- cubic units a second, at a rate of 1
local SPRAY = 3 -- how far above the water a block may still be splashed
local WATER = material.glass{ ior = 1.333, absorption = { 0.9, 0.42, 0.3 } }

---@class luar.level.Pool
---@field fluid luar.Fluid
---@field shape luar.Shape
---@field private is_open boolean it has no bed, so a body can sink past its particles
---@field private wader? luar.FluidBody
---@field private waded_at luar.Vec3
local Pool = {}
Pool.__index = Pool

--- A level gives no depth, so the water goes down to the lowest bed that a plumb line finds.
---@param water luar.level.Water
---@param collider luar.Collider
---@return number
function Pool.sound(water, collider)
  local depth = SHALLOWEST
  for i = 0, SOUNDINGS ^ 2 - 1 do
    local u, v = (i % SOUNDINGS + 0.5) / SOUNDINGS, (i // SOUNDINGS + 0.5) / SOUNDINGS
    local top = vec3(water.x0 + u * (water.x1 - water.x0), water.level, water.z0 + v * (water.z1 - water.z0))
    if collider:overlap(top, 0, 0) == 0 then
      depth = math.max(depth, DEEPEST * collider:sweep(top, 0, 0, vec3(0, -DEEPEST, 0)))
    end
  end
  return math.min(depth + 0.01, DEEPEST) -- into the bed, to leave no film of air
end

--- Gives nil for water too narrow to hold any particles.
---@param water luar.level.Water
---@param depth number
---@return luar.level.Pool?
function Pool.new(water, depth)
  local min = vec3(math.min(water.x0, water.x1), water.level - depth, math.min(water.z0, water.z1))
  local max = vec3(math.max(water.x0, water.x1), water.level, math.max(water.z0, water.z1))
  local size = max - min
  local spacing = math.max(math.min(water.spacing * SPACING_SHARE, COARSEST), FINEST)
  spacing = math.max(spacing, size.x / MOST_ACROSS, size.z / MOST_ACROSS)
  if math.min(size.x, size.z) < 2 * spacing then return nil end
  local made = fluid{ min = min, max = max, spacing = spacing, heat = math.max(water.heat or 0, 0) }
  return setmetatable({ fluid = made, shape = made:shape{ material = WATER }, is_open = depth == DEEPEST }, Pool)
end

local function obstacle_of(block)
  if block.shape == "plane" then return { point = block.position, normal = block.axis } end
  if block.shape == "sphere" then return { center = block.position, radius = block.half[1] } end
  return { center = block.position, size = vec3(block.half) * 2, turn = math.deg(block.yaw) }
end

local function may_be_wet(block, min, max)
  local x, y, z = table.unpack(block.position)
  local across, up = block.half[1] + block.half[3], block.half[block.shape == "sphere" and 1 or 2]
  return block.shape == "plane" or y - up < max.y + SPRAY and y + up > min.y
    and x - across < max.x and x + across > min.x and z - across < max.z and z + across > min.z
end

--- Stills the water, and replaces what stands in it and pours into it.
---@param solids luar.level.Block[]
---@param spouts { position: number[], rate: number }[]
function Pool:furnish(solids, spouts)
  local water = self.fluid
  water:clear()
  for _, block in ipairs(solids) do
    if may_be_wet(block, water.min, water.max) then water:obstacle(obstacle_of(block)) end
  end
  for _, spout in ipairs(spouts) do water:spout{ position = spout.position, flow = spout.rate * FLOW } end
end

--- How deep it is over a body's feet. A room beneath its bed is dry.
---@param feet luar.Vec3
---@return number
function Pool:depth(feet)
  local min, max = self.fluid.min, self.fluid.max
  if feet.x < min.x or feet.x > max.x or feet.z < min.z or feet.z > max.z then return 0 end
  if not self.is_open and feet.y + Body.HEIGHT < min.y then return 0 end
  return math.max(max.y - feet.y, 0)
end

---@param dt number
---@param body? luar.level.Body
function Pool:step(dt, body)
  local center = body and body.position + vec3(0, Body.HEIGHT / 2, 0)
  local has_leapt = center and self.wader and (center - self.waded_at):length() > 1 -- as to the spawn
  if self.wader and (has_leapt or not center) then
    self.wader:remove()
    self.wader = nil
  end
  if center then
    self.wader = self.wader or self.fluid:body{ position = center, radius = Body.RADIUS, height = Body.HEIGHT }
    self.wader:move(center)
    self.waded_at = center
  end
  self.fluid:step(dt)
end

return Pool
