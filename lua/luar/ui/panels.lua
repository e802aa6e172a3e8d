--- Panels, which stay where they are put; windows, which can be moved; and the bars along the screen's edges.
local arguments = require "luar.ui.arguments"
local button = require "luar.ui.button"
local check = require "luar.check"
local focus = require "luar.ui.focus"
local layer = require "luar.ui.layer"
local layout = require "luar.ui.layout"
local state = require "luar.ui.state"
local tables = require "luar.tables"

local LEAST_WIDTH, CASCADE = 120, 32
local ANCHORS = {
  top_left = { 0, 0 }, top = { 0.5, 0 }, top_right = { 1, 0 },
  left = { 0, 0.5 }, center = { 0.5, 0.5 }, right = { 1, 0.5 },
  bottom_left = { 0, 1 }, bottom = { 0.5, 1 }, bottom_right = { 1, 1 },
}

---@class luar.ui.Placing
---@field anchor? string "top_left", "top", "top_right", "left", "center" and so on
---@field x? number with `y`, in place of an anchor
---@field y? number
---@field width? number by default it fits the contents
---@field height? number likewise; what does not fit scrolls
---@field title? string

local function schema(fields)
  fields.anchor = check.one_of(tables.sorted_keys(ANCHORS))
  fields.x, fields.y, fields.width, fields.height = check.number, check.number, check.positive, check.positive
  fields.title = check.string
  return fields
end

local PANEL = schema{ dock = check.one_of{ "left", "right", "top", "bottom" }, passive = check.boolean }
local WINDOW = schema{ closable = check.boolean, modal = check.boolean }

local panels = {}

---@class luar.Ui
local Ui = {}
panels.methods = Ui

local function anchored(sheet, ui)
  local free, anchor, metrics = ui.free, sheet.anchor, ui.metrics
  local spare_x = free.right - free.left - 2 * metrics.margin_x - sheet.width
  local spare_y = free.bottom - free.top - 2 * metrics.margin_y - sheet.height
  return free.left + metrics.margin_x + anchor[1] * spare_x, free.top + metrics.margin_y + anchor[2] * spare_y
end

--- A child's `at_x` and `at_y` are measured from its parent.
local function position(sheet, ui)
  local parent = sheet.movable and sheet.parent
  if sheet.at_x and parent then return parent.x + sheet.at_x, parent.y + sheet.at_y end
  if sheet.at_x then return sheet.at_x, sheet.at_y end
  if sheet.anchor then
    local x, y = anchored(sheet, ui)
    return x + (sheet.cascade or 0), y + (sheet.cascade or 0)
  end
  local gap = ui.metrics.margin_x
  local right = parent.x + parent.width + gap
  return right + sheet.width <= ui.width and right or parent.x - gap - sheet.width, parent.y
end

local TitleBar = state.class{}

function TitleBar:press(_, x, y) self.held_x, self.held_y = x, y end

function TitleBar:drag(_, x, y)
  local sheet = self.layer
  local parent = sheet.parent or { x = 0, y = 0 }
  sheet.at_x, sheet.at_y = sheet.x - parent.x + x - self.held_x, sheet.y - parent.y + y - self.held_y
end

local Closer = state.class{ activate = function(self) self.layer.closed = true end }

local function draw_header(ui, sheet, title)
  local metrics, colors = ui.metrics, ui.colors
  local height, room = metrics.header - 2 * metrics.rim, sheet.width - 2 * metrics.pad_x
  if sheet.movable then
    local bar = state.child(sheet, TitleBar, TitleBar)
    layout.region(ui, bar, 0, -metrics.rim, sheet.width, metrics.header + 1)
  end
  if sheet.closable then
    local closer, size = state.child(sheet, Closer, Closer), math.min(metrics.icon, height)
    local x, y = sheet.width - metrics.icon - metrics.gap_x, (height - size) / 2
    layout.region(ui, closer, x, y, metrics.icon, size)
    button.draw_icon(ui, closer, "close")
    room = x - metrics.pad_x
  end
  ui.drawing:text(metrics.pad_x, 0, room, height, colors.text, title, 0, true)
end

local function shape_of(ui, sheet, options, title)
  local metrics, free = ui.metrics, ui.free
  local title_width = title and ui.font:measure(ui.in_cells, title, true) + 2 * metrics.pad_x + metrics.icon
  return {
    width = options.width,
    least_width = math.max(LEAST_WIDTH, title_width or 0),
    most_width = math.max(ui.width - 2 * metrics.margin_x, metrics.row),
    height = options.height,
    most_height = free.bottom - free.top - 2 * metrics.margin_y,
    header = title and function() draw_header(ui, sheet, title) end,
  }
end

