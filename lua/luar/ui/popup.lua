--- Popups: menus, lists of choices and colour pickers. One chain of them is open at a time, each
--- owned by a widget in the one before.
local layer = require "luar.ui.layer"
local state = require "luar.ui.state"

local popup = {}

--- Closes the popups from a depth on. The keyboard goes back to where it was.
---@param ui luar.Ui
---@param depth integer
function popup.close(ui, depth)
  for index = #ui.popups, depth, -1 do
    local owner = table.remove(ui.popups, index)
    owner.open, owner.closing = false, true
    if owner.popup then owner.popup.hidden = true end
    if index == 1 then
      ui.focus = state.take(owner, "focus_before")
    elseif ui.focus and ui.focus.layer == owner.popup then
      ui.focus = owner
    end
  end
end

---@param ui luar.Ui
---@param owner luar.ui.State
function popup.open(ui, owner)
  if owner.open then return end
  popup.close(ui, owner.layer.depth + 1)
  owner.open, owner.focus_before = true, ui.focus
  ui.popups[#ui.popups + 1] = owner
end

--- Beside the owner or under it, on whichever side has room.
local function position(sheet, ui)
  local owner, metrics = sheet.owner, ui.metrics
  local home = owner.layer
  local x, y = home.x + owner.x, home.y + owner.y
  local lowest = ui.height - ui.last_bars.bottom - metrics.margin_y - sheet.height
  if home.is_menu then
    local right = home.x + home.width
    x = right + sheet.width <= ui.width and right or home.x - sheet.width
    return x, math.min(y - metrics.menu_pad_y, lowest)
  end
  if x + sheet.width > ui.width then x = x + owner.width - sheet.width end
  local gap = metrics.gap_y + 2 * metrics.rim
  local below, above = y + owner.height + (owner.snug and 0 or gap), y - gap - sheet.height
  return x, below > lowest and above >= 0 and above or math.min(below, lowest)
end

--- Shows the owner's popup if it is open. One just closed runs once more, unseen, to report its choice.
---@param ui luar.Ui
---@param owner luar.ui.State
---@param shape { width: number?, least_width: number?, menu: boolean? }|table
---@param contents function
function popup.show(ui, owner, shape, contents)
  if not state.take(owner, "closing") and not owner.open then
    owner.popup = nil
    return
  end
  local sheet, home = state.child(owner, popup, layer.Layer), owner.layer
  owner.popup, sheet.owner, sheet.position = sheet, owner, position
  sheet.depth, sheet.hidden, sheet.is_menu = home.depth + 1, not owner.open, shape.menu
  local between_bars = ui.height - ui.last_bars.top - ui.last_bars.bottom
  shape.most_width, shape.most_height = ui.width, between_bars - 2 * ui.metrics.margin_y
  layer.show(ui, sheet, layer.RANKS.popup, shape, contents)
end

return popup
