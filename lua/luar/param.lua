--- Parameters: values that a scene declares, and that the viewer's panel or `--set` may change.
local check = require "luar.check"
local core = require "luar.core"
local finally = require "luar.finally"
local reading = require "luar.reading"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

---@class luar.Param
---@field name string
---@field default any a number, true or false, a colour, or one of `choices`
---@field range? number[] the least and the most
---@field step? number a whole one makes the value an integer
---@field choices? string[]
---@field kind? "number"|"toggle"|"color"|"choice" follows from the rest
---@field value? any

--- What one run of a scene was given, and what it declared.
---@class luar.ParamSet
---@field typed table<string, string> from the command line
---@field typed_by? string what messages call that, if not --set
---@field chosen table<string, any> from the panel; one that no longer suits its parameter is passed over
---@field declared luar.Param[]
---@field refused? boolean something that was typed does not suit the scene

local param = {}

---@type luar.ParamSet?
local param_set

local function is_range(range)
  return type(range) == "table" and #range == 2 and check.number(range[1]) and check.number(range[2])
    and range[1] < range[2]
end

local function is_word_list(words)
  return check.list_of(check.string, "strings")(words) and #words > 0
end

local SCHEMA = {
  name = check.that(function(name) return type(name) == "string" and name:find("^[^=%c]+$") end,
    "a string with no '=' in it"),
  default = function(value) return value end,
  range = check.that(is_range, "{least, most}"),
  step = check.positive,
  choices = check.that(is_word_list, "a list of strings"),
}

local function number_reader(declared)
  local least, most = table.unpack(declared.range or { -math.huge, math.huge })
  local is_whole = declared.step and declared.step % 1 == 0 and (not declared.range or least % 1 == 0)
  local expected = (is_whole and "a whole number" or "a number")
    .. (declared.range and (" from %g to %g"):format(least, most) or "")
  return function(value)
    if not check.number(value) or value < least or value > most then return nil, expected end
    if is_whole then return math.tointeger(value), expected end
    return value
  end
end

local function parse_color(text)
  local red, green, blue = text:match("^{?([^,]+),([^,]+),([^,}]+)}?$")
  if red then return { tonumber(red), tonumber(green), tonumber(blue) } end
  return text:find("^%x%x%x%x%x%x$") and "#" .. text or tonumber(text) or text
end

--- For each kind: what makes its reader, and what turns typed text into a value for that.
local KINDS = {
  number = { reader = number_reader, parse = tonumber },
  toggle = { reader = function() return check.boolean end, parse = reading.switch },
  color = { reader = function() return check.color end, parse = parse_color },
  choice = { reader = function(declared) return check.one_of(declared.choices) end, parse = tostring },
}

local function kind_of(declared)
  local kind = declared.choices and "choice" or type(declared.default) == "number" and "number"
    or type(declared.default) == "boolean" and "toggle" or "color"
  if kind ~= "number" and (declared.range or declared.step) then
    check.raise("luar.param: range and step need a default that is a number")
  end
  return kind
end

local function given_value(declared, read)
  if not param_set then return nil end
  local chosen, text = param_set.chosen[declared.name], param_set.typed[declared.name]
  if chosen ~= nil and read(chosen) ~= nil then return (read(chosen)) end
  if not text then return nil end
  local value, expected = read(KINDS[declared.kind].parse(text))
  param_set.refused = value == nil
  if value == nil then
    check.raise("%s %s must be %s, got '%s'", param_set.typed_by or "--set", declared.name, expected, text)
  end
  return value
end

local function find(name)
  for _, declared in ipairs(param_set and param_set.declared or {}) do
    if declared.name == name then return declared end
  end
end

--- Declares a parameter and gives its value. `luar.param("size", 1, { 0, 2 })` is short for the table.
---@param fields luar.Param|string
---@param default? any
---@param range? number[]
---@return any
function param.declare(fields, default, range)
  if type(fields) == "string" then fields = { name = fields, default = default, range = range } end
  local declared = check.fields("luar.param", fields, SCHEMA)
  if not declared.name or declared.default == nil then
    check.raise("luar.param: needs a name and a default")
  end
  declared.kind = kind_of(declared)
  local read = KINDS[declared.kind].reader(declared)
  declared.default = check.value("luar.param", "default", read, declared.default)
  local earlier = find(declared.name)
  if earlier and earlier.default ~= declared.default then
    check.raise("luar.param: '%s' was declared before, with another default", declared.name)
  end
  declared.value = given_value(declared, read)
  if declared.value == nil then declared.value = declared.default end
  if param_set and not earlier then table.insert(param_set.declared, declared) end
  return declared.kind == "color" and vec3(declared.value) or declared.value
end

--- Calls `load`, whose parameters get their values from the set, and are listed in it.
---@generic T
---@param filled luar.ParamSet
---@param load fun(...): T
---@return T
function param.apply(filled, load, ...)
  local outer = param_set
  param_set = filled
  local _ <close> = finally(function() param_set = outer end)
  local result = load(...)
  local names, by = {}, filled.typed_by or "--set"
  for i, declared in ipairs(filled.declared) do names[i] = declared.name end
  for _, name in ipairs(tables.sorted_keys(filled.typed)) do
    filled.refused = not find(name)
    if filled.refused and #names == 0 then
      check.raise("%s %s: the scene declares no parameters", by, name)
    end
    if filled.refused then core.raise_unknown_field(by, name, table.unpack(names)) end
  end
  return result
end

return param
