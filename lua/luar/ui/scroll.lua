--- Views: rectangles that show part of their contents, with a scrollbar for the rest.
local check = require "luar.check"
local layout = require "luar.ui.layout"
local state = require "luar.ui.state"

local max, min = math.max, math.min
local ROWS_A_NOTCH, SHORTEST_THUMB = 3, 16

local scroll = {}

---@class luar.Ui
local Ui = {}
scroll.methods = Ui

--- `left`, `top`, `right` and `bottom` bound what shows. `offset` runs from 0 to `range`.
local View = state.class{ offset = 0, range = 0 }

local function move(view, offset)
  offset = layout.clamp(offset, 0, view.range)
  local moved = offset ~= view.offset
  view.offset = offset
  return moved
end

function View:key(ui, key)
  local row = ui.metrics.row
  local page = max(self.height - row, row)
  local moves = { up = -row, down = row, pageup = -page, pagedown = page, home = -1e9, ["end"] = 1e9 }
  if moves[key] then move(self, self.offset + moves[key]) end
  return moves[key] ~= nil
end

--- Scrolls the innermost view that has anything to scroll.
---@param ui luar.Ui
---@param view luar.ui.State?
---@param notches number
function scroll.wheel(ui, view, notches)
  while view and view.range == 0 do view = view.view end
  if view then move(view, view.offset - notches * ROWS_A_NOTCH * ui.metrics.row) end
end

--- Scrolls until a widget is in view.
---@param target luar.ui.State
function scroll.reveal(target)
  local view, y = target.view, target.y
  while view and view.shown do
    local above = y + view.shown - view.y -- from the top of the contents
    move(view, layout.clamp(view.offset, above + target.height + view.pad - view.height, above - view.pad))
    view, y = view.view, view.y + above - view.offset
  end
end

local Thumb = state.class{ any_button = true }

--- A press on the track brings the thumb's middle there.
function Thumb:press(ui, x, y)
  local on_thumb = y >= self.start and y < self.start + self.length
  self.held_at = on_thumb and y - self.start or self.length / 2
  if not on_thumb then self:drag(ui, x, y) end
end

function Thumb:drag(_, _, y)
  move(self.scrolled, (y - self.held_at - self.y) / max(self.height - self.length, 1) * self.scrolled.range)
end

local function scrollbar(ui, view, gutter)
  local metrics, thumb = ui.metrics, state.child(view, Thumb, Thumb)
  local x, y, height = view.x + view.width - gutter, view.y + view.pad, view.height - 2 * view.pad
  layout.region(ui, thumb, x, y, gutter, height)
  thumb.scrolled, thumb.view = view, view
  thumb.length = min(max(height * view.height / (view.height + view.range), SHORTEST_THUMB), height)
  thumb.start = y + (height - thumb.length) * min(view.shown / view.range, 1)
  local width, colors = metrics.scrollbar, ui.colors
  x = x + layout.snap((gutter - width) / 2, metrics.grid_x)
  ui.drawing:box(x, y, width, height, colors.control, width)
  local color = ui.focus == view and colors.accent or ui.hot == thumb and colors.dim or colors.faint
  ui.drawing:box(x, thumb.start, width, thumb.length, color, width)
end

--- Draws only inside a view from now on.
---@param ui luar.Ui
---@param view luar.ui.State
function scroll.clip(ui, view)
  ui.view = view
  ui.drawing:clip(view.left, view.top, view.right - view.left, view.bottom - view.top)
end

---@class luar.ui.Viewport
---@field x number
---@field y number
---@field width number
---@field least_height number
---@field most_height number
---@field pad_x number the scrollbar lies in this
---@field pad_y number
---@field gap number

--- Shows contents in a view as tall as they are, within limits.
---@param ui luar.Ui
---@param owner luar.ui.State
---@param port luar.ui.Viewport
---@param contents function
---@return number height, number wish
function scroll.show(ui, owner, port, contents)
  local view, outer = state.child(owner, View, View), ui.view
  local x, y, width, stops = port.x, port.y, port.width, ui.layer.stops
  local stops_before = #stops
  layout.region(ui, view, x, y, width, port.most_height)
  view.left, view.top = max(x, outer.left), max(y, outer.top)
  view.right, view.bottom = min(x + width, outer.right), min(y + port.most_height, outer.bottom)
  view.shown, view.pad = layout.snap(view.offset, ui.metrics.grid_y), port.pad_y
  view.wheels = view

  scroll.clip(ui, view)
  local top = y + port.pad_y - view.shown
  local box = { x = x + port.pad_x, y = top, width = width - 2 * port.pad_x, gap = port.gap,
    preferred_width = 0 }
  local needed = layout.fill(ui, box, view, contents) + 2 * port.pad_y
  view.height = layout.clamp(needed, port.least_height, port.most_height)
  view.range = max(needed - view.height, 0)
  if move(view, view.offset) then ui.stale = true end
  scroll.clip(ui, outer)
  if view.range > 0 then
    scrollbar(ui, view, port.pad_x)
    if #stops == stops_before then stops[#stops + 1] = view end -- so that keys can scroll plain text
  end
  return view.height, box.preferred_width + 2 * port.pad_x
end

--- A sunken area of a fixed height, in which widgets scroll.
---@param name string
---@param height number
---@param contents fun(ui: luar.Ui)
function Ui:scroll(name, height, contents)
  local metrics = self.metrics
  check.value("ui:scroll", "the name", check.string, name)
  check.value("ui:scroll", "the contents", check.callback, contents)
  height = check.value("ui:scroll", "the height", check.positive, height)
  height = max(layout.snap(height, metrics.grid_y), metrics.row)
  local x, y, width = layout.next(self)
  self.drawing:box(x, y, width, height, self.colors.well, metrics.radius)
  local _, preferred_width = scroll.show(self, state.child(self.scope, name, state.Plain), {
    x = x, y = y, width = width, least_height = height, most_height = height,
    pad_x = metrics.pad_x, pad_y = metrics.gap_y, gap = metrics.gap_y,
  }, contents)
  layout.place(self, height, preferred_width)
end

return scroll
