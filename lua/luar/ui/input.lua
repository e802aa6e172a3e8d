--- Input events, as back ends make them and `ui:event` takes them.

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

return {}
