--- The camera, which circles the middle of the board.
local luar = require "luar"

local clamp = luar.pattern.clamp

---@class luar.tictactoe.View
---@field turn number degrees round the board
---@field tilt number degrees from straight down
---@field distance number
---@field private most_tilt number
---@field private home { turn: number, tilt: number, distance: number }
---@field private homing? boolean
local View = {}
View.__index = View

local USUAL_TILT, LEAST_TILT, MAX_TILT = 44, 0.1, 85
local FOV, NARROWEST = 40, 1.3 -- a picture of a smaller aspect than this keeps its width
local HOMING_RATE = 9

---@param settings luar.tictactoe.Settings
---@return luar.tictactoe.View
function View.new(settings)
  local most_tilt = clamp(-settings.Game.MinPhi, LEAST_TILT, MAX_TILT)
  local home = { turn = 0, tilt = math.min(USUAL_TILT, most_tilt), distance = settings.Game.ViewDistance }
  return setmetatable({ turn = home.turn, tilt = home.tilt, distance = home.distance, home = home,
                        most_tilt = most_tilt }, View)
end

--- Orbits so that the near side of the board moves right and down. Angles are in degrees.
---@param rightwards number
---@param downwards number
function View:drag(rightwards, downwards)
  if rightwards == 0 and downwards == 0 then return end
  self.turn = (self.turn - rightwards + 180) % 360 - 180
  self.tilt, self.homing = clamp(self.tilt - downwards, LEAST_TILT, self.most_tilt), false
end

---@param factor number by which things grow
function View:zoom(factor)
  self.distance = clamp(self.distance / factor, self.home.distance / 2, 2 * self.home.distance)
  self.homing = false
end

--- Glides back to where it began.
function View:recenter()
  self.homing = true
end

---@param dt number
function View:step(dt)
  for name, home in pairs(self.homing and self.home or {}) do
    self[name] = home + (self[name] - home) * math.exp(-HOMING_RATE * dt)
  end
end

--- It looks a little short of the middle, since the near row seems the largest.
---@param aspect number
---@return luar.Camera
function View:camera(aspect)
  local turn, tilt = math.rad(self.turn), math.rad(self.tilt)
  local back = luar.vec3(math.sin(turn), 0, math.cos(turn)) * math.sin(tilt)
  local target = back * 0.6
  local half_height = math.tan(math.rad(FOV / 2)) * math.max(NARROWEST / aspect, 1)
  return luar.camera{ eye = target + (back + { 0, math.cos(tilt), 0 }) * self.distance, target = target,
                      fov = math.deg(2 * math.atan(half_height)) }
end

--- Where a place on the water is heard, from -1 at the left to 1 at the right.
---@param x number
---@param z number
---@return number
function View:pan(x, z)
  local turn = math.rad(self.turn)
  return clamp((x * math.cos(turn) - z * math.sin(turn)) / self.distance, -1, 1)
end

return View
