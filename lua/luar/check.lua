--- Checks what scripts pass to the library, and blames their own line for what is wrong.
local core = require "luar.core"
local tables = require "luar.tables"
require "luar.vec3" -- which tells the core how to make the vectors that readers give

core.set_library_source((debug.getinfo(1, "S").source:gsub("check%.lua$", "")))

--- Returns a value in its standard form, or else nil and what it should have been.
---@alias luar.Reader fun(value: any): any, string?

local check = {
  number = core.read.number,
  positive = core.read.positive,
  nonnegative = core.read.nonnegative,
  fraction = core.read.fraction,
  boolean = core.read.boolean,
  vector = core.read.vector,
  direction = core.read.direction,
  color = core.read.color,
  reflectance = core.read.reflectance,
}

--- Raises an error at the innermost line that is not the library's.
---@param format string
function check.raise(format, ...)
  error(core.users_line() .. format:format(...), 0)
end

---@param test fun(value: any): any
---@param expected string
---@return luar.Reader
function check.that(test, expected)
  return function(value)
    if test(value) then return value end
    return nil, expected
  end
end

---@param metatable table|string a class's table, or its name for one written in C
---@param expected string
---@return luar.Reader
function check.instance(metatable, expected)
  return check.that(function(value) return getmetatable(value) == metatable end, expected)
end

check.string = check.that(function(value) return type(value) == "string" end, "a string")
check.table = check.that(function(value) return type(value) == "table" end, "a table")
check.numbers = check.that(function(value)
  return type(value) == "table" or getmetatable(value) == "luar.array"
end, "a list or an array")
check.callback = check.that(function(value) return type(value) == "function" end, "a function")
check.material = check.instance("luar.material", "a material, such as luar.material.matte{}")
check.shape = check.instance("luar.shape", "a shape")

--- Going by a class's name does not load it.
local function class_name(value)
  local class = getmetatable(value)
  return type(class) == "table" and rawget(class, "__name") or class
end

--- The classes that are no shapes, but have one.
local HAVE_SHAPES = { ["luar.model"] = "model", ["luar.pool"] = "pool", ["luar.fluid"] = "fluid" }

---@type luar.Reader
function check.item(value)
  if getmetatable(value) == "luar.shape" or getmetatable(value) == "luar.light" then return value end
  local owner = HAVE_SHAPES[class_name(value)]
  return nil, "a shape or a light" .. (owner and (", such as %s:shape() gives"):format(owner) or "")
end

---@return boolean
function check.is_app(value)
  return class_name(value) == "luar.app"
end

local published = setmetatable({}, { __mode = "k" })

--- Raises if a function is one of the library's constructors, given in place of what it makes.
---@param fn function
---@return function
function check.called(fn)
  if published[fn] then check.raise("a constructor stands in place of what it makes: add () to call it") end
  return fn
end

--- Takes a function, as well as what another reader takes.
---@param read luar.Reader
---@return luar.Reader
function check.or_function(read)
  return function(value)
    if type(value) == "function" then return check.called(value) end
    local constant, expected = read(value)
    return constant, expected and expected .. " or a function"
  end
end

---@param least integer
---@param most integer
---@return luar.Reader
function check.integer(least, most)
  local expected = ("a whole number from %d to %d"):format(least, most)
  return function(value)
    local whole = math.type(value) and math.tointeger(value)
    if whole and whole >= least and whole <= most then return whole end
    return nil, expected
  end
end

---@param least number
---@param most number
---@return luar.Reader
function check.range(least, most)
  return check.that(function(value) return math.type(value) and value >= least and value <= most end,
    ("a number from %g to %g"):format(least, most))
end

---@param words string[]
---@return luar.Reader
function check.one_of(words)
  local known = {}
  for _, word in ipairs(words) do known[word] = true end
  return check.that(function(value) return known[value] end, "one of " .. table.concat(words, ", "))
end

--- Takes a list whose every item another reader takes.
---@param read luar.Reader
---@param items string what they should be
---@return luar.Reader
function check.list_of(read, items)
  return check.that(function(list)
    if type(list) ~= "table" then return false end
    for _, item in ipairs(list) do
      if read(item) == nil then return false end
    end
    return true
  end, "a list of " .. items)
