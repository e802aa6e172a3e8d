--- Opens a .gltf or .glb file, and checks its version, its extensions and its JSON.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local schema = require "luar.formats.gltf.schema"
local tables = require "luar.tables"

local SUPPORTED = {
  "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_animation_pointer",
  "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_variants", "KHR_mesh_quantization",
  "KHR_meshopt_compression", "KHR_node_visibility", "KHR_texture_transform",
  table.unpack(schema.MATERIAL_EXTENSIONS),
}

--- The beginnings of the names of extensions that leave the picture as it is: metadata, sound, physics and
--- input, coarser levels of detail, and further copies of textures.
local HARMLESS = {
  "KHR_xmp", "EXT_mesh_features", "EXT_instance_features", "EXT_structural_metadata", "EXT_mesh_manifold",
  "KHR_audio", "MSFT_audio", "OMI_", "KHR_physics", "KHR_implicit_shapes", "KHR_collision_shapes",
  "KHR_node_hoverability", "KHR_node_selectability", "MSFT_lod", "MSFT_packing", "MSFT_texture_dds",
  "KHR_texture_basisu", "EXT_texture_avif",
}

local HEADER_BYTES, CHUNK_HEADER_BYTES, MOST_JSON_BYTES = 12, 8, 256 << 20

---@class luar.gltf.Document
---@field path string
---@field root table the JSON, as luar.formats.gltf.schema gives it
---@field generator string
---@field size integer the file's, in bytes
---@field binary? luar.gltf.Span a .glb file's own buffer
---@field raise fun(format: string, ...: any)
---@field warn fun(format: string, ...: any) gives each message once

--- Part of a string.
---@alias luar.gltf.Span { bytes: string, offset: integer, size: integer }

--- The file's text must not act on a terminal.
local function message(path, format, ...)
  return path .. ": " .. format:format(...):gsub("%c", "?")
end

local function refuse_version(document, version)
  document.raise("the file is glTF %s, and luar reads glTF 2.0: convert it, as with 'assimp export'", version)
end

--- Gives the JSON, and sets the document's binary buffer.
local function unpack_glb(document, bytes)
  if #bytes < HEADER_BYTES then document.raise("the file is cut short") end
  local version, length = string.unpack("<I4I4", bytes, 5)
  if version ~= 2 then refuse_version(document, version) end
  if length > #bytes then
    document.raise("the file is cut short: it has %d of its %d bytes", #bytes, length)
  end
  local chunks, offset = {}, HEADER_BYTES
  while offset + CHUNK_HEADER_BYTES <= length and not chunks["BIN\0"] do
    local size, kind = string.unpack("<I4c4", bytes, offset + 1)
    offset = offset + CHUNK_HEADER_BYTES
    if offset + size > length then document.raise("a chunk runs past the end of the file") end
    if kind ~= "JSON" and not chunks.JSON then break end
    chunks[kind], offset = chunks[kind] or { bytes = bytes, offset = offset, size = size }, offset + size
  end
  local json = chunks.JSON or document.raise("the file does not begin with a chunk of JSON")
  document.binary = chunks["BIN\0"]
  local last = json.offset + json.size
  while last > json.offset and bytes:byte(last) == 0 do last = last - 1 end -- some exporters pad with these
  return (bytes:sub(json.offset + 1, last):gsub("^\u{FEFF}", ""))
end

---@return any
local function read_json(document)
  local path = document.path
  local bytes, problem = nil, core.refuse_reading(path)
  if not problem then bytes, problem = files.read(path) end
  if not bytes then return check.raise("cannot read %s: %s", path, problem) end
  document.size = #bytes
  local glb_json = bytes:sub(1, 4) == "glTF" and unpack_glb(document, bytes)
  if #(glb_json or bytes) > MOST_JSON_BYTES then document.raise("it has more than 256 MB of JSON") end
  local json, cause, line = core.parse_json(glb_json or core.read_text(path))
  if json then return json end
  if not line then document.raise("%s", cause) end
  check.raise("%s", message(glb_json and path or path .. ":" .. line, "not valid JSON: %s", cause))
end

local function is_harmless(name)
  for _, start in ipairs(HARMLESS) do
    if name:sub(1, #start) == start then return true end
  end
  return false
end

--- Of a set of names, those that luar lacks and that `is_excused` does not hold for, as text.
local function list_lacking(names, is_excused)
  local lacking = {}
  for _, name in ipairs(tables.sorted_keys(names)) do
    if not (tables.index_of(SUPPORTED, name) or is_excused and is_excused(name)) then
      lacking[#lacking + 1] = name
    end
  end
  return lacking[1] and (#lacking > 1 and "extensions " or "extension ") .. table.concat(lacking, ", ")
end

local function add_to_set(set, names)
  for _, name in ipairs(names) do set[name] = true end
  return set
end

---@param path string
---@return luar.gltf.Document
return function(path)
  local document, warned = { path = path }, {}
  function document.raise(...) check.raise("%s", message(path, ...)) end
  function document.warn(...)
    local text = message(path, ...)
    if not warned[text] then warn(text) end
    warned[text] = true
  end

  local json = read_json(document)
  local preamble = schema.preamble(json, document.raise)
  if not preamble.asset.version:find("^2%f[%D]") then refuse_version(document, preamble.asset.version) end
  local required = list_lacking(add_to_set({}, preamble.extensionsRequired))
  if required then document.raise("it requires the %s, which luar lacks", required) end
  local root, met = schema.read(json, document.raise)
  local ignored = list_lacking(add_to_set(met, preamble.extensionsUsed), is_harmless)
  if ignored then document.warn("it is drawn without the %s, which luar lacks", ignored) end
  document.root, document.generator = root, preamble.asset.generator
  return document
end
