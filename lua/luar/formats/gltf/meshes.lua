--- The primitives of a glTF file as shapes with their materials. What is made is kept, and shared.
local core = require "luar.core"
local decode_draco = require "luar.formats.gltf.draco"
local new_textures = require "luar.formats.gltf.textures"
local read_material = require "luar.formats.gltf.materials"
local tables = require "luar.tables"

local POINTS, TRIANGLES = 0, 4
local LONE_POINT_RADIUS = 1e-3
--- About what a mesh takes for each index, by mode.
local INDEX_BYTES = { [0] = 64, 256, 512, 512, 16, 48, 48 }

local TYPES = {
  position = { "VEC3" }, normal = { "VEC3" }, tangent = { "VEC4" }, uv = { "VEC2" }, uv2 = { "VEC2" },
  color = { "VEC3", "VEC4" }, joints = { "VEC4" }, weights = { "VEC4" },
}
local ROLES = tables.sorted_keys(TYPES)

--- How a node bends its mesh.
---@class luar.gltf.Deformation
---@field weights number[] of the morph targets
---@field joints? luar.gltf.Matrix[]
---@field shapes table<string, luar.Shape|false> those that have been made in this pose
---@field is_repeat? boolean the node has had another, which counted against the file's size

---@class luar.gltf.Meshes
---@field textures luar.gltf.Textures
---@field private document luar.gltf.Document
---@field private buffers luar.gltf.Buffers
---@field private rest luar.gltf.Deformation
---@field private plans table<table, table> by primitive
---@field private materials table<table, table<string, luar.Material>> by the file's material, and by traits
---@field private draco? table
local Meshes = {}
Meshes.__index = Meshes

--- The view of an attribute, from Draco's mesh if that has it.
---@private
---@return luar.gltf.View?
function Meshes:attribute(primitive, name, role)
  local accessor, compressed = primitive.attributes[name], primitive.extensions.KHR_draco_mesh_compression
  if not accessor then return nil end
  local view = self.buffers:view(accessor, table.unpack(TYPES[role]))
  local id = compressed and compressed.attributes[name]
  local decoded = id and self.draco[compressed.bufferView][id]
  if id and not (decoded and decoded.width == view.width) then
    self.document.raise("%s: its Draco mesh has no %s that suits %s", primitive.where, name, accessor.where)
  end
  -- Integer colours that do not say so are normalized all the same.
  return tables.merged(decoded or view, { normalized = accessor.normalized or role == "color" })
end

---@private
---@return luar.gltf.View?
function Meshes:indices(primitive)
  local compressed = primitive.extensions.KHR_draco_mesh_compression
  if not compressed then return primitive.indices and self.buffers:view(primitive.indices, "SCALAR") end
  self.draco = self.draco or decode_draco(self.document, self.buffers)
  return self.draco[compressed.bufferView].indices
end

