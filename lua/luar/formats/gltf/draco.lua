--- The primitives of KHR_draco_mesh_compression. Draco runs in a child process, so all are decoded at once.
local core = require "luar.core"
local schema = require "luar.formats.gltf.schema"

local WORDS = "=I4I4I4"
local INDEX = 5125

--- glTF's componentType for each draco::DataType.
local COMPONENTS = { 5120, 5121, 5122, 5123, 5124, 5125, [9] = 5126 }

--- Reads a mesh as src/formats/gltf/draco_shim.h lays it out. Gives its views, of which the attributes' are
--- under their ids, or nil if it is damaged; and where the next mesh begins.
local function read_mesh(bytes, offset)
  local function take_words()
    offset = offset + WORDS:packsize()
    if offset <= #bytes then return WORDS:unpack(bytes, offset - WORDS:packsize() + 1) end
  end
  local function take_rows(count, width, component)
    local stride = width * schema.COMPONENT_BYTES[component]
    local view = { bytes = bytes, offset = offset, stride = stride, count = count, width = width }
    view.type, offset = component, offset + count * stride
    return view
  end

  local triangles, points, attribute_count = take_words()
  if not triangles then return nil, offset end
  local views = { indices = take_rows(3 * triangles, 1, INDEX) }
  for _ = 1, attribute_count do
    local id, data_type, width = take_words()
    if not (id and COMPONENTS[data_type]) then return nil, offset end
    views[id] = take_rows(points, width, COMPONENTS[data_type])
  end
  return offset <= #bytes and views or nil, offset
end

---@param document luar.gltf.Document
---@param buffers luar.gltf.Buffers
---@return table<table, table<integer|"indices", luar.gltf.View>> meshes by buffer view
return function(document, buffers)
  local sources, streams, meshes = {}, {}, {}
  for _, mesh in ipairs(document.root.meshes) do
    for _, primitive in ipairs(mesh.primitives) do
      local compressed = primitive.extensions.KHR_draco_mesh_compression
      if compressed and not meshes[compressed.bufferView] then
        local view = compressed.bufferView
        meshes[view], sources[#sources + 1], streams[#streams + 1] = {}, view, buffers:bytes(view)
      end
    end
  end
  local bytes, problem = core.decode_draco(streams)
  if not bytes then document.raise("KHR_draco_mesh_compression: %s", problem) end
  local offset = 0
  for _, view in ipairs(sources) do
    meshes[view], offset = read_mesh(bytes, offset)
    if not meshes[view] then document.raise("%s: its Draco mesh is damaged", view.where) end
  end
  return meshes
end
