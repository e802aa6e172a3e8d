--- A body that walks as Quake's does: friction on the ground, a little control in the air, a jump, and
--- automatic stepping onto low ledges. It wades, and floats where it cannot stand.
local vec3 = require "luar.vec3"

local RADIUS, HEIGHT, EYE = 0.3, 1.7, 1.6
local GRAVITY, FASTEST_FALL, JUMP, SPEED, STEP = 18, 55, 6.7, 6, 0.42
local ACCELERATION, AIR_ACCELERATION = 10, 1.5 -- in top speeds a second
local FRICTION, STOPPING_SPEED = 8, 2 -- below that speed friction stays the same, so the body comes to rest
local STEEPEST_GROUND = 0.7 -- the least y of its normal
local WADING_DEPTH, WADING_SHARE = 0.8, 0.45 -- of the top speed, from that depth on
local SWIMMING_DEPTH, FLOATING_DEPTH, WATER_DRAG = 1.05, 1.25, 5
local CLIMB_OUT = 9.6 -- a swimmer's leap at a bank, which lands on one 1.1 above the water
local EYE_SETTLING = 14 -- a second, after a step
local UP = vec3(0, 1, 0)

--- What a body moves through.
---@class luar.level.Surroundings
---@field collider fun(self: any): luar.Collider
---@field depth fun(self: any, feet: luar.Vec3): number of the water over a point

---@class luar.level.Body
---@field position luar.Vec3 of its feet
---@field velocity luar.Vec3
---@field ground? luar.Vec3 the normal of what it stands on
---@field depth number of the water over its feet
---@field package surroundings luar.level.Surroundings
---@field package blocked boolean by a wall, in its last move
---@field package eye_lag number
local Body = { RADIUS = RADIUS, HEIGHT = HEIGHT, EYE = EYE }
Body.__index = Body

local function level_part(v)
  return vec3(v.x, 0, v.z)
end

--- Returns where a move ends, the share of it that was made, and the normal of what stopped it.
local function sweep(self, from, move)
  local share, normal = self.surroundings:collider():sweep(from, RADIUS, HEIGHT, move)
  return from + move * share, share, normal
end

local function as_ground(normal)
  return normal and normal.y >= STEEPEST_GROUND and normal or nil
end

