--- An immediate-mode interface, for pixels and for terminal cells alike. See docs/ui.md.
local check = require "luar.check"
local core = require "luar.core"
local focus = require "luar.ui.focus"
local input = require "luar.ui.input"
local layer = require "luar.ui.layer"
local popup = require "luar.ui.popup"
local state = require "luar.ui.state"
local theme = require "luar.ui.theme"

local PARTS = {
  "button", "draw", "field", "input", "layout", "menus", "numbers", "panels", "scroll", "swatch", "text",
}

--- Lengths are in points: pixels, but for the scale of a HiDPI screen. A cell counts as 8 by 16.
---@class luar.Ui
---@field width number
---@field height number
---@field line_height number
---@field free { left: number, top: number, right: number, bottom: number } what bars and docks leave
---@field metrics luar.ui.Metrics
---@field font luar.Font
---@field drawing luar.Drawing that of the layer being built
---@field layers luar.ui.State[] as last drawn, from back to front
---@field popups luar.ui.State[] the owners of those that are open
---@field hot? luar.ui.State under the pointer
---@field grab? luar.ui.State held by the pointer
---@field focus? luar.ui.State has the keyboard
---@field editor? luar.ui.Editor
---@field stale boolean what was last drawn is out of date
---@field acted boolean input may have changed values that widgets drawn earlier have yet to show
---@field [string] any
local Ui = { __name = "luar.ui" }
Ui.__index = Ui

for _, part in ipairs(PARTS) do
  for name, method in pairs(require("luar.ui." .. part).methods) do Ui[name] = method end
end

local canvas_kind = check.that(function(value)
  return getmetatable(value) == "luar.frame" or getmetatable(value) == "luar.cells"
end, "a frame or a grid of cells")

--- Starts a frame, or starts it again after an error.
---@param canvas luar.Canvas
---@param scale? number pixels to a point
function Ui:begin(canvas, scale)
  local width, height = check.value("ui:begin", "the canvas", canvas_kind, canvas):size()
  self.in_cells = getmetatable(canvas) == "luar.cells"
  self.metrics = self.in_cells and theme.cells or theme.pixels
  self.scale = self.in_cells and 1 or check.value("ui:begin", "the scale", check.positive, scale or 1)
  self.width = width * self.metrics.grid_x / self.scale
  self.height = height * self.metrics.grid_y / self.scale
  self.line_height = self.metrics.line

  local bars = self.last_bars
  self.free = { left = 0, top = bars.top, right = self.width, bottom = self.height - bars.bottom }
  self.bars, self.building, self.box, self.scope = { top = 0, bottom = 0 }, {}, nil, self.root
  self.stale, self.acted, self.had_acted = false, false, self.acted
  state.restart(self.root)
  layer.start(self, self.ground)
end

local function release_removed_widgets(ui)
  for depth, owner in ipairs(ui.popups) do
    if owner.gone then popup.close(ui, depth) end
  end
  if ui.editor and ui.editor.target.gone then ui.editor = nil end
  if ui.focus and ui.focus.gone then ui.focus = nil end
  if ui.grab and ui.grab.gone then ui.grab = nil end
end

--- Ends a frame.
function Ui:finish()
  state.sweep(self.root)
  release_removed_widgets(self)
  self.layers = layer.arrange(self)
  focus.catch_up(self)
  input.update_hot(self)
  local bars, before = self.bars, self.last_bars
  local bars_changed = bars.top ~= before.top or bars.bottom ~= before.bottom
  self.stale = self.stale or self.acted or self.had_acted or bars_changed
  self.last_bars = bars
end

--- Paints the last frame over whatever the canvas holds.
---@param canvas luar.Canvas
function Ui:paint(canvas)
  check.value("ui:paint", "the canvas", canvas_kind, canvas)
  self.ground.front:paint(canvas, self.font, 0, 0, self.scale)
  for _, sheet in ipairs(self.layers) do
    -- On whole pixels, so that a window looks the same wherever it is dragged.
    local x, y = sheet.x * self.scale // 1 / self.scale, sheet.y * self.scale // 1 / self.scale
    sheet.back:paint(canvas, self.font, x, y, self.scale)
    sheet.front:paint(canvas, self.font, x, y, self.scale)
  end
end

--- Whether another frame would look different, even if the app changed nothing.
---@return boolean
function Ui:needs_frame() return self.stale end

--- Whether the pointer is holding a widget. An app can make one step to undo of all that changes meanwhile.
---@return boolean
function Ui:is_held() return self.grab ~= nil end

--- The middle of a pixel or cell, in points.
---@return number x, number y
function Ui:points(x, y)
  local metrics = self.metrics
  return (x // 1 + 0.5) * metrics.grid_x / self.scale, (y // 1 + 0.5) * metrics.grid_y / self.scale
end

local ui = { frame = core.frame, cells = core.cells }

---@return luar.Ui
function ui.new()
  local self = setmetatable({
    font = core.font(), clock = core.clock, colors = theme.colors,
    root = state.new(state.Plain), ground = state.new(layer.Layer), last_bars = { top = 0, bottom = 0 },
    layers = {}, popups = {}, buttons = {}, keys = {}, raises = 0, acted = false,
  }, Ui)
  self.root.children, self.ground.rank = {}, 0
  self:begin(core.frame(1, 1))
  return self
end

return ui
