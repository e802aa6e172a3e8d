--- Parameters: values from outside a function that may change without the function being compiled again.
---
--- A parameter is the same at every point. On the tape it is a constant, which is filled in before each run.
--- Whatever is computed from parameters and constants alone is another parameter, which Lua evaluates in
--- double precision, just as constant folding would. Where the compiler needs to know something about one, as
--- at a branch, it uses the current value and records an assumption. The tape is valid while those all hold.
local Graph = require "luar.compiler.graph"
local arrays = require "luar.compiler.values.arrays"
local core = require "luar.core"
local numbers = require "luar.compiler.values.numbers"
local values = require "luar.compiler.values"
local vec3 = require "luar.vec3"

local same = values.same
local TRANSFORM, VEC3 = debug.getmetatable(core.transform.identity()), getmetatable(vec3())
local MAX_AUTOMATIC = 4096
local SMALL_INTEGER = 4096 -- floats hold the product of two of these exactly

--- It is a read from outside, or else the result of `fn` on its items: constants and earlier parameters.
---@class luar.Parameter
---@field id integer its place in the list
---@field value any at the time of compiling
---@field read? integer its index among the dependencies
---@field fn? function
---@field n? integer the number of items
---@field is_assumption? boolean the tape is valid only while it keeps its value
local Parameter = {}

--- Reads to make parameters of, by owner and then by key.
---@alias luar.ReadSet table<any, table<any, true>>

---@class luar.Parameters
---@field private graph luar.Graph
---@field private wanted? luar.ReadSet
---@field private of table<any, luar.Parameter> by the value that the compiled function sees
---@field private by_read table<integer, any>
---@field private by_expression table<string, luar.VaryingNumber>
---@field list luar.Parameter[]
---@field private has_integers? boolean
---@field are_unsuitable? boolean the function must be compiled without parameters
local Parameters = {}
Parameters.__index = Parameters

--- How each word of a number is packed.
local function pack_float(value) return string.pack("f", value) end
local function pack_low(value) return string.pack("I4", value & 0xFFFFFFFF) end
local function pack_high(value) return string.pack("I4", value >> 32) end

---@param graph luar.Graph
---@param wanted? luar.ReadSet without it, there are no parameters
---@return luar.Parameters
function Parameters.new(graph, wanted)
  local self = { graph = graph, wanted = wanted, of = {}, by_read = {}, by_expression = {}, list = {} }
  return setmetatable(self, Parameters)
end

--- Whether a value is of a type that can be a parameter.
---@return boolean
function Parameters.can_hold(value)
  return type(value) == "number" or debug.getmetatable(value) == TRANSFORM or arrays.is_packed(value)
end

local function is_parameter(value)
  return debug.getmetatable(value) == Parameter
end

local function current(item)
  if is_parameter(item) then return item.value end
  return item
end

---@private
function Parameters:add(parameter)
  parameter.id = #self.list + 1
  self.list[parameter.id] = setmetatable(parameter, Parameter)
  return parameter
end

--- Applies a function to parameters, to values that stand for them, and to constants. It may raise.
---@return luar.Parameter
function Parameters:derive(fn, ...)
  local parameter, arguments = table.pack(...), {}
  for i = 1, parameter.n do
    parameter[i] = self.of[parameter[i]] or parameter[i]
    arguments[i] = current(parameter[i])
  end
  parameter.fn, parameter.value = fn, fn(table.unpack(arguments, 1, parameter.n))
  return self:add(parameter)
end

--- The result of a function now, which is assumed to stay the same.
function Parameters:assume(fn, ...)
  local parameter = self:derive(fn, ...)
  parameter.is_assumption = true
  return parameter.value
end

local function is_small(integer)
  return integer >= -SMALL_INTEGER and integer <= SMALL_INTEGER
end

--- The value that stands for a parameter in the compiled function.
---@private
function Parameters:expose(parameter)
  local value = parameter.value
  local function word(pack)
    return self.graph:assign_id{ op = "constant", parameter = parameter, pack = pack }
  end
  if math.type(value) == "float" then
    value = numbers.float(word(pack_float))
  elseif math.type(value) == "integer" then
    local bound = self:assume(is_small, parameter) and SMALL_INTEGER or math.huge
    value = numbers.new(word(pack_float), Graph.TRUE, word(pack_low), word(pack_high), bound)
    self.has_integers = true
  elseif not Parameters.can_hold(value) and debug.getmetatable(value) ~= VEC3 then
    parameter.is_assumption = true
    return value
  end
  self.of[value] = parameter
  return value
end

--- Integers, 0.0 and 1.0 allow shorter tapes, so they become parameters only once they have changed.
local function is_automatic(value)
  return math.type(value) == "float" and value ~= 0 and value ~= 1
end

--- What the function sees of a value that it has read from outside.
---@param index? integer of the read, among the dependencies
function Parameters:read(owner, key, value, index)
  if not self.wanted or not index then return value end
  if self.by_read[index] then return self.by_read[index] end
  local parameter
  if self.of[owner] then -- a vector that was computed from parameters
    parameter = self:derive(rawget, owner, key)
  elseif self.wanted[owner] and self.wanted[owner][key] or arrays.is_packed(value)
    or is_automatic(value) and #self.list < MAX_AUTOMATIC then
    parameter = self:add{ read = index, value = value }
  else
    return value
  end
  self.by_read[index] = self:expose(parameter)
  return self.by_read[index]
