--- The expression graph: operations on 32-bit words, in the order of their creation. Equal operations share a
--- node (common subexpression elimination). The operations are those of src/tape/code.h.
local operations = require("luar.core").tape.operations

--- Its arguments are its items.
---@class luar.GraphNode
---@field id integer
---@field op string also "constant", "input", "variable", "result", "begin" or "end"
---@field bits? integer of a constant
---@field parameter? luar.Parameter of a constant that has no bits yet
---@field pack? fun(value: number): string gives them from the parameter's value
---@field input? integer
---@field resource? any a message, an image, a grid, or a lookup table as nodes or a parameter
---@field results? luar.GraphNode[] of an operation that has several
---@field next? luar.GraphNode a variable's value on the next iteration; its argument is its first
---@field is_float? boolean of a variable
---@field variables? luar.GraphNode[] of the loop that begins or ends here
---@field cancelled? boolean
---@field [integer] luar.GraphNode

---@class luar.Graph
---@field order luar.GraphNode[] all but constants, inputs, variables and results
---@field size integer
---@field private known table<string, luar.GraphNode>
---@field private constants table<integer, luar.GraphNode>
---@field private resource_ids table<any, integer>
---@field private lookup_tables table<string, luar.GraphNode[]>
---@field parameters luar.Parameters
---@field packed_tables table<string, luar.Parameter> for luar.compiler.values.arrays
---@field splits table<luar.GraphNode, table> for luar.compiler.values.masks
---@field unions table<luar.GraphNode, luar.GraphNode[]> for luar.compiler.values.masks
local Graph = {}
Graph.__index = Graph

local CHEAPER_THAN_GATHERING = 3 -- selects

local ZERO = { id = 1, op = "constant", bits = 0 }
local ONE = { id = 2, op = "constant", bits = 0x3F800000 }
local ALL_BITS = { id = 3, op = "constant", bits = 0xFFFFFFFF }
Graph.ZERO, Graph.ONE, Graph.FALSE, Graph.TRUE = ZERO, ONE, ZERO, ALL_BITS

---@return luar.Graph
function Graph.new()
  local constants = { [ZERO.bits] = ZERO, [ONE.bits] = ONE, [ALL_BITS.bits] = ALL_BITS }
  local graph = {
    order = {}, size = 3, known = {}, constants = constants, resource_ids = {}, splits = {}, unions = {},
    lookup_tables = {}, packed_tables = {},
  }
  return setmetatable(graph, Graph)
end

--- Numbers a node, without adding it to the order.
---@return luar.GraphNode
function Graph:assign_id(node)
  self.size = self.size + 1
  node.id = self.size
  return node
end

