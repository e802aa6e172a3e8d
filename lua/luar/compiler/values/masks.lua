--- Logic on nodes that are true at some points and false at the rest. A guard is the mask of the points that
--- take one path through a function.
local Graph = require "luar.compiler.graph"

local TRUE, FALSE = Graph.TRUE, Graph.FALSE
local ANCESTORS_SEARCHED = 64

local masks = {}

local function are_opposite(a, b)
  return a.op == "bit_xor" and a[1] == b and a[2] == TRUE or b.op == "bit_xor" and b[1] == a and b[2] == TRUE
end

---@type fun(graph: luar.Graph, mask: luar.GraphNode): luar.GraphNode
function masks.invert(graph, mask)
  return graph:apply("bit_xor", mask, TRUE)
end

---@type fun(graph: luar.Graph, a: luar.GraphNode, b: luar.GraphNode): luar.GraphNode
function masks.both(graph, a, b)
  return are_opposite(a, b) and FALSE or graph:apply("bit_and", a, b)
end

---@type fun(graph: luar.Graph, a: luar.GraphNode, b: luar.GraphNode): luar.GraphNode
function masks.either(graph, a, b)
  return are_opposite(a, b) and TRUE or graph:apply("bit_or", a, b)
end

---@type fun(graph: luar.Graph, mask: luar.GraphNode, yes: luar.GraphNode, no: luar.GraphNode): luar.GraphNode
function masks.select(graph, mask, yes, no)
  if yes == no then return yes end
  if yes == TRUE then return masks.either(graph, mask, no) end
  if no == FALSE then return masks.both(graph, mask, yes) end
  if yes == FALSE then return masks.both(graph, masks.invert(graph, mask), no) end
  if no == TRUE then return masks.either(graph, masks.invert(graph, mask), yes) end
  return graph:apply("select", mask, yes, no)
end

--- A constant in place of a mask that the branches leading to a guard have already tested.
---@type fun(graph: luar.Graph, guard: luar.GraphNode, mask: luar.GraphNode): luar.GraphNode
function masks.given(graph, guard, mask)
  local split = not mask.bits and graph.splits[guard]
  for _ = 1, ANCESTORS_SEARCHED do
    if not split then break end
    if split.mask == mask then return TRUE end
    if are_opposite(split.mask, mask) then return FALSE end
    split = graph.splits[split.parent]
  end
  return mask
end

--- The parts of a guard where a mask is true and where it is false.
---@type fun(graph: luar.Graph, guard: luar.GraphNode, mask: luar.GraphNode): luar.GraphNode, luar.GraphNode
function masks.split(graph, guard, mask)
  local opposite = masks.invert(graph, mask)
  local yes, no = masks.both(graph, guard, mask), masks.both(graph, guard, opposite)
  if yes ~= guard and no ~= guard then
    graph.splits[yes] = { parent = guard, mask = mask, other = no }
    graph.splits[no] = { parent = guard, mask = opposite, other = yes }
  end
  return yes, no
end

--- Adds a guard to a list, and replaces any two sides of one split by their parent.
local function gather(graph, parts, guard)
  local split = graph.splits[guard]
  for i = split and #parts or 0, 1, -1 do
    if parts[i] == split.other then
      table.remove(parts, i)
      return gather(graph, parts, split.parent)
    end
  end
  if not graph.unions[guard] then return table.insert(parts, guard) end
  for _, part in ipairs(graph.unions[guard]) do gather(graph, parts, part) end
end

--- Joins two guards that share no point. Also returns a mask that tells the first from the second.
---@type fun(graph: luar.Graph, a: luar.GraphNode, b: luar.GraphNode): luar.GraphNode, luar.GraphNode
function masks.unite(graph, a, b)
  local split = graph.splits[a]
  if split and split.other == b then return split.parent, split.mask end
  local parts, union = {}, FALSE
  gather(graph, parts, b)
  gather(graph, parts, a)
  local size = graph.size
  for _, part in ipairs(parts) do union = masks.either(graph, union, part) end
  if union.id > size then graph.unions[union] = parts end
  return union, a
end

return masks
