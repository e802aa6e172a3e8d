--- Marks at given places. Outside panels they lie under them all, and the pointer passes through.
local arguments = require "luar.ui.arguments"
local check = require "luar.check"
local color = require "luar.ui.color"

local ROOM = 1 << 16
local LARGEST_TEXT = 256

---@class luar.ui.StrokeOptions
---@field color? luar.Color that of text, by default
---@field opacity? number

local function schema(fields)
  fields.color, fields.opacity = check.color, check.fraction
  return fields
end

local size = check.that(function(value)
  return check.positive(value) and value <= LARGEST_TEXT
end, "a number above 0 and up to " .. LARGEST_TEXT)

local RECT = schema{ radius = check.nonnegative, outline = check.positive }
local LINE = schema{ width = check.positive }
local PRINT = schema{ size = size, bold = check.boolean, align = arguments.align }

---@class luar.Ui
local Ui = {}

local function ink(ui, options)
  if options.color then return color.pack(options.color, options.opacity) end
  return ui.colors.text & ~0xff | math.floor(255 * (options.opacity or 1) + 0.5)
end

local function check_places(what, ...)
  for index = 1, select("#", ...) do
    check.value(what, "each place and size", check.number, (select(index, ...)))
  end
end

---@param options? luar.ui.StrokeOptions|{ radius: number?, outline: number? } an outline's thickness
function Ui:rect(x, y, width, height, options)
  check_places("ui:rect", x, y, width, height)
  options = arguments.options("ui:rect", options, RECT)
  local mark = options.outline and self.drawing.outline or self.drawing.box
  mark(self.drawing, x, y, width, height, ink(self, options), options.radius, options.outline)
end

---@param options? luar.ui.StrokeOptions|{ width: number? }
function Ui:line(x0, y0, x1, y1, options)
  check_places("ui:line", x0, y0, x1, y1)
  options = arguments.options("ui:line", options, LINE)
  self.drawing:line(x0, y0, x1 - x0, y1 - y0, ink(self, options), options.width)
end

--- One line of text, with its top at y, of size 13 by default. Cells have only one size and weight.
---@param text string|number
---@param options? luar.ui.StrokeOptions|{ size: number?, bold: boolean?, align: string? }
function Ui:print(text, x, y, options)
  check_places("ui:print", x, y)
  text, options = arguments.text("ui:print", text), arguments.options("ui:print", options, PRINT)
  local align = arguments.ALIGNMENTS[options.align or "left"]
  local height = options.size and not self.in_cells and 1.4 * options.size or self.line_height
  x = x - align * ROOM
  self.drawing:text(x, y, ROOM, height, ink(self, options), text, align, options.bold, options.size)
end

---@param text string|number
---@param options? { size: number?, bold: boolean? }
---@return number
function Ui:text_width(text, options)
  text, options = arguments.text("ui:text_width", text), arguments.options("ui:text_width", options, PRINT)
  return (self.font:measure(self.in_cells, text, options.bold, options.size))
end

return { methods = Ui }
