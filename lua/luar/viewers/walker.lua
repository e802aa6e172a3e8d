--- A body on a stage, controlled by an app's keys and mouse.
local Body = require "luar.level.body"
local axis = require("luar.app.axis").of_scancodes
local stages = require "luar.level.stage"
local vec3 = require "luar.vec3"

local TURN_RATE, TILT_RATE, DEGREES_A_HEIGHT, STEEPEST = 130, 90, 90, 88
local LONGEST_FALL = 4 -- seconds

---@class luar.level.Walker
---@field stage luar.level.Stage
---@field body luar.level.Body
---@field yaw number degrees to the left of +z
---@field pitch number degrees up
---@field private falling number seconds
local Walker = {
  HELP = {
    { "W A S D", "Move" },
    { "Arrows, drag", "Look" },
    { "Space", "Jump, or climb out of deep water" },
  },
}
Walker.__index = Walker

---@param stage luar.level.Stage
---@return luar.level.Walker
function Walker.new(stage)
  local body = Body.new(stage, stage.level.spawn)
  stage.body = body
  local yaw = stages.first_yaw(stage.level)
  return setmetatable({ stage = stage, body = body, yaw = yaw, pitch = 0, falling = 0 }, Walker)
end

function Walker:respawn()
  self.body:place(self.stage.level.spawn)
  self.yaw, self.pitch, self.falling = stages.first_yaw(self.stage.level), 0, 0
end

---@param left number degrees
---@param up number degrees
function Walker:turn(left, up)
  self.yaw, self.pitch = (self.yaw + left) % 360, math.max(math.min(self.pitch + up, STEEPEST), -STEEPEST)
end

--- One step, by the keys that are held. A body that has fallen off the world starts again.
---@param app luar.App
---@param dt number
function Walker:update(app, dt)
  self:turn(axis(app, "right", "left") * TURN_RATE * dt, axis(app, "down", "up") * TILT_RATE * dt)
  local sine, cosine = math.sin(math.rad(self.yaw)), math.cos(math.rad(self.yaw))
  local wish = vec3(sine, 0, cosine) * axis(app, "s", "w") + vec3(cosine, 0, -sine) * axis(app, "d", "a")
  self.body:step(dt, wish, app:is_down("space"))
  self.falling = self.body.velocity.y < -10 and self.falling + dt or 0
  if self.falling > LONGEST_FALL then self:respawn() end
end

---@param event luar.AppEvent
function Walker:mousemoved(event)
  self:turn(-event.du * DEGREES_A_HEIGHT, -event.dv * DEGREES_A_HEIGHT)
end

---@return luar.Camera
function Walker:camera()
  return stages.camera(self.body:eye(), self.yaw, self.pitch)
end

return Walker
