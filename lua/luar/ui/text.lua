--- Widgets that only show something: labels, paragraphs and rules.
local arguments = require "luar.ui.arguments"
local check = require "luar.check"
local layout = require "luar.ui.layout"

local PARAGRAPH_WIDTH = 400

---@class luar.ui.TextOptions
---@field tone? "dim"|"accent"|"warning"|"error"
---@field bold? boolean
---@field align? "left"|"center"|"right"

local SCHEMA = {
  tone = check.one_of{ "dim", "accent", "warning", "error" }, bold = check.boolean, align = arguments.align,
}

---@class luar.Ui
local Ui = {}

local function write(ui, x, y, width, height, text, options)
  local color, align = ui.colors[options.tone or "text"], arguments.ALIGNMENTS[options.align]
  ui.drawing:text(x, y, width, height, color, text, align, options.bold)
end

--- Text lines up with the controls beside it in a row, and with the items of a menu.
local function place_line(ui, preferred_width)
  local box, metrics = ui.box, ui.metrics
  local height = box and (box.columns or box.flows or ui.layer.is_menu) and metrics.row or metrics.line
  local indent = ui.layer.is_menu and metrics.icon or ui.layer.is_bar and metrics.inset or 0
  local x, y, width, visible = layout.place(ui, height, math.ceil(preferred_width) + 2 * indent)
  return x + indent, y, width - 2 * indent, height, visible
end

--- One line, cut short with an ellipsis if it does not fit.
---@param text string|number
---@param options? luar.ui.TextOptions
function Ui:label(text, options)
  text, options = arguments.text("ui:label", text), arguments.options("ui:label", options, SCHEMA)
  local x, y, width, height, visible = place_line(self, self.font:measure(self.in_cells, text, options.bold))
  if visible then write(self, x, y, width, height, text, options) end
end

--- Names the widgets under it.
---@param text string
function Ui:heading(text)
  text = arguments.text("ui:heading", text)
  local x, y, width = layout.place(self, self.metrics.row, self.font:measure(self.in_cells, text, true))
  self.drawing:text(x, y, width, self.metrics.row, self.colors.text, text, 0, true)
end

--- A name at the left and its value at the right, as in a list of keys.
---@param name string|number
---@param value string|number
function Ui:pair(name, value)
  name, value = arguments.text("ui:pair", name), arguments.text("ui:pair", value)
  local name_width = self.font:measure(self.in_cells, name) + 3 * self.metrics.inset
  local x, y, width, height, visible = place_line(self, name_width + self.font:measure(self.in_cells, value))
  if not visible then return end
  self.drawing:text(x, y, width, height, self.colors.dim, name)
  self.drawing:text(x + name_width, y, width - name_width, height, self.colors.text, value, 1)
end

--- Breaks at the last space that fits, or else within the word.
local function wrap(ui, paragraph, width, bold, lines)
  local first = 1
  repeat
    local _, last = ui.font:measure(ui.in_cells, paragraph, bold, nil, width, first)
    local line = paragraph:sub(first, last)
    if last < #paragraph then
      line = paragraph:sub(first, last + 1):match("^(.*%S) ") or last >= first and line
        or paragraph:match("^.[\128-\191]*", first)
    end
    lines[#lines + 1] = line
    first = paragraph:find("[^ ]", first + #line)
  until not first
end

--- Any number of lines, wrapped to the width.
---@param text string
---@param options? luar.ui.TextOptions
function Ui:text(text, options)
  text, options = arguments.text("ui:text", text), arguments.options("ui:text", options, SCHEMA)
  local x, y, width = layout.next(self)
  local lines, widest, height = {}, 0, self.metrics.line
  for paragraph in text:gsub("\r\n?", "\n"):gsub("\t", "  "):gmatch("[^\n]*") do
    local preferred_width = self.font:measure(self.in_cells, paragraph, options.bold, nil, PARAGRAPH_WIDTH)
    widest = math.max(widest, preferred_width)
    wrap(self, paragraph, width, options.bold, lines)
  end
  layout.place(self, #lines * height, math.ceil(widest))
  local first = math.max((self.view.top - y) // height, 0)
  for index = first, math.min((self.view.bottom - y) // height, #lines - 1) do
    write(self, x, y + index * height, width, height, lines[index + 1], options)
  end
end

function Ui:separator()
  local height = self.metrics.rule
  local x, y, width = layout.place(self, height, 0)
  self.drawing:line(x, y + height / 2, width, 0, self.colors.rule, 1)
end

return { methods = Ui }
