--- Sliders and steppers. The number of each can be clicked and typed.
local arguments = require "luar.ui.arguments"
local button = require "luar.ui.button"
local check = require "luar.check"
local field = require "luar.ui.field"
local layout = require "luar.ui.layout"
local state = require "luar.ui.state"

local SLIDER_WIDTH, STEPPER_WIDTH, KNOB = 144, 112, 12
local REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.06 -- seconds
local NUDGES = { left = -1, right = 1 }

---@class luar.ui.NumberOptions
---@field min? number 0 for a slider
---@field max? number 1 for a slider
---@field step? number 1 for a stepper. A typed number need not be a multiple of it
---@field integer? boolean only whole numbers, however they are entered
---@field names? table<number, string> words that stand for some values, as in `{ [0] = "auto" }`

local SCHEMA = {
  min = arguments.number, max = arguments.number, step = arguments.step, integer = check.boolean,
  names = check.table,
}

---@class luar.Ui
local Ui = {}

--- Takes away the noise of sums such as 0.1 + 0.2.
local function tidy(number, step)
  if math.type(number) == "integer" then return number end
  if math.abs(number) < 1e-9 * step then return 0.0 end
  return tonumber(("%.14g"):format(number)) + 0.0
end

local function nudge(number, _, key)
  if NUDGES[key] then number.nudges = number.nudges + NUDGES[key] end
  return NUDGES[key] ~= nil
end

local Number = field.class{ nudges = 0, key = nudge }

--- Takes a decimal comma too, except where it might be marking thousands.
function Number:read(text)
  text = text:match("^%s*(.*%S)") or ""
  for value, name in pairs(self.names or {}) do
    if tostring(name):lower() == text:lower() then return value end
  end
  if text:find("^[-+]?[1-9]%d?%d?,%d%d%d$") then return nil end
  return (arguments.number(tonumber((text:gsub(",", "."):gsub("^−", "-")))))
end

function Number:as_text()
  local name = self.names and self.names[self.value]
  return name and tostring(name) or ("%.14g"):format(self.value)
end

local function limit(number, value)
  if number.integer then value = math.floor(value + 0.5) end
  return layout.clamp(value, number.min, number.max)
end

local function start(ui, what, label, value, options, least, most)
  check.value(what, "the value", arguments.number, value)
  local number = state.child(ui.scope, label, Number)
  number.min, number.max = options.min or least, options.max or most
  if number.min > number.max then check.raise("%s: min must not be above max", what) end
  number.integer, number.names = options.integer, options.names
  return number
end

--- The value after what was typed and nudged.
local function update(number, value, step)
  local typed, nudges = state.take(number, "typed"), state.take(number, "nudges")
  if typed then value = limit(number, typed) end
  if nudges ~= 0 then value = limit(number, tidy(value + nudges * step, step)) end
  number.value = value
  return value
end

local function draw_number(ui, number, align)
  local name = number.names and number.names[number.value]
  local text, room = number:as_text(), number.width - (align == 0.5 and 0 or 2 * ui.metrics.gap_x)
  for digits = 6, 1, -1 do
    if name or ui.font:measure(ui.in_cells, text) <= room then break end
    text = ("%." .. digits .. "g"):format(number.value)
  end
  field.draw(ui, number, text, align)
end

local Arrow = state.class{}

function Arrow:press(ui)
  self.number.nudges = self.number.nudges + self.direction
  self.repeats_at = ui.clock() + REPEAT_DELAY
end

local function arrow(ui, number, direction, x, y, at_limit)
  local target = state.child(number, direction, Arrow)
  target.number, target.direction = number, direction
  layout.region(ui, target, x, y, ui.metrics.icon, ui.metrics.row)
  button.draw_icon(ui, target, direction < 0 and "minus" or "plus", at_limit)
  if ui.grab ~= target or ui.hot ~= target or at_limit then return end
  ui.stale = true
  if ui.clock() < target.repeats_at then return end
  number.nudges, target.repeats_at, ui.acted = number.nudges + direction, ui.clock() + REPEAT_INTERVAL, true
end

--- A number between buttons that step it down and up, and go on while they are held.
---@param label string
---@param value number
---@param options? luar.ui.NumberOptions
---@return number value, boolean changed
function Ui:stepper(label, value, options)
  label, options = arguments.text("ui:stepper", label), arguments.options("ui:stepper", options, SCHEMA)
  local number = start(self, "ui:stepper", label, value, options, -math.huge, math.huge)
  local new, metrics = update(number, value, options.step or 1), self.metrics
  local x, y, width, visible = layout.labelled(self, label, STEPPER_WIDTH)
  layout.stop(self, number, x + metrics.icon, y, width - 2 * metrics.icon, metrics.row)
  if visible then
    self.drawing:box(x, y, width, metrics.row, self.colors.well, metrics.radius)
    arrow(self, number, -1, x, y, new <= number.min)
    arrow(self, number, 1, x + width - metrics.icon, y, new >= number.max)
    draw_number(self, number, 0.5)
    button.draw_focus(self, number)
  end
  return new, new ~= value
end

local Track = state.class{}

function Track:drag(_, x) self.fraction = layout.clamp((x - self.first) / math.max(self.length, 1), 0, 1) end

--- Taking hold of the knob does not move it.
function Track:press(ui, x)
  if math.abs(x - self.knob) > ui.metrics.scrollbar then self:drag(ui, x) end
end

local function dragged_value(number, fraction, step)
  if fraction == 1 then return number.max end
  local steps = math.floor(fraction * (number.max - number.min) / step + 0.5)
  return limit(number, tidy(number.min + steps * step, step))
end

local function draw_track(ui, track, fraction)
  local colors, drawing, y = ui.colors, ui.drawing, track.y + track.height / 2
  local inset = ui.in_cells and ui.metrics.grid_x / 2 or KNOB / 2
  track.first, track.length = track.x + inset, track.width - 2 * inset
  track.knob = track.first + layout.snap(fraction * track.length, ui.metrics.grid_x)
  local left, right, hot = track.x + 2, track.x + track.width - 2, ui.hot == track
  drawing:line(left, y, right - left, 0, hot and colors.hover or colors.control, 4)
  drawing:line(left, y, track.knob - left, 0, hot and colors.fill_hover or colors.fill, 4)
  local ink = hot and colors.bright or colors.text
  drawing:icon(track.knob - inset, track.y, 2 * inset, track.height, ink, "knob")
end

---@param label string
---@param value number
---@param options? luar.ui.NumberOptions
---@return number value, boolean changed
function Ui:slider(label, value, options)
  label, options = arguments.text("ui:slider", label), arguments.options("ui:slider", options, SCHEMA)
  local number, metrics = start(self, "ui:slider", label, value, options, 0, 1), self.metrics
  local track, range = state.child(number, Track, Track), number.max - number.min
  -- By default, the power of ten that makes between a hundred and a thousand steps.
  local step = options.step or options.integer and 1 or range > 0 and 10 ^ (math.log(range, 10) // 1 - 2) or 1
  local new, fraction = update(number, value, step), state.take(track, "fraction")
  if fraction then new = dragged_value(number, fraction, step) end
  local x, y, width, visible = layout.labelled(self, label, SLIDER_WIDTH)
  local length = width - metrics.number
  layout.region(self, track, x, y, length, metrics.row)
  layout.stop(self, number, x + length, y, metrics.number, metrics.row)
  if visible then
    draw_track(self, track, range > 0 and layout.clamp((new - number.min) / range, 0, 1) or 0)
    draw_number(self, number, 1)
    button.draw_focus(self, number)
  end
  return new, new ~= value
end

return { methods = Ui }
