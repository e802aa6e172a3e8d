--- A body that falls, splashes and floats. In the water, damped springs draw it to the surface's height
--- and tilt, so that it follows them a little late.
local Node = require "luar.scene.node"
local check = require "luar.check"
local transform = require("luar.core").transform
local vec3 = require "luar.vec3"

local UP = vec3(0, 1, 0)
local LONGEST_STEP = 1 / 120
local BOB_DAMPING, TILT_DAMPING = 0.35, 0.5 -- fractions of critical damping
local SPEED_KEPT, DEEPEST_DIVE = 0.35, 1 -- on striking the water; about so many radii
local WAKE = 0.03 -- the depth of the ripple that it makes as it bobs, for each unit of its swing

---@class luar.FloatOptions
---@field position? luar.Vector
---@field velocity? luar.Vector
---@field up? luar.Vector where its +y points at first
---@field radius? number of its waterline
---@field gravity? number
---@field lag? number about how many seconds it takes to answer the surface
---@field on_splash? fun(body: luar.Floater, speed: number)

---@class luar.Floater
---@field position luar.Vec3
---@field velocity luar.Vec3
---@field up luar.Vec3
---@field afloat boolean whether it has reached the water
---@field removed? boolean
---@field node luar.Node
---@field package pool luar.Pool
---@field package spin luar.Vec3 how fast `up` moves
---@field package radius number
---@field package gravity number
---@field package lag number
---@field package on_splash? function
local Floater = { __name = "luar.floater" }
Floater.__index = Floater

local SCHEMA = {
  position = check.vector,
  velocity = check.vector,
  up = check.direction,
  radius = check.positive,
  gravity = check.nonnegative,
  lag = check.range(0.02, 100),
  on_splash = check.callback,
}
Floater.__newindex = check.assignable("body", SCHEMA)
local read_node = check.instance(Node, "a node, as scene:add gives")

local function place(self)
  local motion, axis = transform.translate(self.position), UP:cross(self.up)
  local angle = math.deg(math.atan(axis:length(), self.up.y))
  self.node:place(motion * transform.rotate(angle, axis:length() > 1e-12 and axis or { 1, 0, 0 }))
end

--- The height and normal of the water, over the whole waterline: a wide body ignores small ripples.
local function water_under(self)
  local field, x, z, reach = self.pool.field, self.position.x, self.position.z, 0.7 * self.radius
  local east, west = field:at(x + reach, z), field:at(x - reach, z)
  local south, north = field:at(x, z + reach), field:at(x, z - reach)
  return (east + west + south + north) / 4, vec3(west - east, 2 * reach, north - south):unit()
end

---@param pool luar.Pool
---@param node luar.Node
---@param options? luar.FloatOptions
---@return luar.Floater
function Floater.new(pool, node, options)
  local self = check.fields("pool:float", options, SCHEMA)
  self.pool, self.node = pool, check.value("pool:float", "the first argument", read_node, node)
  self.position, self.velocity, self.spin = self.position or vec3(), self.velocity or vec3(), vec3()
  self.up = (self.up or UP):unit()
  self.radius, self.gravity, self.lag = self.radius or 0.5, self.gravity or 9.8, self.lag or 0.25
  self.afloat, self.removed = self.position.y <= 0 and self.velocity.y == 0, false
  place(self)
  return setmetatable(self, Floater)
end

local function splash(self)
  local speed = self.velocity:length()
  local strength = math.min(speed / math.sqrt(8 * math.max(self.gravity, 1e-9) * self.radius), 1.5)
  self.pool:strike(self.position.x, self.position.z, 2 * self.radius, 0.2 * self.radius * strength)
  self.velocity = self.velocity * math.min(SPEED_KEPT, 2 * DEEPEST_DIVE * self.radius / self.lag / speed)
  self.afloat = true
  if self.on_splash then self.on_splash(self, speed) end
end

local function fall(self, dt, level)
  local gained = UP * (-self.gravity * dt)
  self.position = self.position + (self.velocity + gained / 2) * dt
  self.velocity = self.velocity + gained
  if self.position.y <= level then splash(self) end
end

local function bob(self, dt, level, normal)
  local rate, was_sinking = 1.5 / self.lag, self.velocity.y < 0
  local swing = level - self.position.y
  self.velocity = self.velocity + (UP * (rate * swing) - self.velocity * (2 * BOB_DAMPING)) * (rate * dt)
  self.position = self.position + self.velocity * dt
  self.spin = self.spin + ((normal - self.up) * rate - self.spin * (2 * TILT_DAMPING)) * (rate * dt)
  self.up = (self.up + self.spin * dt):unit()
  if was_sinking ~= (self.velocity.y < 0) and math.abs(swing) > 0.1 * self.radius then
    self.pool:strike(self.position.x, self.position.z, 1.6 * self.radius, WAKE * swing)
  end
end

---@param dt number
function Floater:step(dt)
  if not self.node:exists() then
    self.removed = true
    return
  end
  check.again("body", self, SCHEMA)
  local level, normal = water_under(self)
  local steps = math.ceil(dt / LONGEST_STEP)
  for _ = 1, steps do
    (self.afloat and bob or fall)(self, dt / steps, level, normal)
  end
  if self.node:exists() then place(self) end
end

--- Takes it out of the water, and its node out of the scene.
function Floater:remove()
  check.self(self, Floater, "body:remove")
  self.removed = true
  if self.node:exists() then self.node:remove() end
end

return Floater
