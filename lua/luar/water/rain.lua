--- Rain: streaks that fall on a pool, each of which leaves a ripple.
local check = require "luar.check"
local core = require "luar.core"
local material = require "luar.material"
local read_scene = require("luar.scene").read
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

local MAX_DROPS = 100000 -- that one step starts, or that are in the air at once

---@class luar.RainOptions
---@field rate? number drops a second
---@field area? number the side of the square on which they land
---@field height? number from which they fall
---@field velocity? luar.Vector
---@field radius? number of a drop's ripple
---@field depth? number of a drop's ripple
---@field width? number of a streak
---@field length? number of a streak
---@field material? luar.Material
---@field seed? integer
---@field on_drop? fun(x: number, z: number)

---@class luar.Rain: luar.RainOptions
---@field drops { x: number, z: number, wait: number }[] where and how soon each will land
---@field removed? boolean
---@field package pool luar.Pool
---@field package node luar.Node
---@field package state integer of its random sequence
---@field package due number the share of the next drop that has gathered
local Rain = { __name = "luar.rain" }
Rain.__index = Rain

local function read_fall(value)
  local velocity = check.vector(value)
  if velocity and velocity.y < 0 then return velocity end
  return nil, "a vector that points downwards"
end

local SCHEMA = {
  rate = check.nonnegative,
  area = check.nonnegative,
  height = check.positive,
  velocity = read_fall,
  radius = check.positive,
  depth = check.number,
  width = check.positive,
  length = check.positive,
  material = check.material,
  seed = check.integer(0, (1 << 32) - 1),
  on_drop = check.callback,
}
Rain.__newindex = check.assignable("rain", SCHEMA)

local function defaults(extent)
  local unit = extent / 16
  return {
    rate = 20, area = 13 * unit, height = 8 * unit, velocity = vec3(1, -12, 0.5) * unit,
    radius = 0.45 * unit, depth = 0.035 * unit, width = 0.016 * unit, length = 0.5 * unit, seed = 0,
    material = material.matte{ color = { 0.8, 0.88, 0.95 }, opacity = 0.45 },
  }
end

--- From 0 up to 1. It has its own sequence, so that rain leaves a script's `math.random` alone.
local function random(self)
  self.state = self.state * 6364136223846793005 + 1442695040888963407
  return (self.state >> 11) / (1 << 53)
end

---@param pool luar.Pool
---@param scene luar.Scene
---@param options? luar.RainOptions
---@return luar.Rain
function Rain.new(pool, scene, options)
  check.value("pool:rain", "the first argument", read_scene, scene)
  local self = tables.merged(defaults(pool.settings.extent), check.fields("pool:rain", options, SCHEMA))
  self.pool, self.node, self.drops, self.due, self.removed = pool, scene:add(core.group{}), {}, 0, false
  self.state = self.seed
  return setmetatable(self, Rain)
end

local function start_drops(self, dt)
  local rate, fall_time = check.value("rain", "rate", SCHEMA.rate, self.rate), self.height / -self.velocity.y
  if rate * math.max(dt, fall_time) > MAX_DROPS then
    check.raise("rain: a rate of %g makes more than %d drops at once", rate, MAX_DROPS)
  end
  local gathered = self.due + rate * dt
  for number = 1, math.floor(gathered) do
    self.drops[#self.drops + 1] = {
      x = (random(self) - 0.5) * self.area,
      z = (random(self) - 0.5) * self.area,
      wait = (number - self.due) / rate + fall_time,
    }
  end
  self.due = gathered % 1
end

local function streaks(self)
  local tail, list = self.velocity:unit() * -self.length, { material = self.material }
  for i, drop in ipairs(self.drops) do
    local head = vec3(drop.x, 0, drop.z) - self.velocity * drop.wait
    list[i] = core.cone{ from = head, to = head + tail, radius = self.width / 2, open = true }
  end
  return core.group(list)
end

---@param dt number
function Rain:step(dt)
  if not self.node:exists() then return self:remove() end
  check.again("rain", self, SCHEMA)
  local was_dry = #self.drops == 0
  start_drops(self, dt)
  local falling = {}
  for _, drop in ipairs(self.drops) do
    drop.wait = drop.wait - dt
    if drop.wait > 0 then
      falling[#falling + 1] = drop
    else
      self.pool:strike(drop.x, drop.z, self.radius, self.depth * (0.6 + 0.8 * random(self)))
      if self.on_drop then self.on_drop(drop.x, drop.z) end
    end
  end
  self.drops = falling
  if self.node:exists() and not (was_dry and #falling == 0) then self.node:replace(streaks(self)) end
end

--- Ends it at once. To let the last drops land, set `rate` to 0.
function Rain:remove()
  check.self(self, Rain, "rain:remove")
  if self.node:exists() then self.node:remove() end
  self.removed = true
end

return Rain
