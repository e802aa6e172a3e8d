--- What to add to Lua's own message, when a script reaches for a name that luar lacks.
local core = require "luar.core"
local files = require "luar.files"
local tables = require "luar.tables"

local FAMILIES = { "material", "light", "pattern", "noise" }
local OPERATORS = { union = "a | b", intersection = "a & b", difference = "a - b" }
local VECTOR_METHODS = {
  normalize = "v:unit()", normalized = "v:unit()", normalise = "v:unit()", norm = "v:unit() or v:length()",
  len = "v:length()", magnitude = "v:length()", fract = "v % 1", pow = "v ^ n",
}

--- Lua names the field but not its table, so that is looked up in the line itself.
local function find_family(message, name)
  local path, number = message:match("^([^\n]-):(%d+): ")
  local real = path and core.real_path(path)
  local source, count = real and files.read(real) or "", 0
  local use = "%f[%w_]luar%.(%l-)%.?%f[%w_]" .. name .. "%f[^%w_]"
  for line in source:gmatch("([^\n]*)\n?") do
    count = count + 1
    if count == tonumber(number) then return line:match(use) end
  end
end

local function suggest(luar, family, name)
  if OPERATORS[name] then return "; write " .. OPERATORS[name] end
  for _, other in ipairs(FAMILIES) do
    if luar[other][name] then return ("; did you mean luar.%s.%s?"):format(other, name) end
  end
  local owner, members = family == "" and "luar" or "luar." .. family, family == "" and luar or luar[family]
  if type(members) ~= "table" then return "" end
  local names = tables.sorted_keys(members)
  local nearest = core.nearest_name(name, table.unpack(names))
  if nearest then return ("; did you mean %s.%s?"):format(owner, nearest) end
  return ("; %s has %s"):format(owner, table.concat(names, ", "))
end

---@param message string
---@return string
return function(message)
  if message:find("%(global 'luar'%)$") then return "; begin with local luar = require 'luar'" end
  local luar, name = package.loaded.luar, message:match("a nil value %([%l ]*'([%w_]+)'%)$")
  if VECTOR_METHODS[name] then return "; for a vector, write " .. VECTOR_METHODS[name] end
  local family = luar and name and find_family(message, name)
  return family and suggest(luar, family, name) or ""
end
