--- Pools of water: ripples over a swell, and what floats on them or falls into them.
local Floater = require "luar.water.floater"
local Rain = require "luar.water.rain"
local appearance = require "luar.water.appearance"
local check = require "luar.check"
local core = require "luar.core"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

---@class luar.WaterSettings
---@field size? integer grid points along each side
---@field speed? number of ripples, in units a second
---@field damping? number ripples fall by e^-damping each second
---@field relaxation? number how briskly raised water returns to its level, in radians a second
---@field swell? number its typical height
---@field wavelength? number of the swell's longest wave
---@field depth? number at which caustics are sharp
---@field caustics? boolean

---@class luar.WaterOptions: luar.WaterSettings
---@field extent? number the side of the square that ripples
---@field heights? luar.Numbers size × size of them to begin with, in rows of rising x, from the least z

---@class luar.Pool
---@field settings table
---@field field luar.WaterField
---@field movers (luar.Floater|luar.Rain)[]
local Pool = { __name = "luar.pool" }
Pool.__index = Pool
Pool.__newindex = check.unassignable("a pool", "pool:set{ ... } changes it")

local SETTINGS = {
  size = check.integer(2, 4096),
  speed = check.positive,
  damping = check.nonnegative,
  relaxation = check.range(0, 15),
  swell = check.range(0, 1e9),
  wavelength = check.positive,
  depth = check.range(1e-6, 1e9),
  caustics = check.boolean,
}
local OPTIONS = tables.merged(SETTINGS, { extent = check.range(1e-6, 1e9), heights = check.numbers })
local SPLASH = { x = check.number, z = check.number, radius = check.positive, depth = check.number }

--- Lengths and speeds are in proportion to the extent, so that a pool of any size looks right.
local function defaults(extent)
  local unit = extent / 16
  return {
    extent = extent, size = 256, speed = 1.5 * unit, damping = 0.6, relaxation = 0.5,
    swell = 0.022 * unit, wavelength = 2 * unit, depth = 3 * unit, caustics = true,
  }
end

local function configure(self, changes)
  local settings = tables.merged(self.settings, changes)
  self.field:configure(settings)
  self.settings = settings
end

---@param options? luar.WaterOptions
---@return luar.Pool
local function new(options)
  local fields = check.fields("luar.water", options, OPTIONS)
  local settings = defaults(fields.extent or 16)
  local self = setmetatable({ field = core.water(), movers = {}, settings = settings }, Pool)
  local heights = fields.heights
  fields.heights = nil
  configure(self, fields)
  if heights then self.field:displace{ heights = heights } end
  return self
end

--- Changes the pool in place. A new `size` stills its ripples.
---@param settings luar.WaterSettings
function Pool:set(settings)
  check.self(self, Pool, "pool:set")
  self.field:tick_seconds() -- raises once it is closed
  configure(self, check.fields("pool:set", settings, SETTINGS))
end

--- The solid below the surface. It follows the pool, so add it to a scene just once.
---@param options? luar.WaterAppearance
---@return luar.Shape
function Pool:shape(options)
  check.self(self, Pool, "pool:shape")
  return self.field:shape():with(appearance(options, self.settings))
end

--- Moves time on, for the ripples, the swell, floating bodies and rain.
---@param dt number seconds
function Pool:step(dt)
  check.self(self, Pool, "pool:step")
  self.field:step(dt)
  local movers = self.movers
  for i = 1, #movers do -- their callbacks may add more, or remove any
    if not movers[i].removed then movers[i]:step(dt) end
  end
  for i = #movers, 1, -1 do
    if movers[i].removed then table.remove(movers, i) end
  end
end

---@param options? { x?: number, z?: number, radius?: number, depth?: number }
function Pool:splash(options)
  check.self(self, Pool, "pool:splash")
  local fields = check.fields("pool:splash", options, SPLASH)
  local radius = fields.radius or self.settings.extent / 16
  self:strike(fields.x or 0, fields.z or 0, radius, fields.depth or radius / 8)
end

--- A splash whose numbers are known to be good.
function Pool:strike(x, z, radius, depth)
  local deepest = self.settings.extent
  self.field:splash(x, z, radius, math.max(-deepest, math.min(depth, deepest)))
end

local function surface_at(self, method, x, z)
  check.self(self, Pool, method)
  return self.field:at(check.value(method, "x", check.number, x), check.value(method, "z", check.number, z))
end

---@param x number
---@param z number
---@return number
function Pool:height(x, z)
  return (surface_at(self, "pool:height", x, z))
end

---@param x number
---@param z number
---@return luar.Vec3
function Pool:normal(x, z)
  local _, by_x, by_z = surface_at(self, "pool:normal", x, z)
  return vec3(-by_x, 1, -by_z):unit()
end

---@return number
function Pool:mean_height()
  check.self(self, Pool, "pool:mean_height")
  return self.field:mean_height()
end

local function adopt(self, mover)
  self.movers[#self.movers + 1] = mover
  return mover
end

--- Lets a node fall in and float, with its own origin at the waterline.
---@param node luar.Node
---@param options? luar.FloatOptions
---@return luar.Floater
function Pool:float(node, options)
  check.self(self, Pool, "pool:float")
  return adopt(self, Floater.new(self, node, options))
end

---@param scene luar.Scene in which the drops are seen
---@param options? luar.RainOptions
---@return luar.Rain
function Pool:rain(scene, options)
  check.self(self, Pool, "pool:rain")
  return adopt(self, Rain.new(self, scene, options))
end

--- Frees its memory now, and not when it is collected.
function Pool:close()
  check.self(self, Pool, "pool:close")
  self.field:close()
end
Pool.__close = Pool.close

check.publish_methods(Pool)

return check.public(new)
