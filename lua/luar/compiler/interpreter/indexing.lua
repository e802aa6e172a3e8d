--- `object[key]` and `object[key] = value`, with their metamethods.
local Graph = require "luar.compiler.graph"
local arrays = require "luar.compiler.values.arrays"
local raw = require "luar.compiler.interpreter.raw"
local values = require "luar.compiler.values"

local kind, type_of, map = values.kind, values.type, values.map
local LONGEST_CHAIN = 100

local indexing = {}

--- A placeholder for a result that needs more than a lookup: a call to its `handler`, or else an error.
local Pending = {}

local function is_pending(value)
  return debug.getmetatable(value) == Pending
end

local function only_pending(value)
  return is_pending(value) and value or values.UNUSED
end

local function all_but_pending(value)
  if is_pending(value) then return values.UNUSED end
  return value
end

local NOT_INDEXABLE = {}
for _, name in ipairs{ "nil", "boolean", "number", "string", "function", "userdata", "thread" } do
  NOT_INDEXABLE[name] = setmetatable({ type = name }, Pending)
end

local function pending(object, handler)
  if handler == nil then return NOT_INDEXABLE[type_of(object)] end
  return setmetatable({ object = object, handler = handler }, Pending)
end

--- Neither the object nor the key varies.
local function find(vm, object, key, depth)
  if type(object) == "userdata" and getmetatable(object) == "luar.image" then return object[key] end
  if arrays.is_native(object) then return key ~= 0 and object[key] or nil end
  local own = raw.get(vm, object, key)
  if own ~= nil and kind(own) ~= "choice" then return own end
  if depth > LONGEST_CHAIN then return vm:refuse("'__index' chain too long; possible loop") end
  local inherited = map(vm.graph, raw.metamethod(vm, object, "__index"), function(handler)
    if type_of(handler) == "table" then return find(vm, handler, key, depth + 1) end
    return pending(object, handler)
  end)
  if inherited == nil then return own end
  return map(vm.graph, own, function(item)
    if item == nil then return inherited end
    return item
  end)
end

--- A choice between plain keys and numbers.
local function usable_key(vm, key)
  return map(vm.graph, key, function(item)
    if kind(item) == "string" then return vm:refuse(values.VARYING_TEXT) end
    if kind(item) ~= "boolean" then return vm.parameters:specialize(item) end
    return values.new("choice", { mask = item.mask, count = 2, true, false })
  end)
end

local function look_up(vm, objects, key)
  if kind(key) == "number" then
    return raw.get_computed(vm, objects, key, function(object)
      return map(vm.graph, raw.metamethod(vm, object, "__index"), function(handler)
        return pending(object, handler)
      end)
    end)
  end
  if kind(objects) ~= "choice" then return find(vm, objects, key, 1) end
  return raw.read_each(vm, objects, values.key(key), function(object) return find(vm, object, key, 1) end)
end

local function fail_to_index(vm, type_name)
  local frame = vm.frames[#vm.frames]
  vm:fail(("attempt to index a %s value%s"):format(type_name, frame:hint(type_name)))
end

---@param vm luar.Compilation
function indexing.get(vm, object, key)
  local graph = vm.graph
  local found
  if kind(key) then
    found = map(graph, usable_key(vm, key), function(item) return look_up(vm, object, item) end)
  else
    found = look_up(vm, object, key)
  end
  local unfinished = values.where(graph, found, is_pending)
  if unfinished == Graph.FALSE then return found end
  return (vm:branch(unfinished, function()
    return vm:each(map(graph, found, only_pending), function(step)
      if step.type then return fail_to_index(vm, step.type) end
      if type_of(step.handler) == "function" then return vm:call(step.handler, step.object, key) end
      return indexing.get(vm, step.handler, key)
    end)
  end, function() return map(graph, found, all_but_pending) end))
end

--- As `rawget`.
---@param vm luar.Compilation
function indexing.get_raw(vm, objects, keys)
  return map(vm.graph, usable_key(vm, keys), function(key)
    if kind(key) == "number" then return raw.get_computed(vm, objects, key, function() end) end
    return map(vm.graph, objects, function(object) return raw.get(vm, object, key) end)
  end)
end

--- As `rawset`.
---@param vm luar.Compilation
function indexing.set_raw(vm, objects, keys, value)
  if kind(objects) ~= "choice" and not kind(keys) then return raw.set(vm, objects, keys, value) end
  vm:each(objects, function(object)
    vm:each(usable_key(vm, keys), function(key) raw.set(vm, object, key, value) end)
  end)
end

local function set_one(vm, object, key, value)
  if type_of(object) ~= "table" then return fail_to_index(vm, type_of(object)) end
  local function set_own() indexing.set_raw(vm, object, key, value) end
  local handlers = raw.metamethod(vm, object, "__newindex")
  if handlers == nil then return set_own() end
  vm:branch(values.is(vm.graph, indexing.get_raw(vm, object, key), "nil"), function()
    vm:each(handlers, function(handler)
      if handler == nil then return set_own() end
      if type_of(handler) == "function" then return vm:call(handler, object, key, value) end
      indexing.set(vm, handler, key, value)
    end)
  end, set_own)
end

---@param vm luar.Compilation
function indexing.set(vm, objects, key, value)
  if kind(objects) ~= "choice" then return set_one(vm, objects, key, value) end
  vm:each(objects, function(object) set_one(vm, object, key, value) end)
end

return indexing
