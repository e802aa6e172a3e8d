--- Reads from large arrays of numbers at an index that varies. C packs each array once, and the tape looks up
--- in those bytes, so compiling does no work for each item.
local Graph = require "luar.compiler.graph"
local numbers = require "luar.compiler.values.numbers"
local pack_array = require("luar.core").pack_array

local arrays = {}

--- Each string has one word for each item.
---@class luar.PackedArray
---@field first integer its first key, 0 or 1
---@field bound number the size of its largest integer
---@field float string
---@field is_integer? string masks of the items that are integers, if some are and some are not
---@field low? string the halves of the integers, if there are any
---@field high? string
local PackedArray = {}

local latest = setmetatable({}, { __mode = "k" })

---@return boolean
function arrays.is_packed(value)
  return debug.getmetatable(value) == PackedArray
end

--- Whether it comes from `luar.array`, and so never changes.
---@return boolean
function arrays.is_native(value)
  return type(value) == "userdata" and getmetatable(value) == "luar.array"
end

local function are_equal(a, b)
  return a.first == b.first and a.float == b.float and a.is_integer == b.is_integer
    and a.low == b.low and a.high == b.high
end

--- Returns the same object for as long as the array is unchanged, so that all tapes share one copy. Nothing
--- unless the table's number keys run from 0 or 1 without a gap, and all hold numbers.
---@param array table|luar.Array
---@return luar.PackedArray?
function arrays.pack(array)
  if latest[array] and arrays.is_native(array) then return latest[array] end
  local packed, before = pack_array(array), latest[array]
  if not (packed and before and are_equal(packed, before)) then
    latest[array] = packed and setmetatable(packed, PackedArray)
  end
  return latest[array]
end

--- Arrays with the same layout compile to the same code.
---@param packed luar.PackedArray
---@return string
function arrays.layout(packed)
  return ("%d %d %s %s"):format(packed.first, #packed.float, packed.low ~= nil, packed.is_integer ~= nil)
end

--- A bound on the integers that is coarse enough to outlast most changes, and tight where the compiler cares.
local function common_bound(...)
  local largest = 0
  for _, packed in ipairs{ ... } do largest = math.max(largest, packed.bound) end
  for _, bound in ipairs{ 16, 1024, 2 ^ 24 - 1 } do
    if largest <= bound then return bound end
  end
  return math.huge
end

local function concatenate(field, ...)
  if select("#", ...) == 1 then return (...)[field] end
  local parts = { ... }
  for i, packed in ipairs(parts) do parts[i] = packed[field] end
  return table.concat(parts)
end

--- The number at a place, counted from 0, in arrays of one layout that are laid end to end.
---@param graph luar.Graph
---@param rows luar.PackedArray[]
---@param index luar.GraphNode a float
---@return luar.VaryingNumber
function arrays.lookup(graph, rows, index)
  local function part(field)
    local name = { field }
    for i, packed in ipairs(rows) do name[i + 1] = ("%p"):format(packed) end
    local key, tables = table.concat(name), graph.packed_tables
    tables[key] = tables[key] or graph.parameters:derive(concatenate, field, table.unpack(rows))
    return graph:intern{ op = "lookup", resource = tables[key], index }
  end
  if not rows[1].low then return numbers.float(part("float")) end
  local bound = graph.parameters:assume(common_bound, table.unpack(rows))
  local is_integer = rows[1].is_integer and part("is_integer") or Graph.TRUE
  return numbers.new(part("float"), is_integer, part("low"), part("high"), bound)
end

return arrays
