--- Where a camera has to stand to see a whole scene.
local core = require "luar.core"
local vec3 = require "luar.vec3"

local MARGIN = 1.15
local MAX_FACES = 64 -- measuring more, each of which may be a huge mesh, would take too long

local framing = {}

local function corners_of(min, max)
  local corners = {}
  for i = 0, 7 do corners[i + 1] = min + (max - min) * { i % 2, i // 2 % 2, i // 4 } end
  return core.spheres{ centers = corners, radius = math.max((max - min):length() * 1e-3, 1e-30) }
end

--- The finite shapes as one, if they are few.
local function few_shapes(world)
  local shapes, faces = {}, 0
  for slot = 1, world:count() do
    local shape = world:get(slot)
    faces = faces + (shape and core.face_count(shape) or 0)
    if faces > MAX_FACES then return nil end
    if shape then
      local min, max = shape:bounds()
      if (max - min):length() < math.huge then shapes[#shapes + 1] = shape end
    end
  end
  return shapes[1] and core.group(shapes)
end

--- A shape to frame: the scene's own where that is cheap, and else the corners of its finite bounds.
---@param world luar.World
---@param min? luar.Vec3
---@param max? luar.Vec3
---@return luar.Shape?
function framing.subject(world, min, max)
  if not (min and max) then return nil end
  local shapes = few_shapes(world)
  if shapes then
    -- A finite part of an endless group would be in the bounds but not among these shapes.
    local low, high = shapes:bounds()
    if (low - min):length() + (high - max):length() < 0.05 * (max - min):length() then return shapes end
  end
  return corners_of(min, max)
end

--- How far the shape reaches along each of three directions, as the least and the greatest dot products.
local function extents(shape, a, b, c)
  local rows = core.transform.frame{ x = { a.x, b.x, c.x }, y = { a.y, b.y, c.y }, z = { a.z, b.z, c.z } }
  return shape:transform(rows):bounds()
end

--- Moves two opposite planes of the frustum inwards until they touch the shape. Returns the eye's offset and
--- distance.
local function fit_axis(shape, side, other_side, back, slope, may_shift)
  local _, touch = extents(shape, back * slope + side, back * slope - side, other_side)
  if may_shift then return (touch.x - touch.y) / 2, (touch.x + touch.y) / (2 * slope) end
  return 0, math.max(touch.x, touch.y) / slope
end

---@class luar.View
---@field right luar.Vec3
---@field up luar.Vec3
---@field back luar.Vec3 unit, as the others are, and towards the eye
---@field slope number half the picture's height, at a distance of 1
---@field aspect number
---@field target? luar.Vec3 chosen to centre the subject when left out
---@field orthographic? boolean

---@param view luar.View
---@param subject? luar.Shape
---@return luar.Vec3 eye, luar.Vec3 target, number? height of an orthographic view
function framing.frame(view, subject)
  subject = subject or core.box{ size = 4 }
  local right, up, back, may_shift = view.right, view.up, view.back, not view.target
  local min, max = subject:bounds()
  local origin, size = view.target or (min + max) / 2, (max - min):length()
  subject = subject:translate(-origin)
  if view.orthographic then
    local low, high = extents(subject, right, up, back)
    local middle = may_shift and (low + high) / 2 or vec3()
    local above, below = high - middle, middle - low
    local half_height = math.max(above.y, below.y, math.max(above.x, below.x) / view.aspect)
    local target = origin + right * middle.x + up * middle.y
    return target + back * (math.abs(high.z) + size), target, 2 * MARGIN * half_height
  end
  local x, far_for_width = fit_axis(subject, right, up, back, view.slope * view.aspect / MARGIN, may_shift)
  local y, far_for_height = fit_axis(subject, up, right, back, view.slope / MARGIN, may_shift)
  local target = origin + right * x + up * y
  return target + back * math.max(far_for_width, far_for_height, 0.6 * size), target
end

return framing
