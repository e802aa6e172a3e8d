--- Lua's operators on any values: folded, compiled, passed to a metamethod, or an error, as each point needs.
local Graph = require "luar.compiler.graph"
local arrays = require "luar.compiler.values.arrays"
local core = require "luar.core"
local masks = require "luar.compiler.values.masks"
local numbers = require "luar.compiler.values.numbers"
local raw = require "luar.compiler.interpreter.raw"
local values = require "luar.compiler.values"

local TRUE, FALSE = Graph.TRUE, Graph.FALSE
local kind, type_of, map = values.kind, values.type, values.map

local MAX_ENUMERATED_INTEGER = 16

local operators = {}

local FOLDS = {
  __add = function(a, b) return a + b end,
  __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end,
  __div = function(a, b) return a / b end,
  __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end,
  __idiv = function(a, b) return a // b end,
  __unm = function(a) return -a end,
  __band = function(a, b) return a & b end,
  __bor = function(a, b) return a | b end,
  __bxor = function(a, b) return a ~ b end,
  __shl = function(a, b) return a << b end,
  __shr = function(a, b) return a >> b end,
  __bnot = function(a) return ~a end,
  __lt = function(a, b) return a < b end,
  __le = function(a, b) return a <= b end,
}
local ON_BITS = { __band = true, __bor = true, __bxor = true, __shl = true, __shr = true, __bnot = true }
local BY_ZERO = { __mod = "attempt to perform 'n%0'", __idiv = "attempt to perform 'n//0'" }

local function both_are(graph, a, b, type_name)
  return masks.both(graph, values.is(graph, a, type_name), values.is(graph, b, type_name))
end

local function map_pair(graph, a, b, transform)
  return map(graph, a, function(left)
    return map(graph, b, function(right) return transform(left, right) end)
  end)
end

--- The first type that an operand can have, other than the wanted one.
local function wrong_type(wanted, ...)
  for i = 1, select("#", ...) do
    local alternatives = values.alternatives((select(i, ...)))
    for j = 1, alternatives.n do
      if type_of(alternatives[j]) ~= wanted then return type_of(alternatives[j]) end
    end
  end
  return wanted
end
operators.wrong_type = wrong_type

--- Calls the first operand's metamethod, or else the second's, or else `otherwise`.
local function by_metamethod(vm, event, a, b, otherwise)
  local graph, first = vm.graph, raw.metamethod(vm, a, event)
  local lacking = values.is(graph, first, "nil")
  local handler = first
  if lacking ~= FALSE then handler = values.choose(graph, lacking, raw.metamethod(vm, b, event), first) end
  return (vm:branch(values.is(graph, handler, "nil"), otherwise, function()
    return vm:call(handler, a, b)
  end))
end

local function fail_on(vm, action, type_name)
  vm:fail(("attempt to %s a %s value%s"):format(action, type_name, vm:hint(type_name)))
end

local function integer_operand(vm, operand)
  if vm.parameters:has(operand) and operand.is_integer == FALSE then
    operand = vm.parameters:specialize(operand)
  end
  local constant = type(operand) == "number" and math.tointeger(operand)
  local integer, inexact = numbers.to_integer(vm.graph, numbers.lift(vm.graph, constant or operand))
  if type(operand) == "number" then inexact = constant and FALSE or TRUE end
  vm:fail_where(inexact, "number has no integer representation")
  return integer
end

--- Whether an operator compiles differently when it knows its second operand.
local function needs_constant(parameters, event, a, b)
  if event == "__pow" then return parameters:assume(numbers.is_special_exponent, b) end
  return event == "__band"
    or event == "__mod" and a.is_integer ~= FALSE and parameters:assume(numbers.is_special_divisor, b)
end

local function calculate(vm, event, a, b)
  local graph, parameters = vm.graph, vm.parameters
  if type(a) == "number" and type(b) == "number" then
    local done, result = core.try(FOLDS[event], a, b)
    if done then return result end
  end
  if parameters:cover(a, b) then
    return parameters:calculate(FOLDS[event], a, b)
      or calculate(vm, event, parameters:specialize(a), parameters:specialize(b))
  end
  if parameters:has(b) and needs_constant(parameters, event, a, b) then b = parameters:specialize(b) end
  if ON_BITS[event] then
    return numbers.operators[event](graph, integer_operand(vm, a), integer_operand(vm, b))
  end
  local left, right = numbers.lift(graph, a), numbers.lift(graph, b)
  if BY_ZERO[event] and (not right.constant or b == 0) then
    local zero = right.constant and TRUE or graph:apply("equal", right.float, Graph.ZERO)
    local both_integers = masks.both(graph, left.is_integer, right.is_integer)
    vm:fail_where(masks.both(graph, both_integers, zero), BY_ZERO[event])
  end
  return numbers.operators[event](graph, left, right)
end

--- A unary operator takes its operand twice, as its metamethod does.
---@param vm luar.Compilation
---@param event string the metamethod's name
function operators.arithmetic(vm, event, a, b)
  if type_of(a) == "number" and type_of(b) == "number" then return calculate(vm, event, a, b) end
  local graph = vm.graph
  return (vm:branch(both_are(graph, a, b, "number"), function()
    return calculate(vm, event, values.as_number(graph, a), values.as_number(graph, b))
  end, function()
    return by_metamethod(vm, event, a, b, function()
      local action = ON_BITS[event] and "perform bitwise operation on" or "perform arithmetic on"
      fail_on(vm, action, wrong_type("number", a, b))
    end)
  end))
end

