--- Input events, as back ends make them, and how each finds the widget that it is for.
--- A release goes where its press went, so neither the world nor a widget is left with something held.
local editor = require "luar.ui.line_editor"
local focus = require "luar.ui.focus"
local layer = require "luar.ui.layer"
local popup = require "luar.ui.popup"
local scroll = require "luar.ui.scroll"

local SLOP = 4 -- points that a click may wander

---@alias luar.EventType
---| "move" x, y
---| "press" x, y, button
---| "release" x, y, button
---| "wheel" x, y, dx, dy
---| "keydown" key, scancode, repeated
---| "keyup" key, scancode
---| "text" text; it follows the keydown of a key that types
---| "blur" the window has lost the keyboard, so nothing is held any more

---@class luar.Event
---@field type luar.EventType
---@field x? number the pointer, in the canvas's pixels or cells from 0 at its top left
---@field y? number
---@field button? "left"|"right"|"middle"
---@field dx? number notches of the wheel to the right
---@field dy? number notches of the wheel away from the user
---@field key? string as LÖVE names it: "a", "1", "space", "return", "escape", "left", "kp1", "f1"
---@field scancode? string the key in that place on a US keyboard
---@field repeated? boolean
---@field text? string UTF-8
---@field shift? boolean
---@field ctrl? boolean
---@field alt? boolean

local input = {}

---@class luar.Ui
local Ui = {}
input.methods = Ui

local function world_has_pointer(ui)
  for _, taken in pairs(ui.buttons) do
    if not taken then return true end
  end
  return false
end

local function under_pointer(ui)
  return ui.pointer_x and not world_has_pointer(ui) and layer.find(ui, ui.pointer_x, ui.pointer_y) or nil
end

--- While popups are open, only they and the menu bar that they hang from respond.
local function responds(ui, target)
  local first = ui.popups[1]
  return not first or target.layer.depth > 0 or target.layer.is_bar and target.layer == first.layer
end

--- Finds the widget that lights up under the pointer.
---@param ui luar.Ui
function input.update_hot(ui)
  local hot = under_pointer(ui)
  if hot and not responds(ui, hot) then hot = nil end
  if ui.grab and ui.grab.drag then
    hot = ui.grab
  elseif ui.grab and ui.grab ~= hot and #ui.popups == 0 then
    hot = nil
  end
  if hot ~= ui.hot then ui.hot, ui.stale = hot, true end
end

local function local_pointer(ui, target)
  return ui.pointer_x - target.layer.x, ui.pointer_y - target.layer.y
end

local handlers = {}

function handlers.move(ui)
  local grab = ui.grab
  if grab and grab.drag then
    grab:drag(ui, local_pointer(ui, grab))
    ui.stale = true
  end
  input.update_hot(ui)
  if ui.hot and ui.hot.hover then ui.hot:hover(ui) end
  if world_has_pointer(ui) then return false end
  return next(ui.buttons) ~= nil or #ui.popups > 0 or under_pointer(ui) ~= nil
end

local function press_widget(ui, target, button)
  layer.raise(ui, target.layer)
  if target.layer.depth > 0 and not target.open then popup.close(ui, target.layer.depth + 1) end
  if button ~= "left" and not (target.any_button or target.layer.is_menu) then return end
  ui.grab, ui.grab_button = target, button
  if target.press then target:press(ui, local_pointer(ui, target)) end
end

local function press(ui, button)
  local target = under_pointer(ui)
  local was_typing = ui.editor ~= nil
  if was_typing and ui.editor.target ~= target then editor.finish(ui) end
  if #ui.popups > 0 and not (target and responds(ui, target)) then
    popup.close(ui, 1)
    return true
  end
  if #ui.popups == 0 then ui.focus = nil end
  local menu = button == "right" and (target and target.layer or ui.ground).context_menu
  if menu then
    menu.x, menu.y = local_pointer(ui, menu)
    popup.open(ui, menu)
  elseif target and not ui.grab then
    press_widget(ui, target, button)
  end
  -- The click that ends typing stops here, or it could change what the typed value is for.
  return (menu or target or was_typing or next(ui.buttons)) and true or false
end

function handlers.press(ui, event)
  ui.buttons[event.button] = nil
  if ui.grab_button == event.button then ui.grab = nil end
  ui.pressed_x, ui.pressed_y, ui.focus_shows = ui.pointer_x, ui.pointer_y, false
  ui.buttons[event.button] = not world_has_pointer(ui) and press(ui, event.button)
  input.update_hot(ui)
  return ui.buttons[event.button]
end

--- A menu's item can be chosen by dragging to it from where the menu was opened.
local function clicked(ui, grab, target)
  if not target or not target.activate then return false end
  local wandered = math.abs(ui.pointer_x - ui.pressed_x) + math.abs(ui.pointer_y - ui.pressed_y) > SLOP
  return target == grab or target.layer.is_menu and wandered and not (grab and grab.drag)
end

function handlers.release(ui, event)
  local taken, grab, target = ui.buttons[event.button], ui.grab, under_pointer(ui)
  ui.buttons[event.button] = nil
  if taken and (not grab or ui.grab_button == event.button) then
    ui.grab = nil
    if target and clicked(ui, grab, target) then target:activate(ui) end
  end
  input.update_hot(ui)
  return taken == true
end

function handlers.wheel(ui, event)
  local target = under_pointer(ui)
  if target and responds(ui, target) then scroll.wheel(ui, target.wheels or target.view, event.dy or 0) end
  return target ~= nil or #ui.popups > 0
end

function handlers.keydown(ui, event)
  local key, was_typing = event.key or "", ui.editor ~= nil
  -- A key that is still held from closing a dialog or committing a number must not go on to act in the world.
  local taken = focus.keydown(ui, event) or event.repeated and ui.keys[key] or false
  ui.keys[key] = taken and ui.keys[key] ~= false
  ui.key_taken, ui.key_began_typing = taken, ui.editor ~= nil and not was_typing and key == "space"
  return taken
end

function handlers.keyup(ui, event)
  local taken = ui.keys[event.key or ""]
  ui.keys[event.key or ""], ui.key_taken = nil, false
  return taken == true
end

function handlers.text(ui, event)
  if not ui.editor and ui.focus and ui.focus.read and #ui.popups == ui.focus.layer.depth then
    editor.start(ui, ui.focus)
  end
  if ui.editor and not ui.key_began_typing then editor.insert(ui.editor, event.text) end
  local taken = ui.key_taken or ui.editor ~= nil or focus.layer(ui) ~= nil
  ui.key_taken, ui.key_began_typing = false, false
  return taken
end

function handlers.blur(ui)
  ui.buttons, ui.keys, ui.grab, ui.pointer_x = {}, {}, nil, nil
  input.update_hot(ui)
  return false
end

--- Offers an event to the interface, as it was last drawn.
---@param event luar.Event
---@return boolean taken if so, the world must not see it
function Ui:event(event)
  local handle = handlers[event.type]
  if not handle then return false end
  if event.x then
    self.last_x, self.last_y = self.pointer_x, self.pointer_y
    self.pointer_x, self.pointer_y = self:points(event.x, event.y)
  end
  local taken = handle(self, event)
  if taken and event.type ~= "move" then self.stale, self.acted = true, true end
  return taken
end

return input