end

---@return boolean
function Parameters:has(value)
  return self.of[value] ~= nil
end

--- Whether two values are numbers that are the same at every point, and at least one is a parameter.
---@return boolean
function Parameters:cover(a, b)
  local of = self.of
  if not of[a] and not of[b] or values.type(a) ~= "number" or values.type(b) ~= "number" then return false end
  return (of[a] ~= nil or type(a) == "number") and (of[b] ~= nil or type(b) == "number")
end

--- For code whose meaning depends on how large an integer can be.
function Parameters:need_exact_bounds()
  self.are_unsuitable = self.are_unsuitable or self.has_integers
end

local function identity(value) return value end

--- The constant in place of a number that is a parameter. Any other value is returned as it is.
function Parameters:specialize(value)
  if not self.of[value] or values.kind(value) ~= "number" then return value end
  return self:assume(identity, value)
end

--- As `values.same`, as it would be if the parameters were constants.
---@return boolean
function Parameters:same(a, b)
  return same(a, b) or self:cover(a, b) and self:assume(same, a, b)
end

---@private
function Parameters:name_of(number)
  return self.of[number] and "#" .. self.of[number].id or ("%q"):format(number)
end

--- Applies an operator to two numbers that it covers. Nothing if that raises an error.
---@param operator fun(a: number, b: number): number
---@return luar.VaryingNumber?
function Parameters:calculate(operator, a, b)
  local expression = ("%p %s %s"):format(operator, self:name_of(a), self:name_of(b))
  if not self.by_expression[expression] then
    local succeeded, result = core.try(self.derive, self, operator, a, b)
    self.by_expression[expression] = succeeded and self:expose(result) or nil
  end
  return self.by_expression[expression]
end

local function call_protected(fn, ...) return table.pack(core.try(fn, ...)) end

local function with_field(list, key, value)
  local copy = { [key] = value }
  for other_key, other in next, list do
    if other_key ~= key then copy[other_key] = other end
  end
  return copy
end

--- As `table.pack(pcall(fn, ...))`, for a pure function whose arguments may be parameters, or flat tables of
--- them.
---@param arguments table with its length as `n`
---@return table
function Parameters:call(fn, arguments)
  local items, has_parameter = {}, false
  for i = 1, arguments.n do
    local argument = arguments[i]
    items[i] = self.of[argument] or argument
    for key, item in next, type(argument) == "table" and not self.of[argument] and argument or {} do
      if self.of[item] then items[i] = self:derive(with_field, items[i], key, item) end
    end
    has_parameter = has_parameter or is_parameter(items[i])
  end
  if not has_parameter then return call_protected(fn, table.unpack(items, 1, arguments.n)) end
  local outcome = self:derive(call_protected, fn, table.unpack(items, 1, arguments.n))
  local results = { n = self:assume(rawget, outcome, "n") }
  for i = 1, results.n do results[i] = self:expose(self:derive(rawget, outcome, i)) end
  return results
end

local function apply(parameter, results)
  local arguments = {}
  for i = 1, parameter.n do
    local item = parameter[i]
    if is_parameter(item) then arguments[i] = results[item.id] else arguments[i] = item end
  end
  return parameter.fn(table.unpack(arguments, 1, parameter.n))
end

local function evaluate(list, read_value, results)
  for id = 1, #list do
    local parameter = list[id]
    local result
    if parameter.read then result = read_value(parameter.read) else result = apply(parameter, results) end
    local before = parameter.value
    if parameter.is_assumption and not same(before, result) then return false end
    if type(before) ~= type(result) then return false end
    if type(result) == "number" and math.type(before) ~= math.type(result) then return false end
    results[id] = result
  end
  return true
end

--- `bytes` keeps the words that are not parameters from one call to the next.
local function pack_words(words, results, bytes)
  for i = 1, #words do
    local word = words[i]
    if word.parameter then
      bytes[i] = word.pack(results[word.parameter.id])
    elseif not bytes[i] then
      bytes[i] = string.pack("I4", word.bits or 0)
    end
  end
  return table.concat(bytes)
end

--- The arguments of a program's `load`.
---@class luar.TapeCode
---@field code string
---@field constants string
---@field outputs string
---@field resources (string|luar.Image)[]

--- Fills in a tape's constants and lookup tables. Nothing if an assumption no longer holds.
---@param tape luar.AssembledTape
---@param list luar.Parameter[]
---@param read_value? fun(index: integer): any without it, the values are those that were compiled
---@return luar.TapeCode?
function Parameters.bind(tape, list, read_value)
  local results = {}
  if read_value then
    local succeeded, holds = core.try(evaluate, list, read_value, results)
    if not (succeeded and holds) then return nil end
  else
    for id, parameter in ipairs(list) do results[id] = parameter.value end
  end
  local resources = {}
  for i, resource in ipairs(tape.resources) do
    resources[i] = is_parameter(resource) and results[resource.id]
      or type(resource) == "table" and pack_words(resource, results, {}) or resource
  end
  tape.constant_bytes = tape.constant_bytes or {}
  local constants = pack_words(tape.constants, results, tape.constant_bytes)
  return { code = tape.code, constants = constants, outputs = tape.outputs, resources = resources }
end

return Parameters
