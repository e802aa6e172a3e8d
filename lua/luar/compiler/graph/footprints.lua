--- Makes each look-up in an image a mean over the ray's footprint. The uv of the look-up may be any
--- expression, so it is differentiated along both axes of the footprint.
local Graph = require "luar.compiler.graph"
local gradient = require "luar.compiler.graph.gradient"

local U, V, ALPHA = 2, 3, 4 -- among the arguments of `sample`, and among its results

local footprints = {}

--- Changes the graph in place.
---@param graph luar.Graph
---@param outputs luar.GraphNode[]
---@param axes table<luar.GraphNode, luar.GraphNode>[] for each of the two, the change of each input along it
---@param max_taps luar.GraphNode
function footprints.apply(graph, outputs, axes, max_taps)
  local uses, coordinates = graph:uses(outputs), {}
  for _, node in ipairs(graph.order) do
    if node.op == "sample" and uses[node] then table.move(node, U, V, #coordinates + 1, coordinates) end
  end
  if #coordinates == 0 then return end

  local is_coordinate = graph:uses(coordinates)
  for _, node in ipairs(graph:reopen()) do
    if node.op == "sample" and uses[node] and (axes[1][node[U]] or axes[1][node[V]]) then
      node.op = uses[node.results[ALPHA]] and "filter" or "filter_color"
      for _, tangents in ipairs(axes) do
        table.insert(node, tangents[node[U]] or Graph.ZERO)
        table.insert(node, tangents[node[V]] or Graph.ZERO)
      end
      table.insert(node, max_taps)
    end
    if uses[node] then graph:append(node) end
    for _, tangents in ipairs(axes) do
      if is_coordinate[node] then gradient.follow(graph, tangents, node) end
    end
  end
end

return footprints
