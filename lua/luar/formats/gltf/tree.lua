--- The hierarchy of a glTF file's nodes, and where each stands in the present pose.
local matrix = require "luar.formats.gltf.matrix"
local schema = require "luar.formats.gltf.schema"

---@class luar.gltf.Tree
---@field parents table<table, table> by node
---@field worlds table<table, luar.gltf.Matrix> by node. A node that has moved gets a new one
---@field roots table[] the nodes that have no parent
---@field private order table[] all nodes, each after its parent
---@field private base luar.gltf.Matrix
---@field private document luar.gltf.Document
local Tree = {}
Tree.__index = Tree

--- These nodes and their descendants, each once and before its children.
---@param roots table[]
---@param is_wanted? fun(node: table): boolean false leaves out a node's descendants too
---@return table[]
function Tree.descend(roots, is_wanted)
  local nodes, seen, pending = {}, {}, {}
  local function push(list)
    for i = #list, 1, -1 do pending[#pending + 1] = list[i] end
  end
  push(roots)
  while pending[1] do
    local node = table.remove(pending)
    if not seen[node] and (not is_wanted or is_wanted(node)) then
      nodes[#nodes + 1], seen[node] = node, true
      push(node.children)
    end
  end
  return nodes
end

--- Places again the nodes that are in the set, and their descendants.
---@param changed table<table, true>
function Tree:update(changed)
  local moved, worlds = {}, self.worlds
  for _, node in ipairs(self.order) do
    local parent = self.parents[node]
    if changed[node] or moved[parent] or not worlds[node] then
      local own = matrix.from_parts(node.translation, node.rotation, node.scale)
      if node.matrix ~= schema.NO_MATRIX then
        own = matrix.product(matrix.from_columns(node.matrix, 0), own)
      end
      local world = matrix.product(worlds[parent] or self.base, own)
      if not matrix.is_in_range(world) then
        self.document.raise("%s is moved or scaled by more than 1e15", node.where)
      end
      worlds[node], moved[node] = world, true
    end
  end
end

local function find_parents(document)
  local parents = {}
  for _, node in ipairs(document.root.nodes) do
    for _, child in ipairs(node.children) do
      if (parents[child] or node) ~= node then document.raise("%s has two parents", child.where) end
      parents[child] = node
    end
  end
  return parents
end

--- A node takes its mesh's weights if it has none, and gets one for each morph target.
local function complete_weights(node)
  local given, count = node.weights[1] and node.weights or node.mesh.weights, 0
  for _, primitive in ipairs(node.mesh.primitives) do count = math.max(count, #primitive.targets) end
  if count == 0 and not node.weights[1] then return end
  node.weights = {}
  for i = 1, count do node.weights[i] = given[i] or 0 end
end

---@param document luar.gltf.Document
---@param base luar.gltf.Matrix moves the whole
---@return luar.gltf.Tree
return function(document, base)
  local nodes, parents, roots = document.root.nodes, find_parents(document), {}
  for _, node in ipairs(nodes) do
    roots[#roots + 1] = not parents[node] and node or nil
    if node.mesh then complete_weights(node) end
  end
  local order = Tree.descend(roots)
  if #order < #nodes then document.raise("a node is its own ancestor") end
  local tree = { document = document, parents = parents, roots = roots, order = order, base = base }
  tree.worlds = {}
  setmetatable(tree, Tree):update{}
  return tree
end
