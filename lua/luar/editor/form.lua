--- Widgets for the fields of one thing in a level. What they change gathers in `fields`.
local appearance = require "luar.level.appearance"
local color = require "luar.ui.color"

local FARTHEST = 1e6
local CHANNELS = { "Red", "Green", "Blue" }
local BYTE = { min = 0, max = 255, step = 5, integer = true }

---@class luar.editor.Form
---@field ui luar.Ui
---@field entry table
---@field fields table<string, any>
local Form = {}
Form.__index = Form

---@param ui luar.Ui
---@param entry table
---@return luar.editor.Form
function Form.new(ui, entry)
  return setmetatable({ ui = ui, entry = entry, fields = {} }, Form)
end

--- A swatch for a colour as levels keep it.
---@param ui luar.Ui
---@param label string
---@param hex string
---@return string
function Form.swatch(ui, label, hex)
  local light, changed = ui:swatch(label, hex)
  return changed and ("#%06x"):format(color.pack(light --[[@as luar.Vec3]]) >> 8) or hex
end

--- `scale` is what the panel shows for a 1 in the level.
---@alias luar.editor.Range { step: number, min: number?, max: number?, scale: number? }

local function step(self, label, value, range)
  local scale = range.scale or 1
  local limits = { step = range.step, min = range.min or -FARTHEST, max = range.max or FARTHEST }
  local shown, changed = self.ui:stepper(label, (value * scale * 1e3 + 0.5) // 1 / 1e3, limits)
  return shown / scale, changed
end

---@param label string
---@param key string
---@param range luar.editor.Range
function Form:number(label, key, range)
  local value, changed = step(self, label, self.entry[key], range)
  if changed then self.fields[key] = value end
end

--- The first few of a list of three numbers.
---@param labels string[]
---@param key string
---@param range luar.editor.Range
function Form:numbers(labels, key, range)
  for i, label in ipairs(labels) do
    local value, changed = step(self, label, self.entry[key][i], range)
    if changed then
      self.fields[key] = self.fields[key] or { table.unpack(self.entry[key]) }
      self.fields[key][i] = value
    end
  end
end

---@param label string
---@param key string
function Form:tint(label, key)
  local hex = Form.swatch(self.ui, label, self.entry[key])
  if hex ~= self.entry[key] then self.fields[key] = hex end
end

local function hex_of(bytes)
  return ("#%02x%02x%02x"):format(table.unpack(bytes))
end

--- A swatch, and steppers for red, green and blue. A block's colour is hex, and a light's three numbers.
function Form:color()
  local old, bytes = self.entry.color, {}
  local levels = type(old) == "string" and { appearance.shown(old):unpack() } or old
  for i = 1, 3 do bytes[i] = math.floor(math.min(levels[i], 1) * 255 + 0.5) end
  local before = hex_of(bytes)
  local picked = Form.swatch(self.ui, "Colour", before)
  for i, label in ipairs(CHANNELS) do bytes[i] = self.ui:stepper(label, bytes[i], BYTE) end
  local hex = picked ~= before and picked or hex_of(bytes)
  if hex ~= before then self.fields.color = type(old) == "string" and hex or appearance.shown(hex) end
end

---@param label string
---@param key string
---@param words string[]
function Form:choice(label, key, words)
  local word, changed = self.ui:choice(label, self.entry[key], words)
  if changed then self.fields[key] = word end
end

return Form
