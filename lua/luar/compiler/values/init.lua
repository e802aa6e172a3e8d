--- The values that a function handles while it is being compiled.
---
--- What is the same at every point is a plain Lua value. The rest are tables of the kinds below. Any of them
--- can be one of the user's tables, so compare values with `same`, and index one only once its kind is known.
---
---   number    varies: see luar.compiler.values.numbers
---   boolean   varies: { mask }
---   table     made by the function: see luar.compiler.values.heap
---   function  made by the function: { prototype, upvalues }
---   string    made from values that vary, and good only for messages: { text }
---   choice    one of its items, by a `mask` (the first where true) or by an `index` from 0
local Graph = require "luar.compiler.graph"
local masks = require "luar.compiler.values.masks"
local numbers = require "luar.compiler.values.numbers"

local TRUE, FALSE = Graph.TRUE, Graph.FALSE
local metatable_of = debug.getmetatable

local values = {}

--- A "don't care" value, for points that never use it. Merged with another value, it gives that value.
local UNUSED = {}
values.UNUSED = UNUSED

values.VARYING_TEXT = "text made from numbers that vary can only be an error message; work with the numbers"

local CLASSES = {
  number = numbers.class, boolean = {}, table = {}, ["function"] = {}, string = {}, choice = {},
}
local KINDS = {}
for kind, class in pairs(CLASSES) do KINDS[class] = kind end

--- Nothing for a plain value.
---@return string?
local function kind(value)
  return KINDS[metatable_of(value)]
end
values.kind = kind

function values.new(kind_name, fields)
  return setmetatable(fields, CLASSES[kind_name])
end

--- What Lua's `type` would say, or "choice".
---@return string
local function type_of(value)
  return KINDS[metatable_of(value)] or type(value)
end
values.type = type_of

--- Whether two values are certainly identical.
---@return boolean
function values.same(a, b)
  if type(a) == "number" and type(b) == "number" then
    return math.type(a) == math.type(b) and (a == b and 1 / a == 1 / b or a ~= a and b ~= b)
  end
  if rawequal(a, b) then return true end
  return kind(a) == "number" and kind(b) == "number" and a.float == b.float and a.is_integer == b.is_integer
    and a.low == b.low and a.high == b.high
end

---@param mask luar.GraphNode
function values.boolean(mask)
  if mask.bits then return mask == TRUE end
  return values.new("boolean", { mask = mask })
end

local function mask_of(boolean)
  return boolean == true and TRUE or boolean == false and FALSE or boolean.mask
end

--- `yes` where the mask is true, else `no`.
---@param graph luar.Graph
---@param mask luar.GraphNode
function values.choose(graph, mask, yes, no)
  if rawequal(yes, UNUSED) then return no end
  if rawequal(no, UNUSED) or mask == TRUE then return yes end
  if mask == FALSE then return no elseif graph.parameters:same(yes, no) then return yes end
  local shared = type_of(yes) == type_of(no) and type_of(yes)
  if shared == "number" then
    return numbers.select(graph, mask, numbers.lift(graph, yes), numbers.lift(graph, no))
  end
  if shared == "boolean" then return values.boolean(masks.select(graph, mask, mask_of(yes), mask_of(no))) end
  return values.new("choice", { mask = mask, count = 2, yes, no })
end

--- Returns unused items the value of another. Returns whether all are the same, and the type that they share.
local function unify(graph, items, count)
  local model = UNUSED
  for i = 1, count do
    if rawequal(model, UNUSED) then model = items[i] end
  end
  local alike, shared = true, type_of(model)
  for i = 1, count do
    if rawequal(items[i], UNUSED) then items[i] = model end
    alike = alike and graph.parameters:same(items[i], model)
    if type_of(items[i]) ~= shared then shared = "choice" end
  end
  return alike, shared
end

--- The item at an index that varies, counted from 0. Takes over the list.
---@param graph luar.Graph
---@param index luar.GraphNode a float
function values.pick(graph, index, items, count)
  local alike, shared = unify(graph, items, count)
  if alike then return items[1] end
  if shared == "number" then
    for i = 1, count do items[i] = numbers.lift(graph, items[i]) end
    return numbers.lookup(graph, index, items)
  elseif shared == "boolean" then
    for i = 1, count do items[i] = mask_of(items[i]) end
    return values.boolean(graph:lookup(index, items))
  end
  items.index, items.count = index, count
  return values.new("choice", items)
end

--- Applies a function to everything that a value can be. A choice remembers the result for each function.
---@param graph luar.Graph
---@param transform fun(value: any, graph: luar.Graph): any
function values.map(graph, value, transform)
  if kind(value) ~= "choice" then return (transform(value, graph)) end
  if not value[transform] then
    local items = {}
    for i = 1, value.count do items[i] = values.map(graph, value[i], transform) end
    value[transform] = value.mask and { values.choose(graph, value.mask, items[1], items[2]) }
      or { values.pick(graph, value.index, items, value.count) }
  end
  return value[transform][1]
end

--- The mask of where a test holds.
---@param test fun(value: any, graph: luar.Graph): any gives a boolean, which may vary
---@return luar.GraphNode
function values.where(graph, value, test)
  return mask_of(values.map(graph, value, test))
end

local NIL = {}

--- Stands for a value as a table's key, which nil and NaN cannot be, and where 1 and 1.0 would be one.
function values.key(value)
  if type(value) == "number" then return ("\0%q"):format(value) end
  return value == nil and NIL or value
end

--- Lists everything that a value can be, without repeats. The length is `n`.
---@return table
function values.alternatives(value)
  local list, seen = { n = 0 }, {}
  local function visit(item)
    local key = values.key(item)
    if seen[key] then return end
    seen[key] = true
    if kind(item) ~= "choice" then
      list.n = list.n + 1
      list[list.n] = item
      return
    end
    for i = 1, item.count do visit(item[i]) end
  end
  visit(value)
  return list
end

local function truth(value)
  if kind(value) == "boolean" then return value end
  return not not value
end

---@return luar.GraphNode
function values.truth(graph, value)
  return values.where(graph, value, truth)
end

local type_tests = setmetatable({}, {
  __index = function(tests, name)
    tests[name] = function(value) return type_of(value) == name end
    return tests[name]
  end,
})

--- The mask of where a value has the named type.
---@return luar.GraphNode
function values.is(graph, value, name)
  return values.where(graph, value, type_tests[name])
end

--- Keeps only the alternatives of one type, on a path that has found the value to have it.
---@param guard luar.GraphNode
function values.narrow(graph, guard, value)
  if kind(value) ~= "choice" then return value end
  local alternatives = values.alternatives(value)
  for i = 1, alternatives.n do
    local name = type_of(alternatives[i])
    if masks.given(graph, guard, values.is(graph, value, name)) == TRUE then
      return values.map(graph, value, function(item) return type_of(item) ~= name and UNUSED or item end)
    end
  end
  return value
end

local function only_numbers(value)
  if type_of(value) == "number" then return value end
  return UNUSED
end

--- The value, for use where it is known to be a number.
---@return number|luar.VaryingNumber
function values.as_number(graph, value)
  local number = values.map(graph, value, only_numbers)
  return rawequal(number, UNUSED) and 0 or number
end

return values
