--- Particle water in a trough, with what stands in it, wades through it and pours into it.
local Body = require "luar.fluid.body"
local check = require "luar.check"
local core = require "luar.core"
local material = require "luar.material"
local obstacle = require "luar.fluid.obstacle"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"
local water = require "luar.material.water"

local MAX_LAYERS, USUAL_LAYERS, USUAL_REACH = 120, 6, 20

---@class luar.FluidOptions
---@field min? luar.Vector the trough's least corner
---@field max? luar.Vector its greatest, whose y is the level of the water
---@field spacing? number between particles at rest
---@field layers? integer of particles; the water under them never moves
---@field gravity? number
---@field drag? number from 0, lively, to 1, syrupy
---@field sleeps? boolean false keeps every particle awake
---@field reach? number how far around itself a body or a spout wakes the water
---@field heat? number above 0, it steams
---@field wisp_size? number a wisp's radius
---@field steam_color? luar.Color
---@field threads? integer

--- Scripts may read the first three fields.
---@class luar.Fluid
---@field min luar.Vec3
---@field max luar.Vec3
---@field spacing number
---@field bodies luar.FluidBody[]
---@field field luar.FluidField
---@field package effort table
---@field package bounds { min: luar.Vec3, max: luar.Vec3 }
local Fluid = { __name = "luar.fluid" }
Fluid.__index = Fluid
Fluid.__newindex = check.unassignable("a fluid", "its options are fixed when it is made")

local OPTIONS = {
  min = check.vector,
  max = check.vector,
  spacing = check.range(1e-6, 1e9),
  layers = check.integer(1, MAX_LAYERS),
  gravity = check.range(1e-6, 1e9),
  drag = check.fraction,
  sleeps = check.boolean,
  reach = check.positive,
  heat = check.nonnegative,
  wisp_size = check.range(1e-6, 1e9),
  steam_color = check.color,
  threads = check.integer(1, core.limits.threads),
}
local SPOUT = { position = check.vector, velocity = check.vector, flow = check.nonnegative }

local function complete(fields)
  fields.min, fields.max = fields.min or vec3(-2, -0.5, -2), fields.max or vec3(2, 0, 2)
  local size = fields.max - fields.min
  local spacing = fields.spacing or math.max(size.y / USUAL_LAYERS, math.max(size.x, size.z) / 4000, 1e-6)
  local fitting = math.max(math.floor(math.min(size.y / spacing, MAX_LAYERS) + 0.5), 1)
  local defaults = {
    spacing = spacing, gravity = 9.8, drag = 0.1, reach = USUAL_REACH * spacing,
    heat = 0, wisp_size = 8 * spacing, steam_color = vec3(0.8, 0.8, 0.8),
  }
  fields = tables.merged(defaults, fields)
  fields.layers = math.min(fields.layers or USUAL_LAYERS, fitting)
  if fields.sleeps == false then fields.reach = math.huge end
  return fields
end

---@param options? luar.FluidOptions
---@return luar.Fluid
local function new(options)
  local fields = complete(check.fields("luar.fluid", options, OPTIONS))
  local self = { min = fields.min, max = fields.max, spacing = fields.spacing, bodies = {} }
  self.field, self.effort = core.fluid(fields), { threads = fields.threads }
  local min, max = self.field:shape():bounds()
  self.bounds = { min = min, max = max }
  return setmetatable(self, Fluid)
end

--- The water as a solid, with its steam. It follows the fluid, so add it to a scene just once.
---@param options? { material?: luar.Material }
---@return luar.Shape
function Fluid:shape(options)
  check.self(self, Fluid, "fluid:shape")
  local chosen = check.fields("fluid:shape", options, { material = check.material }).material
    or material.glass{ ior = water.IOR, absorption = water.ABSORBED_AT_DEPTH / (self.max.y - self.min.y) }
  local top = vec3(self.max.x, self.bounds.max.y + self.spacing, self.max.z)
  local trough = core.box{ center = (self.min + top) / 2, size = top - self.min }
  return (self.field:shape() & trough):with(chosen)
end

--- Adds a box, a sphere or a plane as an obstacle. It is not drawn.
---@param options luar.FluidObstacle
function Fluid:obstacle(options)
  check.self(self, Fluid, "fluid:obstacle")
  self.field:add_obstacle(obstacle.read(options, self.bounds))
end

--- Pours `flow` cubic units a second, which it takes from the pool.
---@param options { position: luar.Vector, velocity?: luar.Vector, flow?: number }
function Fluid:spout(options)
  check.self(self, Fluid, "fluid:spout")
  local fields = check.fields("fluid:spout", options, SPOUT)
  check.value("fluid:spout", "position", check.vector, fields.position)
  fields.velocity, fields.flow = fields.velocity or vec3(), fields.flow or (30 * self.spacing ^ 3)
  self.field:add_spout(fields)
end

---@param options? luar.FluidBodyOptions
---@return luar.FluidBody
function Fluid:body(options)
  check.self(self, Fluid, "fluid:body")
  local body = Body.new(self, options)
  self.bodies[#self.bodies + 1] = body
  return body
end

--- Stills the water, and takes away its obstacles and spouts. Bodies stay.
function Fluid:clear()
  check.self(self, Fluid, "fluid:clear")
  self.field:clear()
end

---@param dt number seconds
function Fluid:step(dt)
  check.self(self, Fluid, "fluid:step")
  if check.value("fluid:step", "dt", check.nonnegative, dt) == 0 then return end
  for _, body in ipairs(self.bodies) do
    self.field:add_body(body.solid, dt)
    body.solid.center = body.solid.goal
  end
  self.field:step(dt, self.effort)
end

--- Where the surface is, under any spray.
---@param x number
---@param z number
---@return number
function Fluid:height(x, z)
  check.self(self, Fluid, "fluid:height")
  x, z = check.value("fluid:height", "x", check.number, x), check.value("fluid:height", "z", check.number, z)
  return self.field:height(x, z)
end

--- How many particles are awake.
---@return integer
function Fluid:count()
  check.self(self, Fluid, "fluid:count")
  return self.field:count()
end

--- Goes through those that are awake: position, velocity, and density relative to the rest density.
---@return fun(): luar.Vec3?, luar.Vec3, number
function Fluid:particles()
  check.self(self, Fluid, "fluid:particles")
  local number = 0
  return function()
    number = number + 1
    return self.field:particle(number)
  end
end

--- Frees its memory now, and not when it is collected.
function Fluid:close()
  check.self(self, Fluid, "fluid:close")
  self.field:close()
end
Fluid.__close = Fluid.close

check.publish_methods(Fluid)

return check.public(new)
