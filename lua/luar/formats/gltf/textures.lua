--- A glTF material's references to textures, as the values of a luar material's fields.
local files = require "luar.files"
local new_texture_cache = require "luar.formats.texture_cache"

local WRAPS = { [33071] = "clamp", [33648] = "mirror" }
local FILTERS = { [9728] = "nearest" }

---@class luar.gltf.Textures
---@field cache luar.TextureCache
---@field private document luar.gltf.Document
---@field private buffers luar.gltf.Buffers
---@field private sources table<table, { name: string, bytes: string? }> by image
local Textures = {}
Textures.__index = Textures

local function set_of(info)
  local transform = info.extensions.KHR_texture_transform
  return transform and transform.texCoord or info.texCoord
end

--- The sets that are to be a mesh's `uv` and `uv2`. Tangents and mipmaps follow the first, so that is the
--- normal map's, or else the colour's.
---@param material table
---@return integer, integer?
function Textures:uv_sets(material)
  local glossy = material.extensions.KHR_materials_pbrSpecularGlossiness
  local leader = material.normalTexture or glossy and glossy.diffuseTexture
    or material.pbrMetallicRoughness.baseColorTexture or material.textures[1]
  local first, second = leader and set_of(leader) or 0, nil
  for _, info in ipairs(material.textures) do
    local set = set_of(info)
    second = second or set ~= first and set or nil
    if set ~= first and set ~= second then
      self.document.warn("%s uses more than two sets of uvs, and is drawn with two", material.where)
    end
  end
  return first, second
end

---@private
function Textures:read_source(image)
  if image.bufferView then return { name = image.where, bytes = self.buffers:bytes(image.bufferView) } end
  if not image.uri then self.document.raise("%s has neither a uri nor a bufferView", image.where) end
  local bytes, name = self.buffers:follow_uri(image)
  return { name = name or image.where, bytes = bytes }
end

--- glTF's v runs down from the top, and luar's up from the bottom.
local function set_transform(map, transform)
  local cos, sin = math.cos(transform.rotation), math.sin(transform.rotation)
  local scale_u, scale_v = table.unpack(transform.scale)
  map.u = { cos * scale_u, -sin * scale_v, transform.offset[1] + sin * scale_v }
  map.v = { sin * scale_u, cos * scale_v, 1 - transform.offset[2] - cos * scale_v }
end

---@param material table
---@param info? table one of its references to a texture
---@return luar.Map?
function Textures:map(material, info)
  if not info then return nil end
  local texture, path = info.index, self.document.path
  local webp, sampler = texture.extensions.EXT_texture_webp, texture.sampler or {}
  local image = webp and webp.source or texture.source
  if not image then return self.document.warn("%s has no image that luar reads", texture.where) end
  local source = self.sources[image] or self:read_source(image)
  self.sources[image] = source
  local map = {
    name = source.name, bytes = source.bytes, folder = files.folder_of(path), where = path, metadata = false,
    wrap_u = WRAPS[sampler.wrapS], wrap_v = WRAPS[sampler.wrapT], filter = FILTERS[sampler.magFilter],
    uses_uv2 = set_of(info) ~= self:uv_sets(material), strength = info.scale,
  }
  if info.extensions.KHR_texture_transform then set_transform(map, info.extensions.KHR_texture_transform) end
  return map
end

--- Decodes all the textures of these materials together.
---@param materials table[]
function Textures:preload(materials)
  local surfaces = {}
  for _, material in ipairs(materials) do
    for _, info in ipairs(material.textures) do
      local role = info.is_linear and "normal" or "color"
      surfaces[#surfaces + 1] = { maps = { [role] = self:map(material, info) } }
    end
  end
  self.cache:preload(surfaces)
end

---@param document luar.gltf.Document
---@param buffers luar.gltf.Buffers
---@return luar.gltf.Textures
return function(document, buffers)
  local textures = { document = document, buffers = buffers, cache = new_texture_cache(), sources = {} }
  return setmetatable(textures, Textures)
end