---@private
function Meshes:targets(primitive, names, weights)
  local targets = {}
  for i, accessors in ipairs(primitive.targets) do
    local target = { weight = weights[i] or 0 }
    for role, name in pairs(target.weight ~= 0 and names or {}) do
      target[role] = accessors[name] and self.buffers:view(accessors[name])
    end
    targets[#targets + 1] = target.weight ~= 0 and target or nil
  end
  return targets
end

---@private
function Meshes:joint_sets(primitive)
  local sets = {}
  while primitive.attributes["JOINTS_" .. #sets] and primitive.attributes["WEIGHTS_" .. #sets] do
    sets[#sets + 1] = {
      joints = self:attribute(primitive, "JOINTS_" .. #sets, "joints"),
      weights = self:attribute(primitive, "WEIGHTS_" .. #sets, "weights"),
    }
  end
  return sets
end

--- A point with no neighbour to take its size from has a radius of 1.
local function shrink_lone_point(shape)
  local min, max = shape:bounds()
  local center = (min + max) / 2
  return shape:translate(-center):scale(LONE_POINT_RADIUS):translate(center)
end

---@private
---@return luar.Shape|false
function Meshes:make_shape(primitive, plan, deformation)
  local names = plan.names
  local mode = primitive.extensions.KHR_draco_mesh_compression and TRIANGLES or primitive.mode
  local def = { mode = mode, indices = self:indices(primitive), uses_alpha = plan.traits.has_alpha }
  for _, role in ipairs(ROLES) do def[role] = names[role] and self:attribute(primitive, names[role], role) end
  def.targets = self:targets(primitive, names, deformation.weights)
  def.joints, def.joint_sets = deformation.joints, deformation.joints and self:joint_sets(primitive)
  local count = (def.indices or def.position).count
  if not deformation.is_repeat then self.buffers:spend(primitive, count * INDEX_BYTES[mode]) end
  local shape, was_mended = self.buffers:check(primitive, core.gltf_mesh(def))
  if was_mended then self.document.warn("normals, uvs or colours that are not finite are taken as 0") end
  if shape and plan.is_volume and not core.gltf_make_solid(shape) then
    self.document.warn("glass that has a volume but is not closed is drawn as a thin sheet")
  end
  return shape and mode == POINTS and count == 1 and shrink_lone_point(shape) or shape
end

--- The attributes that a material has a use for, by their roles.
---@private
function Meshes:choose_attributes(primitive, material)
  local extensions, first, second = material.extensions, self.textures:uv_sets(material)
  local coat = extensions.KHR_materials_clearcoat
  local has_normals = primitive.mode >= TRIANGLES and primitive.attributes.NORMAL
  local needs_tangents =
    material.normalTexture or extensions.KHR_materials_anisotropy or coat and coat.clearcoatNormalTexture
  local names = {
    position = "POSITION", color = "COLOR_0",
    uv = "TEXCOORD_" .. first, uv2 = second and "TEXCOORD_" .. second,
    normal = has_normals and "NORMAL" or nil, tangent = has_normals and needs_tangents and "TANGENT" or nil,
  }
  for role, name in pairs(names) do names[role] = primitive.attributes[name] and name end
  return names
end

--- Primitives that differ only in their materials have the same one.
local function key_of(primitive, names)
  local is_own = primitive.extensions.KHR_draco_mesh_compression
  local key = { is_own and primitive.where or "", primitive.mode, (primitive.indices or {}).where or "" }
  for i, role in ipairs(ROLES) do key[i + 3] = (primitive.attributes[names[role]] or {}).where or "" end
  return table.concat(key, " ")
end

local function has_volume(material)
  local extensions = material.extensions
  return extensions.KHR_materials_transmission ~= nil and extensions.KHR_materials_volume.thicknessFactor > 0
end

--- What a primitive needs to be drawn in a material, whatever its pose.
---@private
function Meshes:plan(primitive, source)
  local plan = self.plans[primitive]
  if plan and plan.source == source then return plan end
  local names, is_volume = self:choose_attributes(primitive, source), has_volume(source)
  local traits = {
    has_colors = names.color ~= nil, has_tangents = names.tangent ~= nil,
    has_alpha = source.alphaMode ~= "OPAQUE" and (primitive.attributes.COLOR_0 or {}).type == "VEC4",
  }
  self.plans[primitive] = {
    source = source, names = names, traits = traits, is_volume = is_volume,
    shape_key = ("%s %s %s"):format(key_of(primitive, names), traits.has_alpha, is_volume),
    material_key = ("%s %s %s"):format(traits.has_colors, traits.has_alpha, traits.has_tangents),
  }
  return self.plans[primitive]
end

--- Gives the shape with no material, or false if there is nothing to draw, and the material for it.
---@param primitive table
---@param source table a material of the file
---@param deformation? luar.gltf.Deformation
---@return luar.Shape|false, luar.Material
function Meshes:get(primitive, source, deformation)
  local plan, made = self:plan(primitive, source), self.materials[source] or {}
  local pose, key = self.rest, plan.shape_key
  if deformation and (deformation.joints or primitive.targets[1]) then
    pose, key = deformation, key .. primitive.where
  end
  if pose.shapes[key] == nil then
    pose.shapes[key] = plan.names.position ~= nil and self:make_shape(primitive, plan, pose)
  end
  made[plan.material_key] = made[plan.material_key] or read_material(source, self.textures, plan.traits)
  self.materials[source] = made
  return pose.shapes[key], made[plan.material_key]
end

--- For when an animation has changed a material of the file.
---@param source table
---@return boolean was_made
function Meshes:forget_material(source)
  local was_made = self.materials[source] ~= nil
  self.materials[source] = nil
  return was_made
end

---@param document luar.gltf.Document
---@param buffers luar.gltf.Buffers
---@return luar.gltf.Meshes
return function(document, buffers)
  return setmetatable({
    document = document, buffers = buffers, textures = new_textures(document, buffers),
    rest = { weights = {}, shapes = {} }, plans = {}, materials = {},
  }, Meshes)
end
