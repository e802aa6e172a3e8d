--- Converts the surface descriptions of model files to materials.
local check = require "luar.check"
local core = require "luar.core"
local linear = require("luar.srgb").to_linear
local material = require "luar.material"
local vec3 = require "luar.vec3"

--- What all formats have in common. Numbers are as the file has them, and may be out of range.
---@class luar.Surface
---@field color? luar.Vec3
---@field emission? luar.Vec3
---@field opacity? number
---@field specular? number nil for a matte surface
---@field shininess? number
---@field roughness? number in place of shininess
---@field metallic? number
---@field glass? luar.Vec3 the tint, for a surface that refracts
---@field ior? number
---@field maps table<string, luar.Map> color, emission, opacity, roughness, metallic, bump and normal

local WHITE = vec3(1)

local function fraction(value)
  return math.min(math.max(value, 0), 1)
end

--- A Blinn-Phong exponent becomes the roughness whose highlight is as wide.
local function roughness_of(shininess)
  return shininess < 1000 and (2 / (math.max(shininess, 0) + 2)) ^ 0.25 or 0
end

--- Some exporters write 8-bit values, from 0 to 255.
local function as_reflectance(color)
  if not color or check.reflectance(color) then return color end
  local function light(value) return linear(fraction(value / 255)) end
  return vec3(light(color.x), light(color.y), light(color.z))
end

local function color_of(described, textures)
  local color = as_reflectance(described.glass or described.color)
  return textures:color(described.maps.color, color or WHITE) or color
end

local function opacity_of(described, textures)
  local opacity = fraction(described.opacity or 1)
  return textures:opacity(described.maps.opacity, function(value) return value * opacity end) or opacity
end

local function glass(described, fields)
  fields.ior = (described.ior or 0) > 1 and described.ior or nil
  fields.roughness = fraction(described.roughness or 0)
  return material.glass(fields)
end

local function opaque(described, fields, textures)
  local maps = described.maps
  local metallic = fraction(described.metallic or maps.metallic and 1 or 0)
  local is_glossy = described.specular or metallic > 0 or maps.roughness
  if not is_glossy then return material.matte(fields) end
  local most = fraction(described.roughness or 1)
  fields.roughness = textures:scalar(maps.roughness, function(value) return value * most end)
    or described.roughness and most
  if metallic == 1 and not maps.metallic then
    fields.roughness = fields.roughness or roughness_of(described.shininess or math.huge)
    return material.metal(fields)
  end
  fields.specular = described.specular
  fields.metallic = textures:scalar(maps.metallic, function(value) return value * metallic end) or metallic
  if not fields.roughness and described.shininess then fields.shininess = math.max(described.shininess, 1) end
  return material.plastic(fields)
end

local function material_of(described, textures, uv_length)
  local maps = described.maps
  local fields = {
    color = color_of(described, textures),
    emission = described.emission and (textures:color(maps.emission, described.emission)
      or not maps.emission and described.emission or nil),
  }
  fields.normal, fields.bump = textures:relief(maps, uv_length)
  if described.glass then return glass(described, fields) end
  fields.opacity = opacity_of(described, textures)
  return opaque(described, fields, textures)
end

local surface = {}

--- The reflectance at normal incidence (F0) for a specular colour. 0.5, or none, means the usual 4%.
---@param highlight? luar.Vec3
---@return number
function surface.specular_of(highlight)
  return 0.08 * (highlight and fraction((highlight.x + highlight.y + highlight.z) / 3) or 0.5)
end

--- Assigns materials to a model that has come straight from a reader.
---@param model luar.Shape
---@param parts (luar.Surface|false)[]
---@param textures luar.TextureCache
---@return luar.Shape
function surface.apply_materials(model, parts, textures)
  local materials, uv_lengths = {}, {}
  textures:preload(parts)
  for i, described in ipairs(parts) do
    materials[i] = described and material_of(described, textures, function()
      uv_lengths = uv_lengths[i] and uv_lengths or core.uv_lengths(model)
      return uv_lengths[i]
    end)
  end
  local pieces = core.dress(model, materials)
  return #pieces == 1 and pieces[1] or core.group(pieces)
end

return surface
