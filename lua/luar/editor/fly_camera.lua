--- The editor's camera, which flies along its view.
local stage = require "luar.level.stage"
local vec3 = require "luar.vec3"

local SPEED, HURRY = 8, 3 -- metres a second, and its factor with Shift
local DEGREES_A_SECOND, DEGREES_A_HEIGHT, STEEPEST = 90, 120, 89
local ABOVE_SPAWN, FIRST_PITCH = vec3(0, 2.5, 0), -15

---@class luar.editor.FlyCamera
---@field eye luar.Vec3
---@field yaw number degrees
---@field pitch number degrees
---@field private chords table<string, boolean> by scancode: last pressed with Ctrl, so it is not for flying
local FlyCamera = {}
FlyCamera.__index = FlyCamera

---@param level luar.Level
---@return luar.editor.FlyCamera
function FlyCamera.new(level)
  local eye, yaw = ABOVE_SPAWN + level.spawn, stage.first_yaw(level)
  return setmetatable({ eye = eye, yaw = yaw, pitch = FIRST_PITCH, chords = {} }, FlyCamera)
end

---@return luar.Camera
function FlyCamera:camera()
  return stage.camera(self.eye, self.yaw, self.pitch)
end

local function look(self, left, up)
  self.yaw, self.pitch = (self.yaw + left) % 360, math.max(-STEEPEST, math.min(self.pitch + up, STEEPEST))
end

--- In metres, ahead along the view, to the left, and straight up.
function FlyCamera:move(ahead, left, up)
  local yaw, pitch = math.rad(self.yaw), math.rad(self.pitch)
  local sin, cos, level = math.sin(yaw), math.cos(yaw), ahead * math.cos(pitch)
  self.eye = self.eye + vec3(sin * level + cos * left, ahead * math.sin(pitch) + up, cos * level - sin * left)
end

---@param event luar.AppEvent
function FlyCamera:drag(event)
  look(self, -event.du * DEGREES_A_HEIGHT, -event.dv * DEGREES_A_HEIGHT)
end

---@param event luar.AppEvent
function FlyCamera:keypressed(event)
  self.chords[event.scancode or event.key] = event.ctrl
end

--- Returns whether it moved.
---@param app luar.App
---@param dt number
---@return boolean
function FlyCamera:update(app, dt)
  local function held(key) return app:is_scancode_down(key) and not self.chords[key] and 1 or 0 end
  local ahead, left, up = held("w") - held("s"), held("a") - held("d"), held("space") - held("c")
  local turn, tilt = held("left") - held("right"), held("up") - held("down")
  local metres = SPEED * dt * (app:is_down("lshift", "rshift") and HURRY or 1)
  look(self, turn * DEGREES_A_SECOND * dt, tilt * DEGREES_A_SECOND * dt)
  self:move(ahead * metres, left * metres, up * metres)
  return ahead ~= 0 or left ~= 0 or up ~= 0 or turn ~= 0 or tilt ~= 0
end

return FlyCamera
