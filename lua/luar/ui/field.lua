--- Text that can be clicked and typed over.
local arguments = require "luar.ui.arguments"
local button = require "luar.ui.button"
local editor = require "luar.ui.line_editor"
local layout = require "luar.ui.layout"
local state = require "luar.ui.state"

local WIDTH = 160

local field = {}

---@class luar.Ui
local Ui = {}
field.methods = Ui

local function is_typing(ui, target) return ui.editor ~= nil and ui.editor.target == target end

--- The class of a typed value. Its `read` gives the value of some text, or nil.
---@param class table
---@return table
function field.class(class)
  function class:press(ui, x)
    self.selecting = is_typing(ui, self)
    if self.selecting then editor.point(ui, x, false) else editor.start(ui, self) end
  end
  function class:drag(ui, x)
    if self.selecting and is_typing(ui, self) then editor.point(ui, x, true) end
  end
  function class:activate(ui)
    if not is_typing(ui, self) then editor.start(ui, self) end
  end
  class.as_text = class.as_text or function(self) return self.text end
  return state.class(class)
end

--- Draws a value in a rectangle that the pointer can find, or the editor if it is being typed.
---@param ui luar.Ui
---@param target luar.ui.State
---@param text string
---@param align number
function field.draw(ui, target, text, align)
  if is_typing(ui, target) then return editor.draw(ui) end
  local x, y, width, height, metrics = target.x, target.y, target.width, target.height, ui.metrics
  if ui.hot == target then ui.drawing:box(x, y, width, height, ui.colors.pressed, metrics.radius) end
  local inset = align == 0.5 and 0 or metrics.gap_x
  ui.drawing:text(x + inset, y, width - 2 * inset, height, ui.colors.text, text, align)
end

--- A whole row for a typed value.
---@param ui luar.Ui
---@param target luar.ui.State
---@param label string
---@param text string
function field.show(ui, target, label, text)
  local x, y, width, visible = layout.labelled(ui, label, WIDTH)
  target.text = text
  layout.stop(ui, target, x, y, width, ui.metrics.row)
  if not visible then return end
  ui.drawing:box(x, y, width, ui.metrics.row, ui.colors.well, ui.metrics.radius)
  field.draw(ui, target, text, 0)
  if not is_typing(ui, target) then button.draw_focus(ui, target) end
end

local Text = field.class{ read = function(_, text) return text end }

--- A line of text. Enter, Tab or a click elsewhere commits it, and Escape cancels.
---@param label string
---@param text string
---@return string text, boolean changed, boolean entered, boolean dropped by Enter and by Escape
function Ui:field(label, text)
  label, text = arguments.text("ui:field", label), arguments.text("ui:field", text)
  local target = state.child(self.scope, label, Text)
  local typed = state.take(target, "typed") or text
  field.show(self, target, label, typed)
  return typed, typed ~= text, state.take(target, "entered") == true, state.take(target, "dropped") == true
end

return field
