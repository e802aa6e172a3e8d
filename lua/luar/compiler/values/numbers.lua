--- Lua's numbers, when they vary from point to point.
---
--- Whether one is an integer can vary too, so each is computed both ways, and what goes unused is dropped
--- later.
--- These functions take and return luar.VaryingNumbers; `lift` makes one of a plain number.
local Graph = require "luar.compiler.graph"
local masks = require "luar.compiler.values.masks"

local TRUE, FALSE, ZERO = Graph.TRUE, Graph.FALSE, Graph.ZERO
local EXACT_IN_FLOAT, LONGEST_PRODUCT = 2 ^ 24, 16

---@class luar.VaryingNumber
---@field float luar.GraphNode its value, rounded, even where it is an integer
---@field is_integer luar.GraphNode the mask of where it is an integer
---@field low luar.GraphNode the integer's halves, which mean nothing elsewhere
---@field high luar.GraphNode
---@field bound number the integer's size is at most this
---@field constant? number what was lifted
local Number = {}

local numbers = { class = Number }

---@return luar.VaryingNumber
function numbers.new(float, is_integer, low, high, bound)
  if is_integer == FALSE then low, high, bound = ZERO, ZERO, 0 end
  local number = { float = float, is_integer = is_integer, low = low, high = high, bound = bound }
  return setmetatable(number, Number)
end

---@param node luar.GraphNode
---@return luar.VaryingNumber
function numbers.float(node)
  return numbers.new(node, FALSE)
end

---@return luar.VaryingNumber
function numbers.integer(graph, low, high, bound)
  return numbers.new(graph:apply("to_float", low, high), TRUE, low, high, bound or math.huge)
end

---@param graph luar.Graph
---@param value number|luar.VaryingNumber
---@return luar.VaryingNumber
function numbers.lift(graph, value)
  if type(value) ~= "number" then return value end
  local number = math.type(value) == "float" and numbers.float(graph:float(value))
    or numbers.new(graph:float(value), TRUE, graph:word(value), graph:word(value >> 32), math.abs(value / 1))
  number.constant = value
  return number
end

---@return luar.VaryingNumber
function numbers.select(graph, mask, a, b)
  local function half(name)
    if a.is_integer == FALSE or b.is_integer == FALSE then return (a.is_integer == FALSE and b or a)[name] end
    return graph:apply("select", mask, a[name], b[name])
  end
  local float = graph:apply("select", mask, a.float, b.float)
  local is_integer = masks.select(graph, mask, a.is_integer, b.is_integer)
  return numbers.new(float, is_integer, half("low"), half("high"), math.max(a.bound, b.bound))
end

--- The number at a place, counted from 0, in a list.
---@return luar.VaryingNumber
function numbers.lookup(graph, index, list)
  local function part(name)
    local words = {}
    for i, number in ipairs(list) do words[i] = number[name] end
    return graph:lookup(index, words)
  end
  local bound, is_integer = 0, part("is_integer")
  if is_integer == FALSE then return numbers.float(part("float")) end
  for _, number in ipairs(list) do bound = math.max(bound, number.bound) end
  return numbers.new(part("float"), is_integer, part("low"), part("high"), bound)
end

--- A float that is whole, as an integer wherever it fits one.
---@return luar.VaryingNumber
function numbers.rounded(graph, a, float)
  if a.is_integer == TRUE then return a end
  local fits = graph:apply("fits_integer", float)
  local low, high = graph:apply("to_integer", float)
  local result = numbers.new(float, fits, low, high, math.huge)
  return a.bound <= EXACT_IN_FLOAT and result or numbers.select(graph, a.is_integer, a, result)
end

