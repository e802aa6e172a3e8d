--- What the statements of an MTL material mean, which depends on the program that wrote them.
local surface = require "luar.formats.surface"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

local WHITE = vec3(1)

local function is_black(color)
  return not color or color:length() < 0.05
end

local function is_grey(color)
  return color ~= nil and color.x == color.y and color.y == color.z
end

--- Blender writes `illum 3` for metal, and `illum 6` for metal with alpha. Where the library's heading has
--- been lost, a body colour with a grey highlight and no filter tells those from a mirror and from glass.
local function is_blender_metal(fields)
  if fields.illum ~= 3 and fields.illum ~= 6 then return false end
  if fields.is_from_blender then return true end
  local has_color = fields.maps.color or not is_black(fields.kd)
  return has_color and fields.ni and is_grey(fields.ks) and not is_black(fields.ks)
    and is_grey(fields.ka or WHITE) and not (fields.tf or fields.kt)
end

--- Maya gives `illum 4` and `Tf 1 1 1` to every material, and Blender gives each an `Ni`: neither indicates
--- glass. Blender's `Tf` is the share that is.
local function glass_tint(fields, opacity)
  if fields.is_from_blender and fields.tf and fields.tf.x > 0.5 then return fields.kd or WHITE end
  local filter = not is_black(fields.kt) and fields.kt or not is_black(fields.tf) and fields.tf
  if fields.illum == 6 or fields.illum == 7 then return filter or WHITE end
  if not is_black(fields.kt) and is_black(fields.kd) and not fields.maps.color then return fields.kt end
  local may_be_glass = (fields.illum == 4 or fields.illum == 9) and not fields.is_from_blender
    and not (fields.maps.opacity or fields.maps.color)
  if may_be_glass and opacity < 1 then return vec3(1 - opacity) + (fields.kd or WHITE) * opacity end
end

--- Blender keeps its own quantities in the old statements, unless it is asked for the new ones.
local function with_blender_meanings(fields, is_metal)
  local own, maps = tables.merged(fields), tables.merged(fields.maps)
  maps.roughness, maps.shininess = maps.roughness or maps.shininess, nil
  maps.metallic, maps.reflection = maps.metallic or maps.reflection, nil
  own.maps = maps
  if fields.ns and not (fields.pr or maps.roughness) then
    own.pr = 1 - math.sqrt(math.max(fields.ns, 0) / 1000)
  end
  own.pm = fields.pm or is_metal and not maps.metallic and (fields.ka or WHITE).x or nil
  own.is_matte = fields.illum == 1 and not (own.pm or maps.metallic or maps.specular)
  return own
end

local function layers_of(fields)
  local function positive(value) return value and value > 0 and value or nil end
  local coat, anisotropy = positive(fields.pc), positive(fields.aniso)
  local layers = {
    coat = coat, coat_roughness = coat and fields.pcr, sheen = positive(fields.ps), anisotropy = anisotropy,
    anisotropy_turns = anisotropy and fields.anisor,
  }
  return next(layers) and layers or nil
end

--- Gives the surface, and the names of the maps that it does without.
---@param fields table the statements' values, by their keywords in lower case, and their `maps`
---@return luar.Surface, string[]
local function mtl_surface(fields)
  local is_metal = is_blender_metal(fields)
  if is_metal or fields.is_from_blender then fields = with_blender_meanings(fields, is_metal) end
  local maps, opacity, unused = tables.merged(fields.maps), fields.d or (1 - (fields.tr or 0)), {}
  local is_ambient_own = maps.ambient and maps.ambient.name ~= (maps.color or {}).name
  if is_ambient_own then unused[#unused + 1] = "map_Ka" end
  if maps.reflection then unused[#unused + 1] = "refl" end
  maps.ambient, maps.reflection = nil, nil

  local reflects = not is_metal and (fields.illum == 3 or fields.illum == 5 or fields.illum == 8)
  local is_mirror = reflects and is_black(fields.kd) and not is_black(fields.ks) and not maps.color
  local highlight = maps.specular and is_black(fields.ks) and WHITE or fields.ks
  local is_shiny = fields.pr and not fields.is_matte
    or not (is_black(highlight) or fields.illum == 0 or fields.illum == 1)
  local color = is_mirror and fields.ks or fields.kd
  if maps.color and is_black(color) then color = nil end -- multiplying would hide the picture
  return {
    color = color,
    emission = maps.emission and is_black(fields.ke) and WHITE or fields.ke,
    opacity = opacity,
    specular = is_shiny and surface.specular_of(highlight) or nil,
    shininess = not fields.pr and fields.ns or nil,
    roughness = fields.pr,
    metallic = is_mirror and 1 or not (maps.metallic and fields.pm == 0) and fields.pm or nil,
    glass = not is_metal and glass_tint(fields, opacity) or nil,
    ior = fields.ni,
    layers = layers_of(fields),
    maps = maps,
  }, unused
end

return mtl_surface
