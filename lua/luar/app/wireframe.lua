--- Draws lines of the world over its picture, which then need not be traced again when they move.
local camera = require "luar.camera"
local transform = require("luar.core").transform
local vec3 = require "luar.vec3"

local NEAREST = 0.005 -- of the distance to the picture's plane
local BEHIND_TEXT = { color = 0.01, opacity = 0.7, radius = 4 }
local TILT = 1e-3 -- cells would draw a level line with glyphs

---@class luar.Wireframe
---@field eye luar.Vec3
---@field private ui luar.Ui
---@field private project luar.Projection
local Wireframe = { TILT = TILT }
Wireframe.__index = Wireframe

---@param ui luar.Ui
---@param viewport luar.Viewport
---@return luar.Wireframe
function Wireframe.new(ui, viewport)
  return setmetatable({ ui = ui, eye = viewport.eye, project = camera.projection(viewport) }, Wireframe)
end

--- Where a point is on the screen, in points, if it is in view.
---@param point luar.Vec3
---@return number? x, number y
function Wireframe:place(point)
  local u, v, depth = self.project(point)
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
  local u0, v0, w0 = self.project(from)
  local u1, v1, w1 = self.project(to)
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

--- Edges on the far side are drawn with their own ink.
---@param center luar.Vec3
---@param half luar.Vec3 of its size
---@param near table options of `ui:line`
---@param far table
---@param turn? luar.Transform a rotation of it
function Wireframe:box(center, half, near, far, turn)
  turn = turn or transform.identity()
  local offsets, halves = { (turn:inverse() * (self.eye - center)):unpack() }, { half:unpack() }
  local function sign(corner, axis) return corner & 1 << axis - 1 == 0 and -1 or 1 end
  local function faces_eye(corner, axis) return offsets[axis] * sign(corner, axis) > halves[axis] end
  local corners = {}
  for i = 0, 7 do corners[i] = center + turn * (half * vec3(sign(i, 1), sign(i, 2), sign(i, 3))) end
  for corner = 0, 7 do
    for axis = 1, 3 do
      local other = corner | 1 << axis - 1
      local is_near = faces_eye(corner, axis % 3 + 1) or faces_eye(corner, (axis + 1) % 3 + 1)
      if other ~= corner then self:line(corners[corner], corners[other], is_near and near or far) end
    end
  end
end

--- Text that is centred on a place on the screen, and can be read against any picture.
---@param x number
---@param y number
---@param text string
---@param color luar.Color
function Wireframe:label(x, y, text, color)
  local ui = self.ui
  local width, top = ui:text_width(text) + 12, y - ui.line_height / 2
  ui:rect(x - width / 2, top, width, ui.line_height, BEHIND_TEXT)
  ui:print(text, x, top, { color = color, align = "center" })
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