local function dock(ui, sheet, side, shape, contents)
  local free = ui.free
  shape.flat, shape.most_width, shape.most_height = true, free.right - free.left, free.bottom - free.top
  local upright = side == "left" or side == "right"
  if upright then shape.height = shape.most_height else shape.width = shape.most_width end
  layer.show(ui, sheet, layer.RANKS.panel, shape, contents)
  sheet.at_x = side == "right" and free.right - sheet.width or free.left
  sheet.at_y = side == "bottom" and free.bottom - sheet.height or free.top
  local inwards = (side == "left" or side == "top") and 1 or -1
  free[side] = free[side] + inwards * (upright and sheet.width or sheet.height)
end

---@class luar.ui.PanelOptions: luar.ui.Placing
---@field dock? "left"|"right"|"top"|"bottom" fills that side of the screen
---@field passive? boolean lets the pointer through to the world

---@param name string
---@param options? luar.ui.PanelOptions|function
---@param contents? fun(ui: luar.Ui)
function Ui:panel(name, options, contents)
  options, contents = arguments.contents("ui:panel", options, contents, PANEL)
  local sheet = state.child(self.scope, arguments.text("ui:panel", name), layer.Layer)
  sheet.position, sheet.passive = position, options.passive
  sheet.anchor = ANCHORS[options.anchor or "top_left"]
  sheet.at_x, sheet.at_y = options.x or options.y and 0, options.y or 0
  local shape = shape_of(self, sheet, options, options.title)
  if options.dock then return dock(self, sheet, options.dock, shape, contents) end
  layer.show(self, sheet, layer.RANKS.panel, shape, contents)
end

local function open_window(ui, sheet, options)
  sheet.position, sheet.movable = position, true
  sheet.at_x, sheet.at_y = options.x or options.y and 0, options.y or 0
  sheet.anchor = ANCHORS[options.anchor or (ui.layer == ui.ground or options.modal) and "center"]
  layer.raise(ui, sheet)
  if options.anchor or options.modal then return end
  for _, other in ipairs(ui.building) do
    if other.cascade and not other.at_x then sheet.cascade = other.cascade + CASCADE end
  end
  sheet.cascade = sheet.anchor and (sheet.cascade or 0)
end

---@class luar.ui.WindowOptions: luar.ui.Placing
---@field closable? boolean true by default
---@field modal? boolean takes all input while it shows

--- A window inside another's contents is its child: it stays over it, and moves and closes with it.
---@param name string the title too, unless the options have one
---@param options? luar.ui.WindowOptions|function
---@param contents? fun(ui: luar.Ui)
---@return boolean open false once the user has closed it
function Ui:window(name, options, contents)
  options, contents = arguments.contents("ui:window", options, contents, WINDOW)
  name = arguments.text("ui:window", name)
  local sheet = state.child(self.scope, name, layer.Layer)
  local new = not sheet.movable
  if new then open_window(self, sheet, options) end
  sheet.modal, sheet.closable = options.modal, options.closable ~= false
  sheet.hidden = state.take(sheet, "closed") -- its contents still run, to report what was last done to them
  local shape = shape_of(self, sheet, options, options.title or name)
  layer.show(self, sheet, options.modal and layer.RANKS.modal or layer.RANKS.window, shape, contents)
  if new and options.modal then focus.enter(self, sheet) end
  return not sheet.hidden
end

--- A strip one row high, across the top or the bottom. Panels keep clear of it, even those that come first.
---@param ui luar.Ui
---@param side "top"|"bottom"
---@param fill fun(sheet: luar.ui.State)
function panels.bar(ui, side, fill)
  local sheet, height = state.child(ui.root, panels.bar, layer.Layer), ui.metrics.bar
  ui.bars[side] = ui.bars[side] + height
  ui.free.top = math.max(ui.free.top, ui.bars.top)
  ui.free.bottom = math.min(ui.free.bottom, ui.height - ui.bars.bottom)
  sheet.position, sheet.width, sheet.height = position, ui.width, height
  sheet.at_x, sheet.at_y = 0, side == "top" and ui.bars.top - height or ui.height - ui.bars.bottom
  sheet.raised = math.huge
  layer.add(ui, sheet, layer.RANKS.panel, function()
    sheet.back:box(0, 0, ui.width, height, ui.metrics.hairlines and ui.colors.surface or ui.colors.raised)
    if ui.metrics.hairlines then sheet.back:outline(-1, -1, ui.width + 2, height + 2, ui.colors.rule) end
    fill(sheet)
  end)
end

--- A line along the bottom of the screen. The text at the left gives way when there is no room for all.
---@param left? string
---@param right? string
---@param alert? string stands out, before the text at the right
function Ui:status(left, right, alert)
  panels.bar(self, "bottom", function(sheet)
    local x, edge = self.metrics.inset, self.width - self.metrics.inset
    local function write(text, color, align, bold)
      text = arguments.text("ui:status", text)
      self.drawing:text(x, 0, edge - x, sheet.height, color, text, align, bold)
      edge = edge - self.font:measure(self.in_cells, text, bold) - 2 * self.metrics.inset
    end
    if right then write(right, self.colors.dim, 1) end
    if alert then write(alert, self.colors.warning, 1, true) end
    if left then write(left, self.colors.text, 0) end
  end)
end

return panels
