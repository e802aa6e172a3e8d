--- A ball or an upright capsule that a script moves through particle water.
local check = require "luar.check"
local obstacle = require "luar.fluid.obstacle"
local vec3 = require "luar.vec3"

---@class luar.FluidBodyOptions
---@field position? luar.Vector of its centre
---@field radius? number
---@field height? number from end to end

---@class luar.FluidBody
---@field fluid luar.Fluid
---@field solid table where it was at the last step, and its `goal` for the next
local Body = { __name = "luar.fluid body" }
Body.__index = Body
Body.__newindex = check.unassignable("a body in a fluid", "body:move(position) moves it")

local SCHEMA = { position = check.vector, radius = check.positive, height = check.positive }

---@param fluid luar.Fluid
---@param options? luar.FluidBodyOptions
---@return luar.FluidBody
function Body.new(fluid, options)
  local fields = check.fields("fluid:body", options, SCHEMA)
  local radius = fields.radius or (2 * fluid.spacing)
  local half = vec3(0, math.max((fields.height or 0) / 2 - radius, 0), 0)
  local solid = obstacle.upright(fields.position or vec3(), half, radius)
  solid.goal = solid.center
  return setmetatable({ fluid = fluid, solid = solid }, Body)
end

--- It travels there during the next step, and shoves the water on its way.
---@param position luar.Vector of its centre
function Body:move(position)
  check.self(self, Body, "body:move")
  self.solid.goal = check.value("body:move", "position", check.vector, position)
end

--- The share of its height that is in the trough, below the level.
---@return number
function Body:immersion()
  check.self(self, Body, "body:immersion")
  local center, min, max = self.solid.goal, self.fluid.min, self.fluid.max
  if center.x < min.x or center.x > max.x or center.z < min.z or center.z > max.z then return 0 end
  local half = self.solid.half.y + self.solid.radius
  return math.max(math.min(center.y + half, max.y) - math.max(center.y - half, min.y), 0) / (2 * half)
end

function Body:remove()
  check.self(self, Body, "body:remove")
  local bodies = self.fluid.bodies
  for i = #bodies, 1, -1 do
    if bodies[i] == self then table.remove(bodies, i) end
  end
end

return Body
