--- Converts the surface descriptions of model files to materials.
local assembly = require "luar.formats.assembly"
local check = require "luar.check"
local core = require "luar.core"
local has_covered_lamps = require "luar.formats.covered_lamps"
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
---@field layers? table<string, number> coat, coat_roughness, sheen, anisotropy and anisotropy_turns
---@field maps table<string, luar.Map> each scales the field of its name, but for bump and normal

local WHITE = vec3(1)
local USUAL_F0, MOST_SHININESS = 0.04, 1000

local function fraction(value)
  return math.min(math.max(value, 0), 1)
end

--- A Blinn-Phong exponent becomes the roughness whose highlight is as wide.
local function roughness_of(shininess)
  return shininess < MOST_SHININESS and (2 / (math.max(shininess, 0) + 2)) ^ 0.25 or 0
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

--- A number, or a function if a map scales it.
local function scaled(textures, map, number, convert)
  return textures:scalar(map, function(value) return convert(value * number) end) or convert(number)
end

--- Gives nil for a surface that says nothing of it.
local function roughness_field(described, textures)
  local maps = described.maps
  if described.roughness or maps.roughness then
    return scaled(textures, maps.roughness, described.roughness or 1, fraction)
  end
  if described.shininess or maps.shininess then
    return scaled(textures, maps.shininess, described.shininess or MOST_SHININESS, roughness_of)
  end
end

local function layered(described, fields, textures)
  for name, value in pairs(described.layers) do fields[name] = fraction(value) end
  fields.anisotropy_angle, fields.anisotropy_turns = 360 * (fields.anisotropy_turns or 0), nil
  fields.specular = scaled(textures, described.maps.specular, (described.specular or 0) / USUAL_F0, fraction)
  fields.roughness = roughness_field(described, textures)
  return material.principled(fields)
end

local function opaque(described, fields, textures)
  local maps = described.maps
  local metallic = fraction(described.metallic or maps.metallic and 1 or 0)
  local is_glossy = described.specular or described.layers or metallic > 0 or maps.roughness
  if not is_glossy then return material.matte(fields) end
  if metallic == 1 and not (maps.metallic or described.layers) then
    fields.roughness = roughness_field(described, textures) or 0
    return material.metal(fields)
  end
  fields.metallic = scaled(textures, maps.metallic, metallic, fraction)
  if described.layers then return layered(described, fields, textures) end
  fields.specular = described.specular and scaled(textures, maps.specular, described.specular, fraction)
  if described.roughness or maps.roughness or maps.shininess then
    fields.roughness = roughness_field(described, textures)
  elseif described.shininess then
    fields.shininess = math.max(described.shininess, 1)
  end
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
  return 2 * USUAL_F0 * (highlight and fraction((highlight.x + highlight.y + highlight.z) / 3) or 0.5)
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
  return assembly.join(core.dress(model, materials, has_covered_lamps(model, parts))) --[[@as luar.Shape]]
end

return surface
