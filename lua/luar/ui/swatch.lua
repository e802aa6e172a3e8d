--- A patch of colour that opens a picker.
local arguments = require "luar.ui.arguments"
local button = require "luar.ui.button"
local check = require "luar.check"
local color = require "luar.ui.color"
local field = require "luar.ui.field"
local layout = require "luar.ui.layout"
local popup = require "luar.ui.popup"
local state = require "luar.ui.state"

local WIDTH, PICKER_WIDTH, SQUARE_HEIGHT, STRIP_HEIGHT, KEY_STEP = 96, 208, 128, 16, 0.02
local WHITE, BLACK = 0xffffffff, 0x000000ff
local HUES = { 0xff0000ff, 0xffff00ff, 0x00ff00ff, 0x00ffffff, 0x0000ffff, 0xff00ffff, 0xff0000ff }
local LUMINANCE = { 0.2126, 0.7152, 0.0722 }
local ARROWS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }

---@class luar.Ui
local Ui = {}

local Swatch = state.class{ pops_up = true, hue = 0, saturation = 0 }

function Swatch:press(ui) popup.open(ui, self) end

--- An area in which a point is picked. `u` and `v` run from 0 to 1, across and down.
local Pad = state.class{}

function Pad:pick(u, v) self.u, self.v, self.moved = layout.clamp(u, 0, 1), layout.clamp(v, 0, 1), true end

function Pad:drag(ui, x, y)
  local function fraction(along, length, cell) return (along - cell / 2) / math.max(length - cell, 1) end
  self:pick(fraction(x - self.x, self.width, ui.metrics.grid_x),
    fraction(y - self.y, self.height, ui.metrics.grid_y))
end

Pad.press = Pad.drag

function Pad:key(_, key)
  local arrow = ARROWS[key]
  if arrow then self:pick(self.u + KEY_STEP * arrow[1], self.v + KEY_STEP * arrow[2]) end
  return arrow ~= nil
end

local Hex = field.class{}

function Hex.read(_, text)
  return (check.color("#" .. (text:match("^%s*#?(%x+)%s*$") or "")))
end

local function hex_of(packed) return ("#%06x"):format(packed >> 8) end

--- Black or white, whichever shows on a colour.
local function ink_on(light) return light:dot(LUMINANCE) > 0.2 and BLACK or WHITE end

local function place_pad(ui, pad, height, u, v)
  local x, y, width = layout.place(ui, height, 0)
  pad.u, pad.v = u, v
  layout.stop(ui, pad, x, y, width, height)
  return x, y, width
end

local function draw_marker(ui, pad, ink)
  local cell_x, cell_y = ui.metrics.grid_x, ui.metrics.grid_y
  local x = pad.x + layout.snap(pad.u * (pad.width - cell_x), cell_x)
  local y = pad.y + layout.snap(pad.v * (pad.height - cell_y), cell_y)
  if ui.metrics.hairlines then
    ui.drawing:outline(x - 7, y - 7, 14, 14, ui.colors.shadow, 7, 4)
    ui.drawing:outline(x - 6, y - 6, 12, 12, WHITE, 6, 2)
  else
    ui.drawing:icon(x, y, cell_x, cell_y, ink, "knob")
  end
  button.draw_focus(ui, pad)
end

local function draw_square(ui, swatch, square)
  local x, y, width = place_pad(ui, square, SQUARE_HEIGHT, swatch.saturation, 1 - swatch.value)
  ui.drawing:box(x, y, width, SQUARE_HEIGHT, color.pack(color.from_hsv(swatch.hue, 1, 1)))
  ui.drawing:fade(x, y, width, SQUARE_HEIGHT, WHITE, "left")
  ui.drawing:fade(x, y, width, SQUARE_HEIGHT, BLACK, "bottom")
  draw_marker(ui, square, ink_on(swatch.light))
end

local function draw_strip(ui, swatch, strip)
  local x, y, width = place_pad(ui, strip, STRIP_HEIGHT, swatch.hue, 0.5)
  for sixth = 1, 6 do
    local left = x + (sixth - 1) * width / 6
    ui.drawing:box(left, y, width / 6, STRIP_HEIGHT, HUES[sixth])
    ui.drawing:fade(left, y, width / 6, STRIP_HEIGHT, HUES[sixth + 1], "right")
  end
  draw_marker(ui, strip, BLACK)
end

--- The hue and saturation stay as they were while the colour has none to give.
local function adopt(swatch, light)
  local looks_the_same = swatch.light and color.pack(swatch.light) == color.pack(light)
  swatch.light = light
  if looks_the_same then return end
  local hue, saturation, value = color.to_hsv(light)
  swatch.hue, swatch.saturation, swatch.value = hue or swatch.hue, saturation or swatch.saturation, value
end

local function picker(ui, swatch)
  local square, strip = state.child(ui.scope, "square", Pad), state.child(ui.scope, "strip", Pad)
  local hex = state.child(ui.scope, "hex", Hex)
  if square.moved then swatch.saturation, swatch.value = square.u, 1 - square.v end
  if strip.moved then swatch.hue = strip.u end
  if square.moved or strip.moved then
    swatch.light = color.from_hsv(swatch.hue, swatch.saturation, swatch.value)
  end
  square.moved, strip.moved = false, false
  adopt(swatch, state.take(hex, "typed") or swatch.light)
  draw_square(ui, swatch, square)
  draw_strip(ui, swatch, strip)
  field.show(ui, hex, "Hex", hex_of(color.pack(swatch.light)))
end

---@param label string
---@param value luar.Color
---@return luar.Color value as given until it is changed, and then a vector of linear light
---@return boolean changed
function Ui:swatch(label, value)
  label = arguments.text("ui:swatch", label)
  local metrics, swatch = self.metrics, state.child(self.scope, label, Swatch)
  adopt(swatch, check.value("ui:swatch", "the value", check.color, value))
  local before = swatch.light
  local x, y, width, visible = layout.labelled(self, label, WIDTH)
  layout.stop(self, swatch, x, y, width, metrics.row)
  popup.show(self, swatch, { width = PICKER_WIDTH }, function() picker(self, swatch) end)
  if visible then
    local packed, ink = color.pack(swatch.light), ink_on(swatch.light)
    self.drawing:box(x, y, width, metrics.row, packed, metrics.radius)
    local edge = (self.hot == swatch or swatch.open) and self.colors.text or self.colors.edge
    self.drawing:outline(x, y, width, metrics.row, edge, metrics.radius)
    self.drawing:text(x, y, width, metrics.row, ink, hex_of(packed), 0.5)
    button.draw_focus(self, swatch)
  end
  local changed = (swatch.light - before):length() > 0
  return changed and swatch.light or value, changed
end

return { methods = Ui }