local function order_numbers(graph, event, a, b)
  if type(a) == "number" and type(b) == "number" then return FOLDS[event](a, b) end
  if graph.parameters:cover(a, b) then return graph.parameters:assume(FOLDS[event], a, b) end
  local compare = event == "__lt" and numbers.less or numbers.less_equal
  return values.boolean(compare(graph, numbers.lift(graph, a), numbers.lift(graph, b)))
end

local function order_others(vm, event, a, b)
  return vm:branch(both_are(vm.graph, a, b, "string"), function()
    return map_pair(vm.graph, a, b, function(left, right)
      if type_of(left) ~= "string" or type_of(right) ~= "string" then return values.UNUSED end
      if kind(left) or kind(right) then return vm:refuse(values.VARYING_TEXT) end
      return FOLDS[event](left, right)
    end)
  end, function()
    return by_metamethod(vm, event, a, b, function()
      local hint = vm:hint(wrong_type("number", a, b))
      local left, right = wrong_type("number", a), wrong_type("number", b)
      vm:fail(("attempt to compare %s with %s%s"):format(left, right, hint))
    end)
  end)
end

---@param vm luar.Compilation
---@param event "__lt"|"__le"
---@return luar.GraphNode
function operators.order(vm, event, a, b)
  local graph = vm.graph
  return values.truth(graph, (vm:branch(both_are(graph, a, b, "number"), function()
    return order_numbers(graph, event, values.as_number(graph, a), values.as_number(graph, b))
  end, function() return order_others(vm, event, a, b) end)))
end

local function are_equal(vm, a, b)
  local graph, shared = vm.graph, type_of(a) == type_of(b) and type_of(a)
  if not (shared and (kind(a) or kind(b))) then return rawequal(a, b) end
  if vm.parameters:cover(a, b) then return vm.parameters:assume(rawequal, a, b) end
  if shared == "number" then
    return values.boolean(numbers.equal(graph, numbers.lift(graph, a), numbers.lift(graph, b)))
  elseif shared == "boolean" then
    local differ = graph:apply("bit_xor", values.truth(graph, a), values.truth(graph, b))
    return values.boolean(masks.invert(graph, differ))
  elseif shared == "string" then
    return vm:refuse(values.VARYING_TEXT)
  elseif kind(a) and kind(b) and a.is_copy and b.is_copy and a ~= b and not raw.metamethod(vm, a, "__eq") then
    return vm:refuse("cannot compare tables that a loop has passed on under two names; compare their fields")
  end
  return rawequal(a, b)
end

local function is_nil(value)
  return value == nil
end

--- As `rawequal`.
---@param vm luar.Compilation
---@return luar.GraphNode
function operators.identical(vm, a, b)
  if b == nil then return values.where(vm.graph, a, is_nil) end
  return values.truth(vm.graph, map_pair(vm.graph, a, b, function(left, right)
    return are_equal(vm, left, right)
  end))
end

---@param vm luar.Compilation
---@return luar.GraphNode
function operators.equal(vm, a, b)
  local graph, identical = vm.graph, operators.identical(vm, a, b)
  local distinct_tables = masks.both(graph, both_are(graph, a, b, "table"), masks.invert(graph, identical))
  if distinct_tables == FALSE then return identical end
  return values.truth(graph, (vm:branch(distinct_tables, function()
    return by_metamethod(vm, "__eq", a, b, function() return false end)
  end, function() return values.boolean(identical) end)))
end

local function own_length(vm, object)
  if type(object) == "string" then return #object end
  if kind(object) == "string" then return vm:refuse(values.VARYING_TEXT) end
  if type_of(object) == "table" then return raw.length(vm, object) end
end

--- As `rawlen`.
---@param vm luar.Compilation
function operators.raw_length(vm, value)
  local length = map(vm.graph, value, function(object) return own_length(vm, object) end)
  vm:branch(values.is(vm.graph, length, "nil"), function()
    fail_on(vm, "get length of", wrong_type("table", value))
  end, function() end)
  return values.as_number(vm.graph, length)
end

---@param vm luar.Compilation
function operators.length(vm, value)
  if arrays.is_native(value) then return #value end
  return by_metamethod(vm, "__len", value, value, function() return operators.raw_length(vm, value) end)
end

--- What stands for a string or number in a message.
---@return string
function operators.text(value)
  if kind(value) == "string" then return value.text end
  return (type(value) == "string" or type(value) == "number") and tostring(value) or "?"
end

local function is_text(value)
  return type_of(value) == "string" or type_of(value) == "number"
end

--- A small integer as a choice between its values, so that it can be part of a name.
local function enumerate_integer(vm, value)
  value = vm.parameters:specialize(value)
  if kind(value) ~= "number" or value.is_integer == FALSE then return value end
  vm.parameters:need_exact_bounds()
  if value.bound > MAX_ENUMERATED_INTEGER then return value end
  local graph, bound = vm.graph, math.floor(value.bound)
  vm:fail_where(masks.invert(graph, value.is_integer), values.VARYING_TEXT)
  local texts = {}
  for n = -bound, bound do texts[#texts + 1] = tostring(n) end
  return values.pick(graph, graph:apply("add", value.float, graph:float(bound)), texts, #texts)
end

---@param vm luar.Compilation
function operators.concatenate(vm, a, b)
  local graph = vm.graph
  local both_text = masks.both(graph, values.where(graph, a, is_text), values.where(graph, b, is_text))
  return (vm:branch(both_text, function()
    return map_pair(graph, enumerate_integer(vm, a), enumerate_integer(vm, b), function(left, right)
      local text = operators.text(left) .. operators.text(right)
      return (kind(left) or kind(right)) and values.new("string", { text = text }) or text
    end)
  end, function()
    return by_metamethod(vm, "__concat", a, b, function()
      fail_on(vm, "concatenate", wrong_type("string", a, b))
    end)
  end))
end

return operators
