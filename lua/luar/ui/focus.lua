--- Keyboard focus. Keys go to the app until a number is being typed, a popup or a modal window shows, or F6
--- is pressed: clicking a button does not take it.
local editor = require "luar.ui.line_editor"
local index_of = require("luar.tables").index_of
local popup = require "luar.ui.popup"
local scroll = require "luar.ui.scroll"

local ACTIVATES = { ["return"] = true, kpenter = true, space = true }
local STEPS = {
  down = 1, right = 1, up = -1, left = -1, pagedown = 8, pageup = -8, ["end"] = 1 << 30, home = -(1 << 30),
}

local focus = {}

local function go(ui, target)
  ui.focus, ui.focus_shows = target, true
  if not target then return end
  scroll.reveal(target)
  if target.layer.depth > 0 then popup.close(ui, target.layer.depth + 1) end
end

--- Single steps wrap around, and longer ones stop at the ends.
local function neighbour(list, item, step)
  local index = (index_of(list, item) or (step > 0 and 0 or #list + 1)) + step
  if #list == 0 then return nil end
  return list[math.abs(step) == 1 and (index - 1) % #list + 1 or math.max(1, math.min(index, #list))]
end

--- Moves the focus to a layer's preferred widget, or else its first.
---@param ui luar.Ui
---@param sheet luar.ui.State
function focus.enter(ui, sheet)
  editor.finish(ui)
  if sheet.modal then popup.close(ui, 1) end
  local target = sheet.stops[1]
  for _, stop in ipairs(sheet.stops) do
    if stop.preferred then target = stop end
  end
  go(ui, target)
  if target and target.read and sheet.modal then editor.start(ui, target) end
  ui.stale = true
end

local function modal_window(ui)
  for index = #ui.layers, 1, -1 do
    if ui.layers[index].modal then return ui.layers[index] end
  end
end

--- The layer that has the focus, if any.
---@param ui luar.Ui
---@return luar.ui.State?
function focus.layer(ui)
  local sheet, owner = ui.focus and ui.focus.layer, ui.popups[#ui.popups]
  if owner then return sheet and sheet.depth > 0 and sheet or owner.popup or owner.layer end
  local modal = modal_window(ui)
  return modal and not (sheet and sheet.rank == modal.rank) and modal or sheet
end

--- From the front layer to the back one, and then to the world.
local function next_layer(ui, current)
  for index = (index_of(ui.layers, current) or #ui.layers + 1) - 1, 1, -1 do
    local sheet = ui.layers[index]
    if sheet.stops[1] and not sheet.passive then
      focus.enter(ui, sheet)
      return true
    end
  end
  ui.focus = nil
  return current ~= nil
end

local function open_by_key(ui, owner)
  popup.open(ui, owner)
  ui.keys_waiting = {}
  return true
end

local function open_menu(ui)
  for _, sheet in ipairs(ui.layers) do
    if sheet.is_bar and sheet.stops[1] then return open_by_key(ui, sheet.stops[1]) end
  end
  local menu = ui.ground.context_menu
  if not menu then return false end
  menu.x, menu.y = ui.pointer_x or ui.width / 3, ui.pointer_y or ui.height / 3
  return open_by_key(ui, menu)
end

local function leave(ui, sheet)
  if #ui.popups > 0 then
    popup.close(ui, #ui.popups)
  elseif sheet.modal then
    sheet.closed = sheet.closable
  else
    ui.focus = nil
  end
end

local function sideways_in_menu(ui, sheet, step)
  local title = ui.popups[1]
  if step < 0 and sheet.depth > 1 then return popup.close(ui, sheet.depth) end
  if title.layer.is_bar then open_by_key(ui, neighbour(title.layer.stops, title, step)) end
end

--- The next item that starts with a letter.
local function seek(ui, sheet, letter)
  local stops = sheet.stops
  local from = index_of(stops, ui.focus) or 0
  for offset = 1, #stops do
    local item = stops[(from + offset - 1) % #stops + 1]
    if item.label and item.label:sub(1, 1):lower() == letter then return go(ui, item) end
  end
end

--- Tabbing out of typed text goes on to the next place to type.
local function tab(ui, sheet, step)
  local typing, stops = ui.editor and ui.editor.target, sheet.stops
  if typing and not editor.commit(ui) then return end
  if typing and not sheet.modal and not ui.focus then
    local fields = {}
    for _, stop in ipairs(stops) do fields[#fields + 1] = stop.read and stop or nil end
    local target = neighbour(fields, typing, step) or typing
    scroll.reveal(target)
    return editor.start(ui, target)
  end
  go(ui, neighbour(stops, typing or ui.focus, step))
end

local function navigate(ui, sheet, key)
  local target = ui.focus and ui.focus.layer == sheet and ui.focus
  if target and target.key and target:key(ui, key) then return end
  if target and target.pops_up and (ACTIVATES[key] or key == "right" and sheet.is_menu) then
    open_by_key(ui, target)
  elseif ACTIVATES[key] then
    if target and target.activate then target:activate(ui) end
  elseif key == "escape" then
    leave(ui, sheet)
  elseif sheet.is_menu and (key == "left" or key == "right") then
    sideways_in_menu(ui, sheet, STEPS[key])
  elseif STEPS[key] then
    go(ui, neighbour(sheet.stops, target, STEPS[key]))
  elseif sheet.is_menu then
    seek(ui, sheet, key)
  end
end

--- Handles a key going down.
---@param ui luar.Ui
---@param event luar.Event
---@return boolean taken
function focus.keydown(ui, event)
  local key, sheet = event.key or "", ui.editor and ui.editor.target.layer or focus.layer(ui)
  local exclusive = #ui.popups > 0 or modal_window(ui) ~= nil
  if ui.keys_waiting then
    table.insert(ui.keys_waiting, event)
  elseif sheet and key == "tab" then
    tab(ui, sheet, event.shift and -1 or 1)
  elseif ui.editor then
    return editor.keydown(ui, event) or exclusive
  elseif key == "f6" and not exclusive then
    return next_layer(ui, sheet)
  elseif (key == "f10" or key == "application") and not exclusive then
    return open_menu(ui)
  elseif not sheet or event.ctrl or event.alt then
    return exclusive
  else
    navigate(ui, sheet, key)
  end
  return true
end

--- A popup opened by a key has no items until it is drawn, so the keys that follow wait for that.
---@param ui luar.Ui
function focus.catch_up(ui)
  local waiting, owner = ui.keys_waiting, ui.popups[#ui.popups]
  ui.keys_waiting = nil
  if not (waiting and owner and owner.popup) then return end
  focus.enter(ui, owner.popup)
  for _, event in ipairs(waiting) do focus.keydown(ui, event) end
  ui.acted = true
end

return focus
