--- A level's water line as particle water, with its blocks standing in it and its spouts pouring.
local Body = require "luar.level.body"
local core = require "luar.core"
local fluid = require "luar.fluid"
local material = require "luar.material"
local vec3 = require "luar.vec3"

local SHALLOWEST, DEEPEST, SOUNDINGS = 0.2, 4, 7 -- that many along each side
local FINEST, COARSEST, SPACING_SHARE = 0.15, 0.2, 0.3 -- between particles, from the level's ripple spacing
local MAX_ACROSS = 4000 -- particles
local POURING = vec3(0, -3, 0)
local FLOW = 0.12 -- cubic units a second, at a rate of 1
local DEEPS = material.emissive{ color = { 0.16, 0.24, 0.4 }, lamp = false }
local STEAM = vec3(1.4, 1.4, 1.4) -- above 1, to show by moonlight
local SPRAY = 3 -- how far above the water a block may still be splashed
local ABSORPTION = vec3(0.85, 0.36, 0.26) -- of a pool one unit deep; a deeper one is clearer

---@class luar.level.Pool
---@field fluid luar.Fluid
---@field shape luar.Shape
---@field private is_open boolean it has no bed, so a body can sink past its particles
---@field private wader? luar.FluidBody
---@field private waded_at luar.Vec3
local Pool = {}
Pool.__index = Pool

local function corners(water, depth)
  return vec3(math.min(water.x0, water.x1), water.level - depth, math.min(water.z0, water.z1)),
    vec3(math.max(water.x0, water.x1), water.level, math.max(water.z0, water.z1))
end

--- Those of a level's blocks that the water may touch.
---@param water luar.level.Water
---@param blocks luar.level.Block[]
---@return luar.level.Block[]
function Pool.nearby(water, blocks)
  local min, max = corners(water, DEEPEST)
  local near, middle, half = {}, (min + max) / 2, (max - min) / 2 + vec3(0, SPRAY, 0)
  for _, block in ipairs(blocks) do
    local at, sides = block.position, block.half
    local across, up = sides[1] + sides[3], math.max(sides[2], block.shape == "sphere" and sides[1] or 0)
    local is_near = math.abs(at[1] - middle.x) < half.x + across and math.abs(at[2] - middle.y) < half.y + up
      and math.abs(at[3] - middle.z) < half.z + across
    if is_near or block.shape == "plane" then near[#near + 1] = block end
  end
  return near
end

--- A level gives no depth, so the water goes down to the lowest bed that downward rays find.
local function measure_depth(water, collider)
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

local function obstacle_of(block)
  if block.shape == "plane" then return { point = block.position, normal = block.axis } end
  if block.shape == "sphere" then return { center = block.position, radius = block.half[1] } end
  return { center = block.position, size = vec3(block.half) * 2, turn = math.deg(block.yaw) }
end

--- Open water gets a dim floor, since rays that reflect off its underside would show black.
local function shape_of(water, depth)
  local shape = water:shape{ material = material.glass{ ior = 1.333, absorption = ABSORPTION / depth ^ 0.5 } }
  if depth < DEEPEST then return shape end
  local size = water.max - water.min
  local corner, u, v = water.min + vec3(0, 0.01, 0), vec3(0, 0, size.z), vec3(size.x, 0, 0)
  return core.group{ shape, core.quad{ corner = corner, u = u, v = v, material = DEEPS } }
end

--- Returns nil for water too narrow to hold any particles.
---@param level luar.Level
---@param solids luar.level.Block[] those that are near by
---@return luar.level.Pool?
function Pool.new(level, solids)
  local water = level.water --[[@as luar.level.Water]]
  local depth = measure_depth(water, core.collider(solids))
  local min, max = corners(water, depth)
  local size = max - min
  local spacing = math.max(math.min(water.spacing * SPACING_SHARE, COARSEST), FINEST)
  spacing = math.max(spacing, size.x / MAX_ACROSS, size.z / MAX_ACROSS)
  if math.min(size.x, size.z) < 2 * spacing then return nil end
  local made = fluid{
    min = min, max = max, spacing = spacing, heat = math.max(water.heat or 0, 0), steam_color = STEAM,
  }
  for _, block in ipairs(solids) do made:obstacle(obstacle_of(block)) end
  for _, spout in ipairs(level.spouts) do
    made:spout{ position = spout.position, velocity = POURING, flow = spout.rate * FLOW }
  end
  local shape = shape_of(made, depth)
  return setmetatable({ fluid = made, shape = shape, is_open = depth == DEEPEST }, Pool)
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
    self.wader = self.wader
      or self.fluid:body{ position = center, radius = Body.RADIUS, height = Body.HEIGHT }
    self.wader:move(center)
    self.waded_at = center
  end
  self.fluid:step(dt)
end

return Pool
