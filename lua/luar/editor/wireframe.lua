--- Draws lines of the world over its picture, which then need not be traced again when they move.
local boxes = require "luar.editor.boxes"
local vec3 = require "luar.vec3"

local NEAREST = 0.005 -- of the distance to the picture's plane
local TILT = 1e-3 -- cells would draw a level line with glyphs

---@class luar.editor.Wireframe
---@field eye luar.Vec3
---@field private ui luar.Ui
---@field private rows luar.Vec3[] give a point's place across and down, each times its depth, and that depth
local Wireframe = {}
Wireframe.__index = Wireframe

---@param ui luar.Ui
---@param viewport luar.Viewport
---@return luar.editor.Wireframe
function Wireframe.new(ui, viewport)
  local across, down, corner = viewport.across, viewport.down, viewport.corner - viewport.eye
  local volume = across:cross(down):dot(corner)
  local rows = { down:cross(corner) / volume, corner:cross(across) / volume, across:cross(down) / volume }
  return setmetatable({ ui = ui, eye = viewport.eye, rows = rows }, Wireframe)
end

local function project(self, point)
  local offset, rows = point - self.eye, self.rows
  return offset:dot(rows[1]), offset:dot(rows[2]), offset:dot(rows[3])
end

--- Where a point is on the screen, in points, if it is in view.
---@param point luar.Vec3
---@return number? x, number y
function Wireframe:place(point)
  local u, v, depth = project(self, point)
  if depth < NEAREST or u < 0 or u > depth or v < 0 or v > depth then return nil, 0 end
  return u / depth * self.ui.width, v / depth * self.ui.height
end

--- Clips a line's parameter range to where a linear function, `a` at its start and `b` at its end, is
--- positive.
local function clip(first, last, a, b)
  if a < 0 and b < 0 then return 1, 0 end
  if a < 0 then return math.max(first, a / (a - b)), last end
  return first, b < 0 and math.min(last, a / (a - b)) or last
end

---@param from luar.Vec3
---@param to luar.Vec3
---@param ink table options of `ui:line`
function Wireframe:line(from, to, ink)
  local u0, v0, w0 = project(self, from)
  local u1, v1, w1 = project(self, to)
  local first, last = clip(0, 1, w0 - NEAREST, w1 - NEAREST)
  first, last = clip(first, last, u0, u1)
  first, last = clip(first, last, v0, v1)
  first, last = clip(first, last, w0 - u0, w1 - u1)
  first, last = clip(first, last, w0 - v0, w1 - v1)
  if first >= last then return end
  local function at(share)
    local depth = w0 + (w1 - w0) * share
    return (u0 + (u1 - u0) * share) / depth * self.ui.width, (v0 + (v1 - v0) * share) / depth * self.ui.height
  end
  local x0, y0 = at(first)
  local x1, y1 = at(last)
  self.ui:line(x0, y0, x1, y1 + TILT, ink)
end

--- Edges on the far side are fainter.
---@param box { position: number[], half: number[], yaw: number? }
---@param color luar.Color
function Wireframe:box(box, color)
  local near, far = { color = color, width = 1.5 }, { color = color, opacity = 0.3 }
  local corners, eye = boxes.corners(box), boxes.turned(self.eye - vec3(box.position), -(box.yaw or 0))
  local offsets = { eye:unpack() }
  local function faces_eye(corner, axis)
    return offsets[axis] * (corner & 1 << axis - 1 == 0 and -1 or 1) > box.half[axis]
  end
  for corner = 0, 7 do
    for axis = 1, 3 do
      local other = corner | 1 << axis - 1
      local is_near = faces_eye(corner, axis % 3 + 1) or faces_eye(corner, (axis + 1) % 3 + 1)
      if other ~= corner then self:line(corners[corner + 1], corners[other + 1], is_near and near or far) end
    end
  end
end

---@param point luar.Vec3
---@param color luar.Color
---@param radius number in points
---@param outline? number
function Wireframe:dot(point, color, radius, outline)
  local x, y = self:place(point)
  if not x then return end
  local ink = { color = color, radius = radius, outline = not self.ui.in_cells and outline or nil }
  self.ui:rect(x - radius, y - radius, 2 * radius, 2 * radius, ink)
end

return Wireframe
