--- C functions that compile directly to nodes, keyed by the function. Each takes the compilation first.
local Graph = require "luar.compiler.graph"
local core = require "luar.core"
local heap = require "luar.compiler.values.heap"
local indexing = require "luar.compiler.interpreter.indexing"
local masks = require "luar.compiler.values.masks"
local numbers = require "luar.compiler.values.numbers"
local operators = require "luar.compiler.interpreter.operators"
local raw = require "luar.compiler.interpreter.raw"
local values = require "luar.compiler.values"
local vec3 = require "luar.vec3"

local kind, type_of, map = values.kind, values.type, values.map

---@type table<function, fun(vm: luar.Compilation, ...): ...>
local intrinsics = {}

local function expect(vm, name, position, value, type_name)
  local wrong = masks.invert(vm.graph, values.is(vm.graph, value, type_name))
  if wrong == Graph.FALSE then return end
  local got = operators.wrong_type(type_name, value)
  vm:fail_where(wrong, ("bad argument #%d to '%s' (%s expected, got %s)%s")
    :format(position, name, type_name, got, vm:hint(got)))
end

local function number(vm, name, position, value)
  expect(vm, name, position, value, "number")
  return numbers.lift(vm.graph, values.as_number(vm.graph, value))
end

local function floats(nodes)
  for i, node in ipairs(nodes) do nodes[i] = numbers.float(node) end
  return table.unpack(nodes)
end

for _, name in ipairs{ "sqrt", "exp", "sin", "cos", "asin", "acos" } do
  intrinsics[math[name]] = function(vm, x)
    return numbers.float(vm.graph:apply(name, number(vm, name, 1, x).float))
  end
end

for _, name in ipairs{ "min", "max" } do
  intrinsics[math[name]] = function(vm, ...)
    local best = number(vm, name, 1, (...))
    for i = 2, select("#", ...) do
      best = numbers[name](vm.graph, best, number(vm, name, i, (select(i, ...))))
    end
    return best
  end
end

intrinsics[math.abs] = function(vm, x) return numbers.abs(vm.graph, number(vm, "abs", 1, x)) end

intrinsics[math.atan] = function(vm, y, x)
  local rise, run = number(vm, "atan", 1, y), number(vm, "atan", 2, x or 1)
  return numbers.float(vm.graph:apply("atan", rise.float, run.float))
end

intrinsics[math.log] = function(vm, x, base)
  local function log2(position, value)
    if type(value) == "number" or vm.parameters:has(value) then return vm:call(math.log, value, 2) end
    return numbers.float(vm.graph:apply("log2", number(vm, "log", position, value).float))
  end
  return operators.arithmetic(vm, "__div", log2(1, x), log2(2, base or math.exp(1)))
end

intrinsics[math.floor] = function(vm, x)
  x = number(vm, "floor", 1, x)
  return numbers.rounded(vm.graph, x, vm.graph:apply("floor", x.float))
end

intrinsics[math.ceil] = function(vm, x)
  local graph, operand = vm.graph, number(vm, "ceil", 1, x)
  local below = graph:apply("floor", graph:apply("negate", operand.float))
  return numbers.rounded(graph, operand, graph:apply("subtract", Graph.ZERO, below))
end

intrinsics[math.tointeger] = function(vm, x)
  return map(vm.graph, x, function(item)
    if type_of(item) ~= "number" then return nil end
    local integer, inexact = numbers.to_integer(vm.graph, numbers.lift(vm.graph, item))
    return values.choose(vm.graph, inexact, nil, integer)
  end)
end

intrinsics[math.type] = function(vm, x)
  return map(vm.graph, x, function(item)
    if type_of(item) ~= "number" then return nil end
    return values.choose(vm.graph, numbers.lift(vm.graph, item).is_integer, "integer", "float")
  end)
end

for name, fn in pairs(core.noise) do
  intrinsics[fn] = function(vm, ...)
    local arguments = { vm.path.guard }
    for i = 1, core.tape.operations[name].arguments - 1 do
      arguments[i + 1] = number(vm, name, i, (select(i, ...))).float
    end
    return floats{ vm.graph:apply(name, table.unpack(arguments)) }
  end
end

local function read_image(vm, op, images, first, second)
  return vm:each(images, function(image)
    if kind(image) or getmetatable(image) ~= "luar.image" then
      return vm:fail("call an image's methods with a colon")
    end
    return floats{ vm.graph:intern{ op = op, resource = image, vm.path.guard, first.float, second.float } }
  end)
end

intrinsics[core.image_methods.sample] = function(vm, image, u, v)
  u, v = number(vm, "sample", 1, u), number(vm, "sample", 2, v)
  local r, g, b, alpha = read_image(vm, "sample", image, u, v)
  return vm:call(vec3, r, g, b), alpha
end

intrinsics[core.image_methods.get] = function(vm, image, x, y)
  local graph, place = vm.graph, { number(vm, "get", 1, x), number(vm, "get", 2, y) }
  for i, side in ipairs{ "width", "height" } do
    local _, inexact = numbers.to_integer(graph, place[i])
    local inside = masks.both(graph, operators.order(vm, "__le", 0, place[i]),
      operators.order(vm, "__lt", place[i], indexing.get(vm, image, side)))
    vm:fail_where(masks.either(graph, inexact, masks.invert(graph, inside)),
      ("image:get: %s must be a whole number from 0 to the %s less one"):format(i == 1 and "x" or "y", side))
  end
  return read_image(vm, "texel", image, place[1], place[2])
end