--- The number as an integer, and the mask of where it has no such form.
---@return luar.VaryingNumber, luar.GraphNode
function numbers.to_integer(graph, a)
  if a.is_integer == TRUE then return a, FALSE end
  local result = numbers.rounded(graph, a, a.float)
  local exact = masks.both(graph, result.is_integer,
    graph:apply("equal", a.float, graph:apply("floor", a.float)))
  return numbers.new(a.float, TRUE, result.low, result.high, math.huge), masks.invert(graph, exact)
end

local function on_integers(graph, op, a, b)
  return graph:apply(op, a.low, a.high, b.low, b.high)
end

--- An operation that gives an integer for two integers. While they are small, floats give the same answer.
local function integer_or_float(graph, a, b, float, bound, integer_halves)
  local is_integer = masks.both(graph, a.is_integer, b.is_integer)
  if is_integer == FALSE then return numbers.float(float) end
  local low, high = integer_halves()
  if bound ~= bound then bound = math.huge end
  if math.max(a.bound, b.bound, bound) > EXACT_IN_FLOAT then
    float = graph:apply("select", is_integer, graph:apply("to_float", low, high), float)
  end
  return numbers.new(float, is_integer, low, high, bound)
end

local function is_power_of_two(value)
  return value and value >= 2 ^ -30 and value <= 2 ^ 62 and 2 ^ math.floor(math.log(value, 2)) == value
end

local function float_modulo(graph, a, b)
  if not is_power_of_two(b.constant) then return graph:apply("modulo", a.float, b.float) end
  local quotient_floor = graph:apply("floor", graph:apply("multiply", a.float, graph:float(1 / b.constant)))
  return graph:apply("add", a.float, graph:apply("multiply", quotient_floor, graph:float(-b.constant)))
end