end

--- Reads one value, or raises "what: name must be ...".
---@param what string
---@param name string
---@param read luar.Reader
---@return any
function check.value(what, name, read, value)
  local result, expected = read(value)
  if result == nil then core.raise_wrong_value(what, name, expected, value) end
  return result
end

local function raise_unknown(what, name, schema)
  return core.raise_unknown_field(what, name, table.unpack(tables.sorted_keys(schema)))
end

--- Reads a constructor's table into a new one. Any field may be left out, and so may the table.
---@param what string
---@param fields? table
---@param schema table<string, luar.Reader>
---@return table
function check.fields(what, fields, schema)
  local read = {}
  if fields == nil then return read end
  if type(fields) ~= "table" then core.raise_wrong_value(what, "its argument", "a table", fields) end
  for name in pairs(fields) do
    if not schema[name] then raise_unknown(what, name, schema) end
  end
  for name, reader in pairs(schema) do
    local value = fields[name]
    if value ~= nil then read[name] = check.value(what, name, reader, value) end
  end
  return read
end

--- A `__newindex` that lets scripts assign only these fields, and only what their readers take.
---@param what string
---@param schema table<string, luar.Reader>
---@return fun(object: table, name: any, value: any)
function check.assignable(what, schema)
  return function(object, name, value)
    local read = schema[name] or raise_unknown(what, name, schema)
    if value ~= nil then check.value(what, name, read, value) end
    rawset(object, name, value)
  end
end

local function pairs_of_guarded(object)
  return next, debug.getmetatable(object).__index
end

--- An instance of a class, with these fields. It is a proxy, so that every assignment goes through the
--- class's `__newindex`, even to a field that is set.
---@generic T
---@param fields T
---@param class table
---@return T
function check.guarded(fields, class)
  return setmetatable({}, {
    __index = setmetatable(fields, class), __pairs = pairs_of_guarded, __name = class.__name,
    __newindex = function(_, name, value) class.__newindex(fields, name, value) end, __metatable = class,
  })
end

--- A `__newindex` for objects that only their methods change.
---@param what string
---@param advice string
---@return fun(object: table, name: any)
function check.unassignable(what, advice)
  return function(_, name) check.raise("%s has no field '%s' to assign: %s", what, name, advice) end
end

--- Checks again the fields that scripts may have assigned to, and puts them in their standard form.
---@param what string
---@param object table
---@param schema table<string, luar.Reader>
function check.again(what, object, schema)
  for name, read in pairs(schema) do
    if object[name] ~= nil then object[name] = check.value(what, name, read, object[name]) end
  end
end

--- Raises unless a method was called on an instance of its class.
---@param class table|string
---@param method string as in "scene:add"
function check.self(self, class, method)
  if getmetatable(self) ~= class then check.raise("%s: call it with a colon, not a dot", method) end
end

--- Raises if a method was given more than it takes, which it would otherwise silently ignore.
---@param method string as in "scene:raycast"
---@param takes string as in "an origin and a direction"
---@param ... any the arguments after those
function check.no_more(method, takes, ...)
  for i = 1, select("#", ...) do
    if select(i, ...) ~= nil then check.raise("%s: too many arguments: it takes only %s", method, takes) end
  end
end

--- Wraps a function that scripts call, so that their line is known even when they call it in a `return`.
---@generic F: function
---@param implementation F
---@return F
function check.public(implementation)
  local wrapper = core.public(implementation)
  published[wrapper] = true
  return wrapper
end

--- Applies `check.public` to every function in a table.
---@generic T: table
---@param functions T
---@return T
function check.publish(functions)
  local wrapped = {}
  for name, value in pairs(functions) do
    wrapped[name] = type(value) == "function" and check.public(value) or value
  end
  return wrapped
end

--- The same for the methods of a class, in place.
---@param class table
function check.publish_methods(class)
  for name, method in pairs(check.publish(class)) do class[name] = method end
end

return check
