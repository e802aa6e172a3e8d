--- Binary glTF 2.0, with a primitive for each material. It has no normals: those would split the vertices on
--- sharp edges, and importers would then take the mesh for an open one.
local core = require "luar.core"
local parts = require "luar.export.parts"
local tables = require "luar.tables"
local triangles = require "luar.export.triangles"

local FLOAT, UNSIGNED_INT = 5126, 5125
local ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER = 34962, 34963

local glb = { keeps_appearance = true, millimetre = 0.001 }

--- Its strings are all the writer's own, and need no escapes. No list is empty.
local function to_json(value)
  if type(value) == "string" then return '"' .. value .. '"' end
  if type(value) == "number" then return (math.type(value) == "integer" and "%d" or "%.17g"):format(value) end
  local items = {}
  for i, item in ipairs(value) do items[i] = to_json(item) end
  if items[1] then return "[" .. table.concat(items, ",") .. "]" end
  for i, key in ipairs(tables.sorted_keys(value)) do items[i] = to_json(key) .. ":" .. to_json(value[key]) end
  return "{" .. table.concat(items, ",") .. "}"
end

local function list_of(v) return { v.x, v.y, v.z } end
local function largest(v) return math.max(v.x, v.y, v.z) end

---@param material luar.PlainMaterial
local function extensions_of(material)
  local strength, density = largest(material.emission), largest(material.absorption)
  local is_glass = material.transmission > 0
  return {
    KHR_materials_specular = not material.is_glossy and { specularFactor = 0 } or nil,
    KHR_materials_emissive_strength = strength > 1 and { emissiveStrength = strength } or nil,
    KHR_materials_clearcoat = material.coat
      and { clearcoatFactor = material.coat, clearcoatRoughnessFactor = material.coat_roughness },
    KHR_materials_transmission = is_glass and { transmissionFactor = material.transmission } or nil,
    KHR_materials_ior = is_glass and { ior = math.max(material.ior, 1) } or nil,
    KHR_materials_volume = is_glass and {
      thicknessFactor = 1, -- more than 0, which would be a thin wall
      attenuationDistance = density > 0 and 1 / density or nil,
      attenuationColor = density > 0 and list_of((-material.absorption / density):exp()) or nil,
    } or nil,
  }
end

local function describe_material(part)
  local material, extensions = part.material, extensions_of(part.material)
  local color = part.is_varied and { 1, 1, 1 } or list_of(part.color)
  color[4] = material.opacity
  return {
    name = part.name,
    pbrMetallicRoughness = {
      baseColorFactor = color, metallicFactor = material.metallic, roughnessFactor = material.roughness,
    },
    emissiveFactor = list_of(material.emission / math.max(largest(material.emission), 1)),
    alphaMode = material.opacity < 1 and "BLEND" or nil,
    extensions = next(extensions) and extensions or nil,
  }
end

local function append(list, item)
  list[#list + 1] = item
  return #list - 1
end

--- Adds a flat list to the buffer, and gives the accessor's number.
local function add_accessor(document, buffer, numbers, accessor)
  local are_indices = accessor.componentType == UNSIGNED_INT
  local bytes = triangles.pack(are_indices and "I4I4I4" or "fff", numbers)
  local offset = document.buffers[1].byteLength
  append(buffer, bytes)
  document.buffers[1].byteLength = offset + #bytes
  accessor.type = are_indices and "SCALAR" or "VEC3"
  accessor.count = are_indices and #numbers or #numbers // 3
  accessor.bufferView = append(document.bufferViews, {
    buffer = 0, byteOffset = offset, byteLength = #bytes,
    target = are_indices and ELEMENT_ARRAY_BUFFER or ARRAY_BUFFER,
  })
  return append(document.accessors, accessor)
end

--- The part's own vertices, and its corners in terms of those.
local function gather(mesh, part)
  local positions, colors, indices, numbers = {}, {}, {}, {}
  local vertex_colors = part.is_varied and parts.vertex_colors(mesh, part)
  for _, triangle in ipairs(part.triangles) do
    for corner = 1, 3 do
      local vertex = mesh.corners[3 * triangle + corner]
      if not numbers[vertex] then
        numbers[vertex] = #positions // 3
        table.move(mesh.positions, 3 * vertex + 1, 3 * vertex + 3, #positions + 1, positions)
        if vertex_colors then table.move(vertex_colors[vertex], 1, 3, #colors + 1, colors) end
      end
      indices[#indices + 1] = numbers[vertex]
    end
  end
  return positions, colors, indices
end

local function add_part(document, buffer, mesh, part)
  local positions, colors, indices = gather(mesh, part)
  local min, max = triangles.bounds(positions)
  append(document.meshes[1].primitives, {
    attributes = {
      POSITION = add_accessor(document, buffer, positions, { componentType = FLOAT, min = min, max = max }),
      COLOR_0 = colors[1] and add_accessor(document, buffer, colors, { componentType = FLOAT }),
    },
    indices = add_accessor(document, buffer, indices, { componentType = UNSIGNED_INT }),
    material = append(document.materials, describe_material(part)),
  })
end

---@param mesh luar.SolidMesh
---@return string[]
function glb.encode(mesh)
  local document = {
    asset = { version = "2.0", generator = "luar " .. core.version },
    scene = 0, scenes = { { nodes = { 0 } } }, nodes = { { mesh = 0 } }, meshes = { { primitives = {} } },
    materials = {}, accessors = {}, bufferViews = {}, buffers = { { byteLength = 0 } },
  }
  local buffer, used = {}, {}
  for _, part in ipairs(parts.of(mesh)) do add_part(document, buffer, mesh, part) end
  for _, material in ipairs(document.materials) do
    for name in pairs(material.extensions or {}) do used[name] = true end
  end
  document.extensionsUsed = next(used) and tables.sorted_keys(used) or nil
  local json, bytes = to_json(document), table.concat(buffer)
  json = json .. (" "):rep(-#json % 4)
  local chunks = string.pack("<I4c4", #json, "JSON") .. json .. string.pack("<I4c4", #bytes, "BIN") .. bytes
  return { string.pack("<c4I4I4", "glTF", 2, 12 + #chunks) .. chunks }
end

return glb
