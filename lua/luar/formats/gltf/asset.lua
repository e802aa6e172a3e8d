--- A glTF file in one pose, with what a script has chosen, hidden and restyled. Scripts see a luar.Model.
local core = require "luar.core"
local matrix = require "luar.formats.gltf.matrix"
local new_animations = require "luar.formats.gltf.animations"
local new_buffers = require "luar.formats.gltf.buffers"
local new_contents = require "luar.formats.gltf.contents"
local new_tree = require "luar.formats.gltf.tree"
local optics = require "luar.formats.gltf.optics"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

---@class luar.gltf.Asset
---@field document luar.gltf.Document
---@field tree luar.gltf.Tree
---@field animations luar.gltf.Animations
---@field roots table[] the nodes of the scene that is drawn
---@field shown table<table, boolean> by node, in place of what the file says
---@field private variant? table
---@field package choose_material function for luar.gltf.Contents
---@field package styles table<table, luar.Material> by node or material
---@field private contents luar.gltf.Contents
---@field private box? luar.Vec3[]
---@field private light_scale? number
local Asset = {}
Asset.__index = Asset

--- The nodes that are drawn, or else those from `tops` down, which are then drawn even if they are hidden.
---@param tops? table[]
---@return table[]
function Asset:visible_nodes(tops)
  local is_top = {}
  for _, node in ipairs(tops or {}) do is_top[node] = true end
  return self.tree.descend(tops or self.roots, function(node)
    local shown = is_top[node] or self.shown[node]
    if shown == nil then return node.extensions.KHR_node_visibility.visible end
    return shown
  end)
end

---@param time? number
---@param animation? table
---@return table<table, true> changed the nodes, materials, cameras and lights whose own values have
function Asset:pose(time, animation)
  local changed = self.animations:pose(time, animation)
  for owner in pairs(changed) do
    if self.contents.meshes:forget_material(owner) then self.contents:recheck_materials() end
  end
  self.tree:update(changed)
  return changed
end

---@param variant? table
function Asset:choose_variant(variant)
  self.variant = variant
  self.contents:recheck_materials()
end

--- A node's style goes to its descendants too, and comes before that of a material.
---@param nodes table[]
---@param materials table[]
---@param style? luar.Material
function Asset:restyle(nodes, materials, style)
  for _, node in ipairs(self.tree.descend(nodes)) do self.styles[node] = style end
  for _, material in ipairs(materials) do self.styles[material] = style end
  self.contents:recheck_materials()
end

---@package
function Asset:material_of(primitive)
  for _, mapping in ipairs(primitive.extensions.KHR_materials_variants.mappings) do
    if tables.index_of(mapping.variants, self.variant) then return mapping.material end
  end
  return primitive.material or self.document.root.default_material
end

--- Decodes the textures that these nodes need, on all cores.
---@param nodes table[]
function Asset:preload(nodes)
  local materials, seen = {}, {}
  for _, node in ipairs(nodes) do
    if node.mesh and not seen[node.mesh] then
      seen[node.mesh] = true
      for _, primitive in ipairs(node.mesh.primitives) do
        local material = self:material_of(primitive)
        materials[#materials + 1], seen[material] = not seen[material] and material or nil, true
      end
    end
  end
  self.contents.meshes.textures:preload(materials)
end

--- As luar.gltf.Contents gives it.
---@param node table
---@return luar.Shape?, luar.Transform?
function Asset:content(node)
  if not node.mesh then return nil end
  return self.contents:get(node, self.choose_material)
end

--- One primitive of what `content` last gave.
---@param node table
---@param number integer
---@return luar.Shape?
function Asset:piece(node, number)
  return self.contents:piece(node, number)
end

--- Gives nil if nothing is drawn. Also gives its parts: what each node draws, where it stands.
---@param tops? table[] as for `visible_nodes`
---@return luar.Shape?, luar.Shape[]
function Asset:shape(tops)
  local nodes, parts = self:visible_nodes(tops), {}
  self:preload(nodes)
  for _, node in ipairs(nodes) do
    local shape, transform = self:content(node)
    parts[#parts + 1] = shape and transform and shape:transform(transform)
  end
  return parts[2] and core.group(parts) or parts[1], parts
end

--- As the model stood when this was first called.
---@private
---@return luar.Vec3 min, luar.Vec3 max
function Asset:bounds()
  if not self.box then
    local min, max = (self:shape() or core.group{}):bounds()
    self.box = min.x <= max.x and { min, max } or { vec3(-1), vec3(1) }
  end
  return self.box[1], self.box[2]
end

--- The nodes of the scene that have a camera, or a light.
---@param kind "camera"|"light"
---@return table[]
function Asset:nodes_with(kind)
  local nodes = {}
  local root = self.document.root
  local all = kind == "camera" and root.cameras or root.extensions.KHR_lights_punctual.lights
  if not all[1] then return nodes end
  for _, node in ipairs(self.tree.descend(self.roots)) do
    local has_one = node.camera
    if kind == "light" then has_one = node.extensions.KHR_lights_punctual end
    nodes[#nodes + 1] = has_one and node or nil
  end
  return nodes
end

---@param node table
---@return luar.Camera
function Asset:camera(node)
  return optics.camera(node.camera, self.tree.worlds[node], self:bounds())
end

---@private
---@return number
function Asset:find_light_scale()
  local placed, min, max = {}, self:bounds()
  for i, node in ipairs(self:nodes_with "light") do
    placed[i] = { source = node.extensions.KHR_lights_punctual.light, world = self.tree.worlds[node] }
    if optics.outshines_range(placed[i].source, placed[i].world, min, max) then
      self.document.warn("lights shine on past their range, falling off with the square of the distance")
    end
  end
  return optics.light_scale(placed, min, max, self.document.generator)
end

---@param node table
---@param is_off? boolean
---@return luar.Light
function Asset:light(node, is_off)
  local scale = self.light_scale or self:find_light_scale()
  self.light_scale = scale
  local source = node.extensions.KHR_lights_punctual.light
  return optics.light(source, self.tree.worlds[node], is_off and 0 or scale)
end

---@param document luar.gltf.Document
---@param upright? luar.Transform turns the whole
---@return luar.gltf.Asset
return function(document, upright)
  local buffers = new_buffers(document)
  local tree = new_tree(document, upright and matrix.from_transform(upright) or matrix.IDENTITY)
  local scene = document.root.scene or document.root.scenes[1]
  local self = setmetatable({
    document = document, tree = tree, roots = scene and scene.nodes or tree.roots, shown = {}, styles = {},
    animations = new_animations(document, buffers), contents = new_contents(document, buffers, tree),
  }, Asset)
  function self.choose_material(node, primitive)
    local material = self:material_of(primitive)
    return material, self.styles[node] or self.styles[material]
  end
  return self
end
