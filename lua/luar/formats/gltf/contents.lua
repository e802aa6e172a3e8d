--- What each node of a glTF file draws. A node gives the same shape again until its pose or materials change.
local core = require "luar.core"
local matrix = require "luar.formats.gltf.matrix"
local new_meshes = require "luar.formats.gltf.meshes"
local tables = require "luar.tables"

local MIRROR = { -1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }
local INSTANCE_BYTES = 256

---@class luar.gltf.Contents
---@field meshes luar.gltf.Meshes
---@field private document luar.gltf.Document
---@field private buffers luar.gltf.Buffers
---@field private tree luar.gltf.Tree
---@field private revision integer of the choice of materials
---@field private states table<table, table> by node: what was last made for it, and from what. Its list
--- holds the same for each `piece`
local Contents = {}
Contents.__index = Contents

--- A skin ignores its mesh's node, except that a mirrored one turns the faces over. So its vertices are posed
--- in the mirror image of the model's space, where they keep their winding.
local function space_of_skin(world)
  return matrix.mirrors(world) and MIRROR or matrix.IDENTITY
end

---@private
---@return luar.gltf.Matrix[]
function Contents:joint_matrices(skin, space)
  local accessor, matrices = skin.inverseBindMatrices, {}
  local inverses = accessor and self.buffers:numbers(accessor, "MAT4")
  if inverses and #inverses < 16 * #skin.joints then
    self.document.raise("%s has %d joints, but %d inverse bind matrices",
      skin.where, #skin.joints, accessor.count)
  end
  for i, joint in ipairs(skin.joints) do
    local inverse = inverses and matrix.from_columns(inverses, 16 * (i - 1)) or matrix.IDENTITY
    matrices[i] = matrix.product(space, matrix.product(self.tree.worlds[joint], inverse))
  end
  return matrices
end

--- Whether `state[name]` held other items than these, which it now does.
local function renew(state, name, items)
  local is_new = not (state[name] and tables.same_items(state[name], items))
  state[name] = items
  return is_new
end

---@private
---@return luar.gltf.Deformation?
function Contents:deformation(node, state, skin, space)
  if not (skin or node.weights[1]) then return nil end
  local pose, is_morphed = { skin and space or false }, false
  for i, weight in ipairs(node.weights) do pose[i + 1], is_morphed = weight, is_morphed or weight ~= 0 end
  if not (skin or is_morphed) then return nil end
  for _, joint in ipairs(skin and skin.joints or {}) do pose[#pose + 1] = self.tree.worlds[joint] end
  if renew(state, "pose", pose) then
    state.deformation = {
      weights = tables.merged(node.weights), joints = skin and self:joint_matrices(skin, space) or nil,
      shapes = {}, is_repeat = state.deformation ~= nil,
    }
  end
  return state.deformation
end

--- The transforms of EXT_mesh_gpu_instancing.
---@private
---@return luar.Transform[]
function Contents:instances(node, attributes)
  local count, transforms = nil, {}
  local function column(name, kind, default)
    local accessor = attributes[name]
    if not accessor then return function() return default end end
    if (count or accessor.count) ~= accessor.count then
      self.document.raise("%s: the attributes of its instances differ in length", node.where)
    end
    local numbers, width = self.buffers:numbers(accessor, kind), #default
    count = accessor.count
    return function(i) return table.move(numbers, (i - 1) * width + 1, i * width, 1, {}) end
  end
  local translation = column("TRANSLATION", "VEC3", { 0, 0, 0 })
  local rotation, scale = column("ROTATION", "VEC4", { 0, 0, 0, 1 }), column("SCALE", "VEC3", { 1, 1, 1 })
  self.buffers:spend(node, (count or 1) * INSTANCE_BYTES)
  for i = 1, count or 1 do
    local placement = matrix.from_parts(translation(i), rotation(i), scale(i))
    transforms[#transforms + 1] = matrix.to_transform(placement)
  end
  return transforms
end

--- `pieces` lists shapes, each followed by its material.
---@private
---@return luar.Shape
function Contents:assemble(node, state, pieces)
  local members, instancing = {}, node.extensions.EXT_mesh_gpu_instancing
  for i = 1, #pieces, 2 do members[#members + 1] = pieces[i]:with(pieces[i + 1]) end
  if instancing then
    local one = #members == 1 and members[1] or core.group(members)
    state.instances, members = state.instances or self:instances(node, instancing.attributes), {}
    for i, transform in ipairs(state.instances) do members[i] = one:transform(transform) end
  end
  members.name = node.name or node.mesh.name
  return core.group(members)
end

local function is_skinned(primitive)
  return primitive.attributes.JOINTS_0 and primitive.attributes.WEIGHTS_0
end

--- Gives a node's mesh and the transform that puts it in the model, or nothing if there is nothing to draw.
---@param node table one that has a mesh
---@param choose fun(node: table, primitive: table): table, luar.Material? the file's material, and any style
---@return luar.Shape?, luar.Transform?
function Contents:get(node, choose)
  local state, world, primitives = self.states[node] or {}, self.tree.worlds[node], node.mesh.primitives
  self.states[node] = state
  local skin = primitives[1] and is_skinned(primitives[1]) and node.skin
  if skin then world = space_of_skin(world) end
  if state.world ~= world then state.world, state.transform = world, matrix.to_transform(world) end
  if not state.transform then return nil end
  local deformation = self:deformation(node, state, skin, world)
  if state.revision == self.revision and state.made_for == deformation then
    return state.shape, state.transform
  end
  local pieces = {}
  for _, primitive in ipairs(primitives) do
    local source, style = choose(node, primitive)
    local shape, material = self.meshes:get(primitive, source, deformation)
    if shape then pieces[#pieces + 1], pieces[#pieces + 2] = shape, style or material end
  end
  if renew(state, "pieces", pieces) then state.shape = pieces[1] and self:assemble(node, state, pieces) end
  state.revision, state.made_for = self.revision, deformation
  return state.shape, state.transform
end

--- One primitive of what `get` last gave for a node that has no instances. It too is kept until it changes.
---@param node table
---@param number integer
---@return luar.Shape?
function Contents:piece(node, number)
  local state = self.states[node]
  local own = state[number] or {}
  state[number] = own
  if renew(own, "pieces", { table.unpack(state.pieces, 2 * number - 1, 2 * number) }) then
    own.shape = own.pieces[1] and self:assemble(node, own, own.pieces)
  end
  return own.shape
end

--- Call when `choose` may give other materials than before.
function Contents:recheck_materials()
  self.revision = self.revision + 1
end

---@param document luar.gltf.Document
---@param buffers luar.gltf.Buffers
---@param tree luar.gltf.Tree
---@return luar.gltf.Contents
return function(document, buffers, tree)
  local meshes = new_meshes(document, buffers)
  return setmetatable({
    document = document, buffers = buffers, tree = tree, meshes = meshes, states = {}, revision = 1,
  }, Contents)
end
