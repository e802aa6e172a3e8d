--- The pieces that glTF's schema is written in. A reader checks a JSON value, and gives it with
--- defaults filled in and indices replaced by the objects that they name.
local tables = require "luar.tables"

---@class luar.gltf.Reading
---@field raise fun(format: string, ...: any)
---@field trail (string|integer)[] the keys that lead to the value
---@field lists table<string, table[]> the objects that an index may name, which may not have been read yet
---@field extensions table<string, true> the names of all those that have been met
---@field textures table[] the references to textures that have been met

---@alias luar.gltf.Reader fun(value: any, reading: luar.gltf.Reading, into?: table): any

local readers = {}

local function place_of(reading)
  local place = ""
  for i, key in ipairs(reading.trail) do
    place = math.type(key) and place .. "[" .. key - 1 .. "]" or i > 1 and place .. "." .. key or key
  end
  return place
end

local function describe(value)
  if type(value) == "table" then return value[1] ~= nil and ("a list of %d"):format(#value) or "an object" end
  if type(value) == "string" then return ("'%s'"):format(value:sub(1, 40):gsub("%c", "?")) end
  return value == nil and "nothing" or tostring(value)
end

local function refuse(reading, expected, value)
  local place = #reading.trail > 0 and place_of(reading) or "the file"
  reading.raise("%s must be %s, got %s", place, expected, describe(value))
end

local function read_member(read, key, value, reading, into)
  local trail = reading.trail
  trail[#trail + 1] = key
  local result = read(value, reading, into)
  trail[#trail] = nil
  return result
end

--- A default of `readers.REQUIRED` refuses a value that is left out.
readers.REQUIRED = {}

local function simple(test, expected, default)
  return function(value, reading)
    if value == nil and default ~= readers.REQUIRED then return default end
    if not test(value) then refuse(reading, expected, value) end
    return value
  end
end

local function of_type(name)
  return function(default)
    return simple(function(value) return type(value) == name end, "a " .. name, default)
  end
end

readers.number, readers.string, readers.boolean = of_type "number", of_type "string", of_type "boolean"

--- A count, an offset or a length.
function readers.size(default)
  return simple(function(value) return math.type(value) == "integer" and value >= 0 and value < 1 << 31 end,
    "a whole number from 0 to 2147483647", default)
end

--- Takes a table whose keys are the values that are allowed.
function readers.one_of(choices, default)
  return simple(function(value) return choices[value] ~= nil end,
    "one of " .. table.concat(tables.sorted_keys(choices), ", "), default)
end

--- So many numbers as the default has.
function readers.numbers(default)
  return function(value, reading)
    if value == nil then return default end
    local is_right = type(value) == "table" and #value == #default
    for i = 1, #default do is_right = is_right and type(value[i]) == "number" end
    if not is_right then refuse(reading, ("a list of %d numbers"):format(#default), value) end
    return value
  end
end

--- An index into one of the file's lists.
function readers.index(name, default)
  return function(value, reading)
    if value == nil and default ~= readers.REQUIRED then return nil end
    local list = reading.lists[name]
    return math.type(value) == "integer" and list[value + 1]
      or refuse(reading, ("the index of one of the %d %s"):format(#list, name), value)
  end
end

local function is_list(value)
  return type(value) == "table" and (value[1] ~= nil or next(value) == nil)
end

local function check_object(value, reading)
  if type(value) ~= "table" or value[1] ~= nil then refuse(reading, "an object", value) end
end

--- One that is left out is empty. With a `name`, it is one that indices point into.
---@param read luar.gltf.Reader
---@param name? string
function readers.list(read, name)
  return function(value, reading)
    if value ~= nil and not is_list(value) then refuse(reading, "a list", value) end
    local items = name and reading.lists[name] or {}
    for i, item in ipairs(value or {}) do items[i] = read_member(read, i, item, reading, items[i]) end
    return items
  end
end

--- An object with any keys, whose values are all alike.
function readers.map(read)
  return function(value, reading)
    if value ~= nil then check_object(value, reading) end
    local members = {}
    for _, key in ipairs(tables.sorted_keys(value or {})) do
      members[key] = read_member(read, key, value[key], reading)
    end
    return members
  end
end

--- What each field reads as when it is left out, and the set of those that may not be.
local function find_defaults(fields)
  local defaults, required = {}, {}
  for name, read in pairs(fields) do
    local empty_lists = setmetatable({}, { __index = function() return {} end })
    local function raise() required[name] = true end
    defaults[name] = read(nil, { raise = raise, trail = {}, lists = empty_lists })
  end
  return defaults, required
end

--- `fields.extensions` lists readers by name. An item of a list also gets `where`, for messages. Objects
--- share their defaults through a metatable, since a file may have a great many nodes that set little.
---@param fields table<string, any>
---@return luar.gltf.Reader
function readers.object(fields)
  if fields.extensions then fields.extensions = readers.always(readers.object(fields.extensions)) end
  local names, defaults, required = tables.sorted_keys(fields), find_defaults(fields)
  local class = { __index = defaults }
  return function(value, reading, into)
    if value == nil then return nil end
    check_object(value, reading)
    local object, trail = setmetatable(into or {}, class), reading.trail
    for _, name in ipairs(names) do
      if value[name] ~= nil or required[name] then
        object[name] = read_member(fields[name], name, value[name], reading)
      end
    end
    if math.type(trail[#trail]) then object.where = place_of(reading) end
    if type(value.extensions) ~= "table" then return object end
    for name in pairs(value.extensions) do reading.extensions[tostring(name)] = true end
    return object
  end
end

--- Reads an object that is left out as an empty one.
function readers.always(read)
  return function(value, reading) return read(value == nil and {} or value, reading) end
end

return readers