--- Adds a node that is shared with no other.
---@return luar.GraphNode
function Graph:append(node)
  self.order[#self.order + 1] = node
  return node.id and node or self:assign_id(node)
end

---@param bits integer of which the low 32 count
---@return luar.GraphNode
function Graph:word(bits)
  bits = bits & 0xFFFFFFFF
  self.constants[bits] = self.constants[bits] or self:assign_id{ op = "constant", bits = bits }
  return self.constants[bits]
end

---@param value number
---@return luar.GraphNode
function Graph:float(value)
  return self:word((string.unpack("I4", string.pack("f", value))))
end

---@private
function Graph:key(node)
  local key = node.op
  for i = 1, #node do key = key .. " " .. node[i].id end
  if not node.resource then return key end
  self.resource_ids[node.resource] = self.resource_ids[node.resource] or self.size
  return key .. ":" .. self.resource_ids[node.resource]
end

--- Returns the results of an operation, which is given as a node without a number.
---@return luar.GraphNode ...
function Graph:intern(node)
  local key = self:key(node)
  local found = self.known[key]
  if not found then
    found = self:append(node)
    self.known[key] = found
    local count = operations[node.op].results
    found.results = count > 1 and {} or nil
    for i = 1, count > 1 and count or 0 do found.results[i] = self:assign_id{ op = "result", found } end
  end
  if found.results then return table.unpack(found.results) end
  return found
end

local function other_than(identity, a, b)
  return a == identity and b or b == identity and a or nil
end

--- Algebraic identities. Each returns an equivalent node, or nil.
local SIMPLIFICATIONS = {
  add = function(_, a, b) return other_than(ZERO, a, b) end,
  subtract = function(_, a, b) return b == ZERO and a or nil end,
  multiply = function(_, a, b) return other_than(ONE, a, b) end,
  divide = function(_, a, b) return b == ONE and a or nil end,
  select = function(_, mask, a, b) return (mask == ALL_BITS or a == b) and a or mask == ZERO and b or nil end,
  bit_and = function(graph, a, b)
    if a.bits and b.bits then return graph:word(a.bits & b.bits) end
    return (a == ZERO or b == ZERO) and ZERO or a == b and a or other_than(ALL_BITS, a, b)
  end,
  bit_or = function(graph, a, b)
    if a.bits and b.bits then return graph:word(a.bits | b.bits) end
    return (a == ALL_BITS or b == ALL_BITS) and ALL_BITS or a == b and a or other_than(ZERO, a, b)
  end,
  bit_xor = function(graph, a, b)
    if a.bits and b.bits then return graph:word(a.bits ~ b.bits) end
    return a.op == "bit_xor" and a[2] == b and a[1] or other_than(ZERO, a, b)
  end,
  bit_equal = function(_, a, b) return a == b and ALL_BITS or a.bits and b.bits and ZERO or nil end,
}

---@param op string
---@param ... luar.GraphNode
---@return luar.GraphNode ...
function Graph:apply(op, ...)
  local simplified = SIMPLIFICATIONS[op] and SIMPLIFICATIONS[op](self, ...)
  if simplified then return simplified end
  return self:intern{ op = op, ... }
end

--- Equal lists give one object, so that the tape holds them once.
---@private
function Graph:lookup_table(words)
  local ids = {}
  for i, word in ipairs(words) do ids[i] = string.pack("I4", word.id) end
  local key = table.concat(ids)
  self.lookup_tables[key] = self.lookup_tables[key] or words
  return self.lookup_tables[key]
end

--- The word at an index, counted from 0, in a list of nodes.
---@param index luar.GraphNode a float
---@param words luar.GraphNode[]
---@return luar.GraphNode
function Graph:lookup(index, words)
  local result, exceptions = words[1], 0
  for _, word in ipairs(words) do
    if word ~= result then exceptions = exceptions + 1 end
  end
  local is_gathered = exceptions > CHEAPER_THAN_GATHERING
  if is_gathered then
    result = self:intern{ op = "lookup", resource = self:lookup_table(words), index }
  end
  for i, word in ipairs(words) do
    if is_gathered and word.op ~= "constant" or not is_gathered and word ~= words[1] then
      result = self:apply("select", self:apply("equal", index, self:float(i - 1)), word, result)
    end
  end
  return result
end

--- Empties the order and returns it, so that a pass can put each node back with new ones after it.
---@return luar.GraphNode[]
function Graph:reopen()
  local order = self.order
  self.order, self.known = {}, {}
  return order
end

--- Cancels the checks and loops after a place in the order. Other nodes cost nothing unless they are used.
---@param place integer
function Graph:cancel_after(place)
  for i = place + 1, #self.order do self.order[i].cancelled = true end
end

local HAS_EFFECT = { check = true, begin = true, ["end"] = true }

--- Counts the uses of every node that the outputs, checks and loops need.
---@param outputs luar.GraphNode[]
---@return table<luar.GraphNode, integer>
function Graph:uses(outputs)
  local uses, waiting = {}, table.move(outputs, 1, #outputs, 1, {})
  for _, node in ipairs(self.order) do
    if HAS_EFFECT[node.op] and not node.cancelled then waiting[#waiting + 1] = node end
  end
  while #waiting > 0 do
    local node = table.remove(waiting)
    if not uses[node] then
      table.move(node, 1, #node, #waiting + 1, waiting)
      waiting[#waiting + 1] = node.next
    end
    uses[node] = (uses[node] or 0) + 1
  end
  return uses
end

return Graph
