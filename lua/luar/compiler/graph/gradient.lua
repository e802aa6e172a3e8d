--- Differentiates a graph in forward mode: after each node come its derivatives along each chosen input.
local Graph = require "luar.compiler.graph"

local ZERO, ONE = Graph.ZERO, Graph.ONE

local gradient = {}

local function reciprocal(graph, x) return graph:apply("divide", ONE, x) end
local function times(graph, a, b) return graph:apply("multiply", a, b) end
local function negative(graph, x) return graph:apply("negate", x) end

local function arcsine_derivative(graph, x)
  return reciprocal(graph, graph:apply("sqrt", graph:apply("subtract", ONE, times(graph, x, x))))
end

--- By operation: the partial derivatives of its result `y` with respect to its arguments. An operation that
--- is not here gives no float, or one that changes only in steps.
---@type table<string, fun(graph: luar.Graph, y: luar.GraphNode, ...: luar.GraphNode): ...>
local PARTIALS = {
  add = function() return ONE, ONE end,
  subtract = function(graph) return ONE, graph:float(-1) end,
  negate = function(graph) return graph:float(-1) end,
  multiply = function(_, _, a, b) return b, a end,
  multiply_add = function(_, _, a, b) return b, a, ONE end,
  divide = function(graph, y, _, b)
    return reciprocal(graph, b), negative(graph, graph:apply("divide", y, b))
  end,
  modulo = function(graph, _, a, b)
    return ONE, negative(graph, graph:apply("floor", graph:apply("divide", a, b)))
  end,
  abs = function(graph, _, x)
    return graph:apply("select", graph:apply("less", x, ZERO), graph:float(-1), ONE)
  end,
  sqrt = function(graph, y) return graph:apply("divide", graph:float(0.5), y) end,
  exp = function(_, y) return y end,
  log2 = function(graph, _, x) return graph:apply("divide", graph:float(1 / math.log(2)), x) end,
  sin = function(graph, _, x) return graph:apply("cos", x) end,
  cos = function(graph, _, x) return negative(graph, graph:apply("sin", x)) end,
  asin = function(graph, _, x) return arcsine_derivative(graph, x) end,
  acos = function(graph, _, x) return negative(graph, arcsine_derivative(graph, x)) end,
  atan = function(graph, _, rise, run)
    local scale = reciprocal(graph, graph:apply("add", times(graph, rise, rise), times(graph, run, run)))
    return times(graph, run, scale), negative(graph, times(graph, rise, scale))
  end,
  power = function(graph, y, base, exponent)
    local lower = graph:apply("power", base, graph:apply("subtract", exponent, ONE))
    local logarithm = times(graph, graph:apply("log2", base), graph:float(math.log(2)))
    return graph:apply("multiply_or_zero", exponent, lower), graph:apply("multiply_or_zero", y, logarithm)
  end,
}

local function noise_gradient(graph, node)
  return graph:apply(node.op .. "_gradient", table.unpack(node))
end

for _, name in ipairs{ "perlin", "sines", "fbm", "turbulence" } do
  PARTIALS[name] = function(graph, y) return ZERO, noise_gradient(graph, y) end
end

for _, name in ipairs{ "grid", "distance" } do
  PARTIALS[name] = function(graph, y)
    return ZERO, graph:intern{ op = name .. "_gradient", resource = y.resource, table.unpack(y) }
  end
end

--- For operations with several results: a list of partial derivatives for each.
local PARTIALS_OF_RESULTS = {}

function PARTIALS_OF_RESULTS.worley(graph, node)
  local derivatives = { noise_gradient(graph, node) }
  return { { ZERO, table.unpack(derivatives, 1, 3) }, { ZERO, table.unpack(derivatives, 4, 6) }, {} }
end

--- Differences across a texel, since the filter's own slope is flat within each and would show them as
--- facets.
function PARTIALS_OF_RESULTS.sample(graph, node)
  local partials = { { ZERO }, { ZERO }, { ZERO }, { ZERO } }
  for argument, size in pairs{ [2] = node.resource.width, [3] = node.resource.height } do
    local function sample_at(offset)
      local moved = { op = node.op, resource = node.resource, table.unpack(node) }
      moved[argument] = graph:apply("add", node[argument], graph:float(offset / size))
      return { graph:intern(moved) }
    end
    local after, before = sample_at(0.5), sample_at(-0.5)
    for i, list in ipairs(partials) do
      list[argument] = times(graph, graph:apply("subtract", after[i], before[i]), graph:float(size))
    end
  end
  return partials
