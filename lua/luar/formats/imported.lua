--- FBX, COLLADA and the other formats that Assimp reads.
local assembly = require "luar.formats.assembly"
local core = require "luar.core"
local files = require "luar.files"
local new_texture_cache = require "luar.formats.texture_cache"
local reading = require "luar.reading"
local sources = require "luar.sources"
local surface = require "luar.formats.surface"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

--- Assimp's types of texture. Where two serve one purpose, the first wins.
local USAGES = {
  color = { 12, 1 }, emission = { 14, 4 }, bump = { 5 }, normal = { 6, 13 }, opacity = { 8 },
  metallic = { 15, 18 }, roughness = { 16, 18 }, specular = { 2 }, shininess = { 7 },
}
local UNUSED_USAGES = {
  [3] = "ambient maps", [9] = "displacement maps", [10] = "light maps", [11] = "reflection maps",
  [17] = "maps of occlusion", [19] = "maps of sheen",
  [20] = "maps of a coat", [21] = "maps of transmission",
}
--- Formats that define it, and that Assimp does not turn upright itself.
local UP_AXES = { amf = "z", blend = "z", smd = "z" }
local PLACEHOLDER = "$texture_dummy.bmp" -- what Assimp names where a file has uvs and no texture
local LAMBERT = 2 -- Assimp's shading mode for it
local WRAPS = { [1] = "clamp", [2] = "mirror" }

--- Assimp turns about the picture's middle, and with v upwards; this undoes its change to glTF's offset.
local function placement_of(map, numbers)
  local x, y, scale_u, scale_v, turn = table.unpack(numbers)
  if not turn then return end
  local cos, sin = math.cos(turn), -math.sin(turn)
  map.u = { scale_u * cos, -scale_v * sin, x - scale_u * (1 - cos + sin) / 2 + scale_v * sin }
  map.v = { scale_u * sin, scale_v * cos, y - scale_v * (sin + cos - 1) / 2 + scale_v * (1 - cos) }
end

local function find_map(by_usage, usages, source)
  local found = by_usage[usages[1]] or {}
  if not found["$tex.file"] then found = by_usage[usages[2]] or {} end
  local name = found["$tex.file"]
  if type(name) ~= "string" or name == "" or name == PLACEHOLDER then return nil end
  local function number(key) return (found[key] or {})[1] end
  local map = { name = name, folder = files.folder_of(source.path), where = source.path,
                bytes = source.pictures[name], strength = number "$tex.scale",
                wrap_u = WRAPS[number "$tex.mapmodeu"], wrap_v = WRAPS[number "$tex.mapmodev"] }
  placement_of(map, found["$tex.uvtrafo"] or {})
  return map
end

local function finite(value)
  return type(value) == "number" and math.abs(value) < 1e15 and value or nil
end

---@return luar.Surface
local function surface_of(by_usage, source)
  local own = by_usage[0] or {}
  local function number(key, index) return finite((own[key] or {})[index or 1]) end
  local function color(key)
    local r, g, b = number(key, 1), number(key, 2), number(key, 3)
    return r and g and b and vec3(math.max(r, 0), math.max(g, 0), math.max(b, 0))
  end
  local roughness, shininess = number "$mat.roughnessFactor", number "$mat.shininess"
  local is_lambert = number "$mat.shadingm" == LAMBERT
  local emission = color "$clr.emissive"
  local described = {
    color = color "$clr.base" or color "$clr.diffuse",
    emission = emission and emission * math.max(number "$mat.emissiveIntensity" or 1, 0),
    -- Exporters of COLLADA disagree on which way transparency runs, and nobody saves an invisible material.
    opacity = number "$mat.opacity" ~= 0 and number "$mat.opacity" or nil,
    metallic = number "$mat.metallicFactor",
    roughness = roughness,
    shininess = not roughness and shininess or nil,
    specular = (roughness or (shininess or 0) > 0 and not is_lambert) and surface.specular_of() or nil,
    ior = number "$mat.refracti",
    maps = {},
  }
  for role, usages in pairs(USAGES) do described.maps[role] = find_map(by_usage, usages, source) end
  -- In these formats, a texture takes the place of its colour.
  if described.maps.color then described.color = nil end
  if described.maps.metallic and described.metallic == 0 then described.metallic = 1 end
  if described.maps.emission then described.emission = vec3(1) end
  for usage, name in pairs(UNUSED_USAGES) do
    if (by_usage[usage] or {})["$tex.file"] then source.unused[name] = true end
  end
  return described
end

--- Assimp adds a default material to a file that has none. luar uses its own default instead.
local function is_assimp_default(by_usage)
  local name = (by_usage[0] or {})["?mat.name"]
  return (name == nil or name == "DefaultMaterial") and not by_usage[1]
end

--- Gives them by number, and a list of the kinds of map that they do without.
local function read_surfaces(path, properties, pictures)
  local source, materials = { path = path, pictures = {}, unused = {} }, {}
  for i, picture in ipairs(pictures) do
    source.pictures["*" .. i - 1], source.pictures[picture.key] = picture.value, picture.value
  end
  for _, property in ipairs(properties) do
    local by_usage = materials[property.owner] or {}
    materials[property.owner], by_usage[property.usage] = by_usage, by_usage[property.usage] or {}
    by_usage[property.usage][property.key] = property.value
  end
  local surfaces = {}
  for number, by_usage in pairs(materials) do
    surfaces[number] = not is_assimp_default(by_usage) and surface_of(by_usage, source)
  end
  return surfaces, tables.sorted_keys(source.unused)
end

--- Meshes without faces are drawn as points only when there is nothing else.
local function assign_mesh_materials(meshes, surfaces)
  local faceless, textures, shapes = 0, new_texture_cache(), {}
  for _, mesh in ipairs(meshes) do faceless = faceless + (mesh.value:triangle_count() == 0 and 1 or 0) end
  local used = {}
  for i, mesh in ipairs(meshes) do used[i] = surfaces[mesh.owner] or false end
  textures:preload(used)
  for i, mesh in ipairs(meshes) do
    if faceless == #meshes or mesh.value:triangle_count() > 0 then
      shapes[i] = surface.apply_materials(mesh.value, { used[i] }, textures)
    end
  end
  return shapes
end

local imported = {}

---@param path string
---@return luar.Shape, string up
function imported.shape(path)
  local meshes, placements, properties, pictures, omissions, up = core.import(path, sources.note)
  local surfaces, left_out = read_surfaces(path, properties, pictures)
  for i, omission in ipairs(omissions) do table.insert(left_out, i, omission.value) end
  reading.warn_of_omissions(path, left_out)
  local shapes, pieces = assign_mesh_materials(meshes, surfaces), {}
  for _, placement in ipairs(placements) do
    local shape = shapes[placement.owner]
    pieces[#pieces + 1] = shape and assembly.place(path, shape, placement.value)
  end
  return assembly.whole(path, pieces), UP_AXES[files.extension_of(path)] or up[1] and up[1].value or "y"
end

return imported
