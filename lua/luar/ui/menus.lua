--- The menu bar, menus and submenus, context menus, and lists to choose from.
local arguments = require "luar.ui.arguments"
local button = require "luar.ui.button"
local check = require "luar.check"
local layout = require "luar.ui.layout"
local menu_item = require "luar.ui.menu_item"
local panels = require "luar.ui.panels"
local popup = require "luar.ui.popup"
local state = require "luar.ui.state"

local LEAST_WIDTH, CHOICE_WIDTH = 152, 120
local MENU = { disabled = check.boolean }

---@class luar.Ui
local Ui = {}

local Opener = state.class{ pops_up = true }

function Opener:press(ui)
  if self.open then popup.close(ui, self.layer.depth + 1) else popup.open(ui, self) end
end

--- Once one menu of a bar is open, pointing at another is enough.
function Opener:hover(ui)
  if self.layer.is_bar and #ui.popups > 0 then popup.open(ui, self) end
end

local Spot = state.class{ x = 0, y = 0, width = 0, height = 0, snug = true }

local function show_menu(ui, owner, least_width, contents)
  popup.show(ui, owner, { menu = true, least_width = least_width }, contents)
end

local function title_in_bar(ui, label, disabled)
  local metrics, colors, title = ui.metrics, ui.colors, state.child(ui.scope, label, Opener)
  local preferred_width = math.ceil(ui.font:measure(ui.in_cells, label)) + 2 * metrics.inset
  local x, y, width = layout.place(ui, metrics.row, preferred_width)
  if not disabled then layout.stop(ui, title, x, y, width, metrics.row) end
  local lit = title.open or ui.hot == title
  if lit then ui.drawing:box(x, y, width, metrics.row, colors.hover, metrics.radius) end
  ui.drawing:text(x, y, width, metrics.row, disabled and colors.faint or colors.text, label, 0.5)
  button.draw_focus(ui, title)
  return title
end

local function dropdown(ui, label, text, disabled)
  local metrics, colors, opener = ui.metrics, ui.colors, state.child(ui.scope, label, Opener)
  local preferred_width = math.max(ui.font:measure(ui.in_cells, text) + metrics.inset + metrics.icon,
    CHOICE_WIDTH)
  local x, y, width, visible = layout.labelled(ui, label, preferred_width)
  if not disabled then layout.stop(ui, opener, x, y, width, metrics.row) end
  if not visible then return opener end
  local face = opener.open and colors.hover or button.face(ui, opener)
  ui.drawing:box(x, y, width, metrics.row, face, metrics.radius)
  local ink = disabled and colors.faint or colors.text
  ui.drawing:text(x + metrics.inset, y, width - metrics.inset - metrics.icon, metrics.row, ink, text)
  ui.drawing:icon(x + width - metrics.icon, y, metrics.icon, metrics.row, colors.dim, "down")
  button.draw_focus(ui, opener)
  return opener
end

--- A title in the menu bar, a submenu in a menu, and elsewhere a button that drops a menu down.
---@param label string
---@param options? { disabled: boolean? }|function
---@param contents? fun(ui: luar.Ui)
function Ui:menu(label, options, contents)
  options, contents = arguments.contents("ui:menu", options, contents, MENU)
  label = arguments.text("ui:menu", label)
  local owner = self.layer.is_menu and menu_item.show(self, label, menu_item.Submenu, options)
    or self.layer.is_bar and title_in_bar(self, label, options.disabled)
    or dropdown(self, "", label, options.disabled)
  show_menu(self, owner, LEAST_WIDTH, contents)
end

--- Across the top of the screen. F10 opens it.
---@param contents fun(ui: luar.Ui)
function Ui:menu_bar(contents)
  check.value("ui:menu_bar", "the contents", check.callback, contents)
  panels.bar(self, "top", function(sheet)
    local x, y = self.metrics.menu_pad_x, (sheet.height - self.metrics.row) / 2
    sheet.is_bar = true
    local box = { x = x, y = y, top = y, width = sheet.width - 2 * x, gap = 0, preferred_width = 0,
      flows = true }
    layout.fill(self, box, sheet, contents)
  end)
end

--- Opens at a right click on the panel or window that it is in, or outside those, on the world.
---@param contents fun(ui: luar.Ui)
function Ui:context_menu(contents)
  check.value("ui:context_menu", "the contents", check.callback, contents)
  local spot = state.child(self.scope, Spot, Spot)
  spot.layer, self.layer.context_menu = self.layer, spot
  show_menu(self, spot, LEAST_WIDTH, contents)
end

--- One of a list, which drops down. In a menu it is a submenu.
---@generic T
---@param label string
---@param value T
---@param choices T[] shown as `tostring` gives them
---@return T value, boolean changed
function Ui:choice(label, value, choices)
  label = arguments.text("ui:choice", label)
  check.value("ui:choice", "the choices", check.table, choices)
  local in_menu, chosen = self.layer.is_menu, value
  local owner = in_menu and menu_item.show(self, label, menu_item.Submenu, {})
    or dropdown(self, label, tostring(value))
  show_menu(self, owner, in_menu and LEAST_WIDTH or owner.width, function()
    for _, choice in ipairs(choices) do
      if self:button(tostring(choice), { selected = choice == value }) then chosen = choice end
    end
  end)
  return chosen, chosen ~= value
end

return { methods = Ui }