end

PARTIALS_OF_RESULTS.filter = PARTIALS_OF_RESULTS.sample
PARTIALS_OF_RESULTS.filter_color = PARTIALS_OF_RESULTS.sample

local function is_constant(node) return node.op == "constant" end
local function tie_test(first) return is_constant(first) and "less" or "less_equal" end

--- By operation: the mask of where it passes on one argument, that argument, and the other. When they are
--- equal, the one that is not a constant counts: the surface of a distance field is often just there.
local SWITCHES = {
  select = function(_, mask, yes, no) return mask, yes, no end,
  min = function(graph, a, b) return graph:apply(tie_test(a), a, b), a, b end,
  max = function(graph, a, b) return graph:apply(tie_test(a), b, a), a, b end,
}

---@param tangents table<luar.GraphNode, luar.GraphNode> derivatives along one input; zero where absent
local function combine(graph, tangents, node, partials)
  local sum = ZERO
  for i, partial in ipairs(partials) do
    local tangent = tangents[node[i]] or ZERO
    if tangent ~= ZERO and partial ~= ZERO then
      local op = (is_constant(tangent) or is_constant(partial)) and "multiply" or "multiply_or_zero"
      sum = graph:apply("add", sum, graph:apply(op, partial, tangent))
    end
  end
  return sum ~= ZERO and sum or nil
end

local function differentiate(graph, tangents, node)
  if SWITCHES[node.op] then
    local mask, yes, no = SWITCHES[node.op](graph, table.unpack(node))
    local tangent = graph:apply("select", mask, tangents[yes] or ZERO, tangents[no] or ZERO)
    tangents[node] = tangent ~= ZERO and tangent or nil
  elseif PARTIALS[node.op] then
    tangents[node] = combine(graph, tangents, node, { PARTIALS[node.op](graph, node, table.unpack(node)) })
  elseif PARTIALS_OF_RESULTS[node.op] then
    for i, partials in ipairs(PARTIALS_OF_RESULTS[node.op](graph, node)) do
      tangents[node.results[i]] = combine(graph, tangents, node, partials)
    end
  end
end

local function varies(tangents, node)
  for _, argument in ipairs(node) do
    if tangents[argument] then return true end
  end
  return false
end

--- Adds the derivative of a node that has just been put back in the order. A loop carries a derivative beside
--- each of its floats.
---@param graph luar.Graph
---@param tangents table<luar.GraphNode, luar.GraphNode> derivatives along one direction; zero where absent
---@param node luar.GraphNode
function gradient.follow(graph, tangents, node)
  if varies(tangents, node) then differentiate(graph, tangents, node) end
  for i = 1, node.variables and #node.variables or 0 do
    local variable = node.variables[i]
    if variable.is_float and node.op == "begin" then
      tangents[variable] = graph:assign_id{ op = "variable", tangents[variable[1]] or ZERO }
      table.insert(node.variables, tangents[variable])
    elseif variable.is_float then
      tangents[variable].next = tangents[variable.next] or ZERO
    end
  end
end

--- The derivatives of a result with respect to each input. One that is not finite becomes zero.
---@param graph luar.Graph
---@param result luar.GraphNode
---@param inputs luar.GraphNode[]
---@return luar.GraphNode[]
function gradient.of(graph, result, inputs)
  local uses, directions, derivatives = graph:uses{ result }, {}, {}
  for i, input in ipairs(inputs) do directions[i] = { [input] = ONE } end
  for _, node in ipairs(graph:reopen()) do
    if uses[node] then graph:append(node) end
    for i, input in ipairs(inputs) do
      if uses[node] and uses[input] then gradient.follow(graph, directions[i], node) end
    end
  end
  for i, tangents in ipairs(directions) do
    local slope = tangents[result] or ZERO
    local finite = graph:apply("less", graph:apply("abs", slope), graph:float(math.huge))
    derivatives[i] = graph:apply("select", finite, slope, ZERO)
  end
  return derivatives
end

return gradient
