--- Buttons, checkboxes and sections that fold.
local arguments = require "luar.ui.arguments"
local check = require "luar.check"
local layout = require "luar.ui.layout"
local menu_item = require "luar.ui.menu_item"
local state = require "luar.ui.state"

local BUTTON = {
  primary = check.boolean, selected = check.boolean, disabled = check.boolean, shortcut = check.string,
}
local SECTION = { open = check.boolean }

local button = {}

---@class luar.Ui
local Ui = {}
button.methods = Ui

local Button = state.class{ clicks = 0 }

function Button:activate() self.clicks = self.clicks + 1 end

--- The colour of a control, by what the pointer or the keyboard is doing to it.
---@param ui luar.Ui
---@param target luar.ui.State
---@param filled? boolean
---@return integer
function button.face(ui, target, filled)
  local colors = ui.colors
  if ui.hot == target and ui.grab == target then return filled and colors.fill_pressed or colors.pressed end
  local lit = ui.hot == target or ui.focus == target and ui.focus_shows
  if lit then return filled and colors.fill_hover or colors.hover end
  return filled and colors.fill or colors.control
end

--- Marks the widget that has the keyboard: with a ring, or where there is no room for one, an arrow.
---@param ui luar.Ui
---@param target luar.ui.State
function button.draw_focus(ui, target)
  if ui.focus ~= target or not ui.focus_shows then return end
  local x, y, width, height = target.x, target.y, target.width, target.height
  if ui.metrics.hairlines then
    ui.drawing:outline(x - 2, y - 2, width + 4, height + 4, ui.colors.accent, ui.metrics.radius + 2)
  else
    ui.drawing:icon(x - ui.metrics.grid_x, y, ui.metrics.grid_x, height, ui.colors.accent, "right")
  end
end

--- An icon that has a background only under the pointer.
---@param ui luar.Ui
---@param target luar.ui.State
---@param icon string
---@param disabled? boolean
function button.draw_icon(ui, target, icon, disabled)
  local x, y, width, height, colors = target.x, target.y, target.width, target.height, ui.colors
  local hot = ui.hot == target and not disabled
  if hot then ui.drawing:box(x, y, width, height, button.face(ui, target), ui.metrics.radius) end
  ui.drawing:icon(x, y, width, height, disabled and colors.rule or hot and colors.bright or colors.dim, icon)
end

--- Reports one click a frame, so that none is lost when several come at once.
local function take_click(ui, target)
  if target.clicks == 0 then return false end
  target.clicks, ui.acted = target.clicks - 1, true
  return true
end

local function toggles(target) return state.take(target, "clicks") % 2 == 1 end

---@class luar.ui.ButtonOptions
---@field primary? boolean stands out, and is what Enter presses in a modal window
---@field selected? boolean the chosen one of several
---@field disabled? boolean
---@field shortcut? string shown beside the label; the app handles the key

--- In a menu, this is an item, and choosing it closes the menu.
---@param label string
---@param options? luar.ui.ButtonOptions
---@return boolean clicked
function Ui:button(label, options)
  label, options = arguments.text("ui:button", label), arguments.options("ui:button", options, BUTTON)
  if self.layer.is_menu then
    local item = menu_item.show(self, label, menu_item.Command, options, options.selected and "marker")
    return take_click(self, item) and not options.disabled
  end
  local metrics, colors, drawing = self.metrics, self.colors, self.drawing
  local target = state.child(self.scope, label, Button)
  local hint = options.shortcut and self.font:measure(self.in_cells, options.shortcut) + metrics.gap_x or 0
  local preferred_width = self.font:measure(self.in_cells, label) + hint + 2 * metrics.pad_x
  local x, y, width, visible = layout.place(self, metrics.row, preferred_width)
  target.preferred = options.primary
  if not options.disabled then layout.stop(self, target, x, y, width, metrics.row) end
  if visible then
    local filled = not options.disabled and (options.primary or options.selected)
    local ink = options.disabled and colors.faint or filled and colors.bright or colors.text
    local face = options.disabled and colors.raised or button.face(self, target, filled)
    drawing:box(x, y, width, metrics.row, face, metrics.radius)
    local inset = (hint > 0 or preferred_width <= width) and metrics.inset or 0
    drawing:text(x + inset, y, width - 2 * inset - hint, metrics.row, ink, label, hint > 0 and 0 or 0.5)
    drawing:text(x, y, width - inset, metrics.row, filled and ink or colors.dim, options.shortcut or "", 1)
    button.draw_focus(self, target)
  end
  return take_click(self, target) and not options.disabled
end

---@param label string
---@param checked boolean?
---@return boolean checked, boolean changed
function Ui:checkbox(label, checked)
  label = arguments.text("ui:checkbox", label)
  checked = check.value("ui:checkbox", "the value", check.boolean, checked or false)
  if self.layer.is_menu then
    local changed = toggles(menu_item.show(self, label, menu_item.Toggle, {}, checked and "check"))
    return checked ~= changed, changed
  end
  local metrics, colors, target = self.metrics, self.colors, state.child(self.scope, label, Button)
  local changed = toggles(target)
  checked = checked ~= changed
  local indent = metrics.check + metrics.inset
  local preferred_width = indent + self.font:measure(self.in_cells, label)
  local x, y, width, visible = layout.place(self, metrics.row, preferred_width)
  layout.stop(self, target, x, y, width, metrics.row)
  if visible then
    local size = math.min(metrics.check, metrics.row)
    local top = y + (metrics.row - size) / 2
    self.drawing:box(x, top, metrics.check, size, button.face(self, target, checked), metrics.radius - 1)
    self.drawing:icon(x, top, metrics.check, size, colors.bright, checked and "check" or "blank")
    self.drawing:text(x + indent, y, width - indent, metrics.row, colors.text, label)
    button.draw_focus(self, target)
  end
  return checked, changed
end

--- A heading that hides and shows the widgets under it.
---@param title string
---@param options? { open: boolean? }|function whether it starts open, as it does by default
---@param contents? fun(ui: luar.Ui)
function Ui:section(title, options, contents)
  options, contents = arguments.contents("ui:section", options, contents, SECTION)
  title = arguments.text("ui:section", title)
  local metrics, colors, target = self.metrics, self.colors, state.child(self.scope, title, Button)
  if target.unfolded == nil then target.unfolded = options.open ~= false end
  local was_unfolded = target.unfolded
  target.unfolded = was_unfolded ~= toggles(target)
  local preferred_width = self.font:measure(self.in_cells, title, true) + metrics.icon
  local x, y, width = layout.place(self, metrics.row, preferred_width)
  layout.stop(self, target, x, y, width, metrics.row)
  local ink, icon = self.hot == target and colors.bright or colors.dim, target.unfolded and "down" or "right"
  self.drawing:text(x, y, width - metrics.icon, metrics.row, colors.text, title, 0, true)
  self.drawing:icon(x + width - metrics.icon, y, metrics.icon, metrics.row, ink, icon)
  button.draw_focus(self, target)
  if was_unfolded or target.unfolded then self:group(target, contents) end
end

return button
