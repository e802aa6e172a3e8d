--- Turns the part of a graph that is needed into a list of steps, each naming the nodes it reads and writes.
local schedule = {}

--- Its items are the nodes that it reads.
---@class luar.Step
---@field op string
---@field writes luar.GraphNode[]
---@field resource? any
---@field target? integer the step to go on at, from 0
---@field [integer] luar.GraphNode

--- The steps of a loop that run on every iteration.
---@alias luar.Span { first: integer, last: integer }

--- Finds the sums whose product has no other use, so that one step can do both.
local function find_fusions(graph, uses)
  local product_in, is_fused = {}, {}
  for _, node in ipairs(graph.order) do
    if node.op == "add" and uses[node] then
      for side = 1, 2 do
        if node[side].op == "multiply" and uses[node[side]] == 1 and not product_in[node] then
          product_in[node], is_fused[node[side]] = side, true
        end
      end
    end
  end
  return product_in, is_fused
end

local function begin_loop(steps, node, uses)
  for _, variable in ipairs(node.variables) do
    if uses[variable] then steps[#steps + 1] = { op = "copy", writes = { variable }, variable[1] } end
  end
  return { first = #steps + 1 }
end

--- Every new value is found before any variable changes, since they may depend on each other.
local function end_loop(steps, node, uses, span)
  local continues = node[1]
  local exit, updates = { op = "exit_loop", writes = {}, continues }, {}
  steps[#steps + 1] = exit
  for _, variable in ipairs(node.variables) do
    if uses[variable] and variable.next ~= variable then
      local value = { op = "select" }
      steps[#steps + 1] = { op = "select", writes = { value }, continues, variable.next, variable }
      updates[#updates + 1] = { op = "copy", writes = { variable }, value }
    end
  end
  table.move(updates, 1, #updates, #steps + 1, steps)
  steps[#steps + 1] = { op = "repeat_loop", writes = {}, target = span.first - 1, resource = node.resource }
  exit.target, span.last = #steps, #steps
  return span
end

local function step_for(node, product_side)
  if product_side then
    local product = node[product_side]
    return { op = "multiply_add", writes = { node }, product[1], product[2], node[3 - product_side] }
  end
  local writes = node.results or node.op == "check" and {} or { node }
  return { op = node.op, writes = writes, resource = node.resource, table.unpack(node) }
end

--- Returns the steps, and the loops among them, inner ones first.
---@param graph luar.Graph
---@param outputs luar.GraphNode[]
---@return luar.Step[], luar.Span[]
function schedule.steps(graph, outputs)
  local uses = graph:uses(outputs)
  local product_in, is_fused = find_fusions(graph, uses)
  local steps, open_spans, spans = {}, {}, {}
  for _, node in ipairs(graph.order) do
    if uses[node] and node.op == "begin" then
      open_spans[#open_spans + 1] = begin_loop(steps, node, uses)
    elseif uses[node] and node.op == "end" then
      spans[#spans + 1] = end_loop(steps, node, uses, table.remove(open_spans))
    elseif uses[node] and not is_fused[node] then
      steps[#steps + 1] = step_for(node, product_in[node])
    end
  end
  return steps, spans
end

return schedule
