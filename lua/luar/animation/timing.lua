--- How long an animation is, and when its frames and steps fall. Frames count from 1.
local check = require "luar.check"

local DEFAULT_FPS, STEPS_A_SECOND = 30, 60

---@class luar.Animation
---@field length? number seconds
---@field fps? number frames a second
---@field loop? boolean true: the end is the same as the start; false: a GIF plays only once
---@field steps? integer calls of `update` from one frame to the next

---@class luar.Timing
---@field count? integer of frames, if there is a length
---@field fps number
---@field steps integer in a frame
---@field rate number steps in a second of the scene's time
---@field loop? boolean

local timing = { MOST_FRAMES = 10000000 }

timing.schema = {
  length = check.that(function(n) return check.positive(n) and n <= 10000 end, "above 0 and at most 10000 s"),
  fps = check.range(0.01, 1000),
  loop = check.boolean,
  steps = check.integer(1, 10000),
}

---@return luar.Animation?, string expected
function timing.read(value)
  local fields = type(value) == "table" and check.fields("animation", value, timing.schema) or nil
  return fields, "a table, such as { length = 4, fps = 30 }"
end

--- Every frame falls on a step. A loop is stretched to a whole number of frames, so that it has no seam.
---@param animation? luar.Animation
---@return luar.Timing
function timing.of(animation)
  animation = animation and check.value("scene", "animation", timing.read, animation) or {}
  local fps, length = animation.fps or DEFAULT_FPS, animation.length
  local count = length and math.max(math.floor(length * fps + 0.5), 1)
  local steps = animation.steps or math.max(math.ceil(STEPS_A_SECOND / fps - 0.01), 1) -- 29.97 takes 2
  local frames_a_second = animation.loop and count and count / length or fps
  return { count = count, fps = fps, steps = steps, rate = steps * frames_a_second, loop = animation.loop }
end

---@param frame integer
---@param count? integer
function timing.check_frame(frame, count)
  if count and frame > count then check.raise("there is no frame %d: the last is %d", frame, count) end
end

return timing
