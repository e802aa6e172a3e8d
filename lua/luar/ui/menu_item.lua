--- The rows of a menu.
local layout = require "luar.ui.layout"
local popup = require "luar.ui.popup"
local state = require "luar.ui.state"

local menu_item = {}

--- Whether the pointer is on its way to the open submenu, and only passing over other items.
local function heads_for_submenu(ui, sheet)
  local owner = ui.popups[sheet.depth + 1]
  local submenu = owner and owner.popup
  if not submenu or not ui.last_x then return false end
  local edge = submenu.x > sheet.x and submenu.x or submenu.x + submenu.width
  local steps = (edge - ui.last_x) / (ui.pointer_x - ui.last_x)
  local y = ui.last_y + steps * (ui.pointer_y - ui.last_y)
  return steps > 0 and y >= submenu.y and y <= submenu.y + submenu.height
end

local function select(item, ui)
  if ui.focus == item and item.open == item.pops_up then return end
  if item.pops_up then popup.open(ui, item) else popup.close(ui, item.layer.depth + 1) end
  ui.focus, ui.stale = item, true
end

local function hover(item, ui)
  if not heads_for_submenu(ui, item.layer) then select(item, ui) end
end

local function count(item) item.clicks = item.clicks + 1 end

menu_item.Submenu = state.class{ hover = hover, press = select, pops_up = true }
menu_item.Toggle = state.class{ hover = hover, press = select, activate = count, clicks = 0 }
menu_item.Command = state.class{ hover = hover, press = select, clicks = 0 }

function menu_item.Command:activate(ui)
  count(self)
  popup.close(ui, 1)
end

---@param ui luar.Ui
---@param label string
---@param class table
---@param options luar.ui.ButtonOptions
---@param icon? string|false before the label
---@return luar.ui.State
function menu_item.show(ui, label, class, options, icon)
  local metrics, colors, drawing = ui.metrics, ui.colors, ui.drawing
  local item, indent, row = state.child(ui.scope, label, class), metrics.icon, metrics.row
  local hint = options.shortcut and ui.font:measure(ui.in_cells, options.shortcut) + metrics.inset or 0
  local preferred_width = ui.font:measure(ui.in_cells, label) + hint + 2 * indent
  local x, y, width, visible = layout.place(ui, row, preferred_width)
  item.label, item.preferred = label, options.selected
  if not options.disabled then layout.stop(ui, item, x, y, width, row) end
  if not visible then return item end

  local lit = ui.focus == item
  local face = lit and colors.fill or item.open and colors.hover
  if face then drawing:box(x, y, width, row, face, metrics.radius) end
  local ink = options.disabled and colors.faint or lit and colors.bright or colors.text
  local aside = (lit or options.disabled) and ink or colors.dim
  if icon then drawing:icon(x, y, indent, row, lit and ink or colors.accent, icon) end
  drawing:text(x + indent, y, width - 2 * indent - hint, row, ink, label)
  drawing:text(x, y, width - metrics.inset, row, aside, options.shortcut or "", 1)
  if item.pops_up then drawing:icon(x + width - indent, y, indent, row, aside, "right") end
  return item
end

return menu_item