--- For a method that takes a point, and is one operation on the resource that its object gives.
---@param resource_of fun(object: userdata): any may raise
local function point_method(class, name, op, resource_of)
  return function(vm, objects, ...)
    local point, arguments = vm:call(vec3, ...), {}
    for i, axis in ipairs{ "x", "y", "z" } do
      arguments[i] = number(vm, name, i, indexing.get(vm, point, axis)).float
    end
    return vm:each(objects, function(object)
      if kind(object) or getmetatable(object) ~= "luar." .. class then
        return vm:fail(("call it with a colon, as in %s:%s(...)"):format(class, name))
      end
      local ok, resource = pcall(resource_of, object)
      if not ok then return vm:fail((resource:gsub("^.-:%d+: ", ""))) end
      return floats{ vm.graph:intern{ op = op, resource = resource, vm.path.guard, table.unpack(arguments) } }
    end)
  end
end

intrinsics[core.grid_methods.sample] = point_method("grid", "sample", "grid", function(grid) return grid end)
intrinsics[core.distance] = point_method("shape", "distance", "distance", core.distance_field)

intrinsics[type] = function(vm, value) return map(vm.graph, value, type_of) end
intrinsics[rawget] = indexing.get_raw
intrinsics[rawlen] = operators.raw_length
intrinsics[rawequal] = function(vm, a, b) return values.boolean(operators.identical(vm, a, b)) end

intrinsics[rawset] = function(vm, object, key, value)
  indexing.set_raw(vm, object, key, value)
  return object
end

intrinsics[setmetatable] = function(vm, object, class)
  expect(vm, "setmetatable", 1, object, "table")
  indexing.set_raw(vm, object, heap.METATABLE, class)
  return object
end

intrinsics[debug.setmetatable] = intrinsics[setmetatable]

intrinsics[getmetatable] = function(vm, objects)
  local shown = raw.metamethod(vm, objects, "__metatable")
  local class = map(vm.graph, objects, function(object) return raw.metatable(vm, object) end)
  return values.choose(vm.graph, values.is(vm.graph, shown, "nil"), class, shown)
end

--- The key after another, though its value may be nil at some points.
local function key_after(vm, object, key)
  local keys = raw.keys(vm, object)
  key = vm.parameters:specialize(key)
  if kind(key) == "number" then return vm:refuse("`next` cannot be compiled for a computed key") end
  if key == nil then return keys[1] end
  if not kind(object) and raw.get(vm, object, key) ~= nil then return (next(object, key)) end
  for _, candidate in ipairs(kind(object) and keys or {}) do
    if raw.precedes(key, candidate) then return candidate end
  end
end

intrinsics[next] = function(vm, objects, keys)
  expect(vm, "next", 1, objects, "table")
  local key = map(vm.graph, objects, function(object)
    return map(vm.graph, keys, function(before) return key_after(vm, object, before) end)
  end)
  local value = indexing.get_raw(vm, objects, key)
  local has_key = masks.invert(vm.graph, values.is(vm.graph, key, "nil"))
  local skipped = masks.both(vm.graph, has_key, values.is(vm.graph, value, "nil"))
  return vm:branch(skipped, function()
    return vm:call(next, objects, key)
  end, function() return key, value end)
end

intrinsics[select] = function(vm, which, ...)
  which = vm.parameters:specialize(which)
  if kind(which) then return indexing.get(vm, vm:table{ ... }, which) end
  local results = table.pack(pcall(select, which, ...))
  if not results[1] then return vm:fail(results[2]) end
  return table.unpack(results, 2, results.n)
end

intrinsics[table.unpack] = function(vm, list, first, last)
  first = vm.parameters:specialize(first or 1)
  last = vm.parameters:specialize(last or operators.length(vm, list))
  if type(first) ~= "number" or type(last) ~= "number" then
    return vm:refuse("table.unpack needs a length that is the same at every point; index the table instead")
  end
  local items = {}
  for i = first, last do items[i] = indexing.get(vm, list, i) end
  return table.unpack(items, first, last)
end

intrinsics[error] = function(vm, message, level)
  level = vm.parameters:specialize(level)
  local place = vm:place(math.type(level) == "integer" and math.max(level, 1) or 1)
  vm:each(message, function(text) vm:fail(operators.text(vm.parameters:specialize(text)), place) end)
end

intrinsics[core.users_line] = function() return "" end -- every message gets its place anyway

intrinsics[core.raise_wrong_value] = function(vm, ...)
  local what, name, expected, value = ...
  local text = operators.text
  local class = type(value) == "userdata" and getmetatable(value)
  vm:fail(("%s: %s must be %s%s"):format(text(what), text(name), text(values.alternatives(expected)[1]),
    type(class) == "string" and ", got a " .. class or ""))
end

intrinsics[tostring] = function(_, value) return values.new("string", { text = operators.text(value) }) end

intrinsics[string.format] = function(_, format)
  return values.new("string", { text = (operators.text(format):gsub("%%[-+ #%d.]*%a", "?")) })
end

--- A list of a string's characters, or their codes, by their places from either end.
local function read_character(vm, texts, place, convert)
  local lists = map(vm.graph, texts, function(text)
    if type(text) ~= "string" then return kind(text) == "string" and vm:refuse(values.VARYING_TEXT) or nil end
    local list = {}
    for i = 1, #text do list[i], list[i - #text - 1] = convert(text, i, i), convert(text, i, i) end
    return vm:table(list)
  end)
  return indexing.get(vm, lists, place)
end

local function expect_one_character(vm, first, last)
  if not values.same(first, last) then
    vm:refuse("a computed place in a string can give only one character")
  end
end

intrinsics[string.byte] = function(vm, text, first, last)
  expect_one_character(vm, first, last or first)
  return read_character(vm, text, first or 1, string.byte)
end

intrinsics[string.sub] = function(vm, text, first, last)
  expect_one_character(vm, first, last)
  return map(vm.graph, read_character(vm, text, first, string.sub), function(character)
    return character or ""
  end)
end

return intrinsics