--- The part of a velocity that goes into none of the surfaces: along one, along a crease, or nothing.
local function deflected(velocity, normals)
  local function is_clear(v)
    for _, normal in ipairs(normals) do
      if v:dot(normal) < -1e-9 then return false end
    end
    return true
  end
  for _, normal in ipairs(normals) do
    local along = velocity - normal * math.min(velocity:dot(normal), 0)
    if is_clear(along) then return along end
  end
  for i = 1, #normals - 1 do
    local crease = normals[i]:cross(normals[#normals])
    local along = crease * (velocity:dot(crease) / math.max(crease:dot(crease), 1e-18))
    if is_clear(along) then return along end
  end
  return vec3()
end

--- Returns the position and velocity after sliding for a time, and whether a wall was met.
local function slide(self, position, wanted, seconds)
  local velocity, normals, blocked = wanted, {}, false
  repeat
    local share, normal
    position, share, normal = sweep(self, position, velocity * seconds)
    if not normal then break end
    if not as_ground(normal) then
      blocked = blocked or normal.y > -STEEPEST_GROUND
      if self.ground and normal.y > 0 then normal = level_part(normal):unit() end -- too steep to walk up
    end
    normals[#normals + 1], seconds = normal, seconds * (1 - share)
    velocity = deflected(wanted, normals)
  until #normals == 5
  return position, velocity, blocked
end

--- Tries the move again from a step higher, and gives the result if it lands on ground.
local function slide_over_step(self, seconds)
  local raised = sweep(self, self.position, UP * STEP)
  local across, velocity = slide(self, raised, level_part(self.velocity), seconds)
  local landed, _, normal = sweep(self, across, UP * (self.position.y - raised.y - 1e-3))
  return as_ground(normal) and landed, velocity
end

local function move(self, seconds)
  local start, ground = self.position, self.ground
  if ground then self.velocity = self.velocity - UP * (self.velocity:dot(ground) / ground.y) end -- up a slope
  local position, velocity, blocked = slide(self, start, self.velocity, seconds)
  if blocked and (ground or self.depth > SWIMMING_DEPTH and self.velocity.y < JUMP / 2) then
    local over, onward = slide_over_step(self, seconds)
    if over and level_part(over - start):length() > level_part(position - start):length() + 1e-6 then
      position, velocity, blocked = over, onward, false
    end
  end
  self.position, self.velocity, self.blocked = position, velocity, blocked
end

--- A body that was on the ground follows it down steps and slopes.
local function find_ground(self)
  local reach = self.ground and STEP + 1e-3 or self.velocity.y < JUMP / 2 and 1e-3
  self.ground = nil
  if not reach or self.depth > FLOATING_DEPTH then return end
  local landed, _, normal = sweep(self, self.position, UP * -reach)
  self.ground = as_ground(normal)
  if self.ground then self.position, self.velocity = landed, level_part(self.velocity) end
end

local function steer(self, wish, seconds)
  local velocity, has_grip = level_part(self.velocity), self.ground or self.depth > 0
  local speed = velocity:length()
  if has_grip and speed > 0 then
    velocity = velocity * math.max(1 - FRICTION * seconds * math.max(STOPPING_SPEED / speed, 1), 0)
  end
  local effort = math.min(wish:length(), 1)
  if effort > 0 then
    local top = effort * SPEED * (1 - (1 - WADING_SHARE) * math.min(self.depth / WADING_DEPTH, 1))
    local most = (has_grip and ACCELERATION or AIR_ACCELERATION) * SPEED * seconds
    velocity = velocity + wish:unit() * math.max(math.min(top - velocity:dot(wish:unit()), most), 0)
    local excess = velocity:length() / math.max(top, speed) -- steering turns it, and never makes it faster
    if excess > 1 then velocity = velocity / excess end
  end
  self.velocity = velocity + UP * self.velocity.y
end

local function fall(self, seconds)
  if self.ground then return end
  local rise, afloat = self.velocity.y, (self.depth - SWIMMING_DEPTH) / (FLOATING_DEPTH - SWIMMING_DEPTH)
  local lift = math.max(math.min(afloat, 1.6), 0)
  rise = rise + (lift - 1) * GRAVITY * seconds
  if afloat > 0 and rise < JUMP / 2 then rise = rise * math.exp(-WATER_DRAG * seconds) end
  self.velocity = vec3(self.velocity.x, math.max(rise, -FASTEST_FALL), self.velocity.z)
end

local function jump(self)
  local at_surface = self.depth > SWIMMING_DEPTH and self.depth < HEIGHT
  if not (self.ground or at_surface and self.blocked) then return end
  self.velocity, self.ground = level_part(self.velocity) + UP * (at_surface and CLIMB_OUT or JUMP), nil
end

--- Moves time on. Gravity acts half before the move and half after, so a jump is as high at any step.
---@param seconds number
---@param wish? luar.Vector where it wants to go, along the ground; 1 long for full speed
---@param jumping? boolean
function Body:step(seconds, wish, jumping)
  local was_at, was_grounded = self.position.y, self.ground
  self.depth = self.surroundings:depth(self.position)
  if jumping then jump(self) end
  steer(self, level_part(vec3(wish or vec3())), seconds)
  fall(self, seconds / 2)
  move(self, seconds)
  fall(self, seconds / 2)
  find_ground(self)
  if was_grounded and self.ground then self.eye_lag = self.eye_lag + was_at - self.position.y end
  self.eye_lag = math.max(math.min(self.eye_lag * math.exp(-EYE_SETTLING * seconds), STEP), -2 * STEP)
end

--- The eye position, which is smoothed on steps.
---@return luar.Vec3
function Body:eye()
  return self.position + UP * (EYE + self.eye_lag)
end

--- Puts it at rest at a place, or as near to that as there is room. If it is stuck, it moves up.
---@param feet luar.Vector
function Body:place(feet)
  local position = vec3(feet)
  for try = 1, 1000 do
    local depth, normal = self.surroundings:collider():overlap(position, RADIUS, HEIGHT)
    if not normal then break end
    position = position + (try <= 16 and normal * depth or UP * RADIUS)
  end
  self.position, self.velocity, self.ground, self.depth = position, vec3(), nil, 0
  self.blocked, self.eye_lag = false, 0
  find_ground(self)
end

---@param surroundings luar.level.Surroundings such as a stage
---@param feet luar.Vector
---@return luar.level.Body
function Body.new(surroundings, feet)
  local self = setmetatable({ surroundings = surroundings }, Body)
  self:place(feet)
  return self
end

return Body
