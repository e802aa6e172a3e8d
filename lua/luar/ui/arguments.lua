--- Checks what scripts pass to widgets.
local check = require "luar.check"

local NO_OPTIONS = {}

local arguments = {}

--- Numbers serve as text too.
---@param what string
---@return string
function arguments.text(what, text)
  if type(text) == "number" then return tostring(text) end
  return check.value(what, "the text", check.string, text)
end

---@param what string
---@param schema table<string, luar.Reader>
---@return table options not to be changed
function arguments.options(what, options, schema)
  return options == nil and NO_OPTIONS or check.fields(what, options, schema)
end

--- For containers, whose options come before their contents and may be left out.
---@param what string
---@param schema table<string, luar.Reader>
---@return table options, function contents
function arguments.contents(what, options, contents, schema)
  if contents == nil then options, contents = nil, options end
  return arguments.options(what, options, schema), check.value(what, "the contents", check.callback, contents)
end

--- Unlike `check.number`, this takes what is too large for a float32.
---@type luar.Reader
arguments.number = check.that(function(value)
  return math.type(value) and math.abs(value) < math.huge
end, "a finite number")

arguments.step = check.that(function(value)
  return arguments.number(value) and value > 0
end, "a number above 0")

arguments.align = check.one_of{ "left", "center", "right" }
arguments.ALIGNMENTS = { left = 0, center = 0.5, right = 1 }

return arguments