local function repeated_product(graph, base, count)
  if count == 1 then return base end
  local root = repeated_product(graph, base, count // 2)
  local square = graph:apply("multiply", root, root)
  return count % 2 == 0 and square or graph:apply("multiply", square, base)
end

--- By metamethod name. Division by an integer zero, and bits of a float, are for the caller to rule out.
---@type table<string, fun(graph: luar.Graph, a: luar.VaryingNumber, b?: table): luar.VaryingNumber>
local operators = {}
numbers.operators = operators

for name, op in pairs{ __add = "add", __sub = "subtract" } do
  operators[name] = function(graph, a, b)
    -- Adding zero is not skipped, since it turns -0.0 into 0.0.
    local float = op == "add" and graph:intern{ op = op, a.float, b.float }
      or graph:apply(op, a.float, b.float)
    return integer_or_float(graph, a, b, float, a.bound + b.bound, function()
      return on_integers(graph, "integer_" .. op, a, b)
    end)
  end
end

function operators.__mul(graph, a, b)
  local product = (a.is_integer == FALSE or b.is_integer == FALSE)
    and graph:apply("multiply", a.float, b.float)
    or graph:apply("multiply_add", a.float, b.float, ZERO) -- integers have no -0
  return integer_or_float(graph, a, b, product, a.bound * b.bound, function()
    return on_integers(graph, "integer_multiply", a, b)
  end)
end

function operators.__unm(graph, a)
  if a.is_integer == FALSE then return numbers.float(graph:apply("negate", a.float)) end
  return operators.__sub(graph, numbers.lift(graph, 0), a)
end

function operators.__div(graph, a, b)
  if not is_power_of_two(b.constant) then return numbers.float(graph:apply("divide", a.float, b.float)) end
  return numbers.float(graph:apply("multiply", a.float, graph:float(1 / b.constant)))
end

function operators.__idiv(graph, a, b)
  local quotient = graph:apply("floor", operators.__div(graph, a, b).float)
  return integer_or_float(graph, a, b, quotient, math.huge, function()
    return on_integers(graph, "integer_divide", a, b)
  end)
end

--- Whether the remainder of an integer compiles differently when this divisor is known.
---@param divisor number
---@return boolean
function numbers.is_special_divisor(divisor)
  return divisor % 1 == 0
end

function operators.__mod(graph, a, b)
  local divisor = b.is_integer == FALSE and b.constant and math.tointeger(b.constant)
  if divisor and divisor > 0 and a.bound > EXACT_IN_FLOAT then -- as in `hash % 2^32`, which doubles get right
    return numbers.float(operators.__mod(graph, a, numbers.lift(graph, divisor)).float)
  end
  return integer_or_float(graph, a, b, float_modulo(graph, a, b), math.max(b.bound - 1, 0), function()
    if not is_power_of_two(b.constant) then return select(3, on_integers(graph, "integer_divide", a, b)) end
    local bits = operators.__band(graph, a, numbers.lift(graph, b.constant - 1))
    return bits.low, bits.high
  end)
end

---@param exponent number
---@return boolean
function numbers.is_special_exponent(exponent)
  return exponent == 0.5 or exponent % 1 == 0 and exponent > 0 and exponent <= LONGEST_PRODUCT
end

function operators.__pow(graph, a, b)
  if not (b.constant and numbers.is_special_exponent(b.constant)) then
    return numbers.float(graph:apply("power", a.float, b.float))
  end
  if b.constant == 0.5 then return numbers.float(graph:apply("sqrt", a.float)) end
  return numbers.float(repeated_product(graph, a.float, math.tointeger(b.constant)))
end

for name, op in pairs{ __band = "bit_and", __bor = "bit_or", __bxor = "bit_xor" } do
  operators[name] = function(graph, a, b)
    local bound = name == "__band" and b.constant and b.constant >= 0 and b.bound or nil
    return numbers.integer(graph, graph:apply(op, a.low, b.low), graph:apply(op, a.high, b.high), bound)
  end
end

function operators.__bnot(graph, a)
  return operators.__bxor(graph, a, numbers.lift(graph, -1))
end

function operators.__shl(graph, a, b)
  return numbers.integer(graph, on_integers(graph, "integer_shift", a, b))
end

function operators.__shr(graph, a, b)
  local count = b.constant and numbers.lift(graph, -b.constant) or operators.__unm(graph, b)
  return operators.__shl(graph, a, count)
end

--- Integers that floats cannot hold are compared as integers.
local function comparison(float_op, integer_test)
  return function(graph, a, b)
    local of_floats = graph:apply(float_op, a.float, b.float)
    if math.min(a.bound, b.bound) < EXACT_IN_FLOAT then return of_floats end
    local both_integers = masks.both(graph, a.is_integer, b.is_integer)
    return masks.select(graph, both_integers, integer_test(graph, a, b), of_floats)
  end
end

--- These give masks.
numbers.less = comparison("less", function(graph, a, b) return on_integers(graph, "integer_less", a, b) end)
numbers.less_equal = comparison("less_equal", function(graph, a, b)
  return masks.invert(graph, on_integers(graph, "integer_less", b, a))
end)
numbers.equal = comparison("equal", function(graph, a, b)
  return masks.both(graph, graph:apply("bit_equal", a.low, b.low), graph:apply("bit_equal", a.high, b.high))
end)

--- `b` where the mask is true and else `a`, when the operation `op` gives the same float more quickly.
local function select_with_op(graph, mask, a, b, op, ...)
  local result = numbers.select(graph, mask, b, a)
  result.float = graph:apply(op, ...)
  return result
end

function numbers.min(graph, a, b)
  return select_with_op(graph, numbers.less(graph, b, a), a, b, "min", a.float, b.float)
end

function numbers.max(graph, a, b)
  return select_with_op(graph, numbers.less(graph, a, b), a, b, "max", a.float, b.float)
end

function numbers.abs(graph, a)
  if a.is_integer == FALSE then return numbers.float(graph:apply("abs", a.float)) end
  local is_negative = graph:apply("less", a.float, ZERO)
  return select_with_op(graph, is_negative, a, operators.__unm(graph, a), "abs", a.float)
end

return numbers
