--- The bytes of a glTF file's buffers, buffer views and accessors, each read or decoded when first needed.
local core = require "luar.core"
local files = require "luar.files"
local references = require "luar.formats.references"
local schema = require "luar.formats.gltf.schema"

--- Zeros, sparse accessors, compression and accessors that many primitives share all let a small file stand
--- for a great deal. This much is allowed, and so many bytes more for each that is stored.
local ALLOWANCE, EXPANSION = 512 << 20, 1000
local LUA_NUMBER_BYTES = 16
local ZEROS = ("\0"):rep(64)

--- What the core reads as a luar_accessor.
---@class luar.gltf.View
---@field bytes string
---@field offset integer
---@field stride integer
---@field count integer
---@field width integer
---@field type integer a componentType
---@field normalized? boolean

---@class luar.gltf.Buffers
---@field private document luar.gltf.Document
---@field private known table<table, any> by buffer, buffer view or accessor
---@field private lists table<table, number[]> by accessor
---@field private allowance integer
local Buffers = {}
Buffers.__index = Buffers

--- Call before making that many bytes from an object of the file.
---@param object table
---@param bytes integer
function Buffers:spend(object, bytes)
  self.allowance = self.allowance - bytes
  if self.allowance >= 0 then return end
  self.document.raise("%s: the file stands for more data than its size can account for", object.where)
end

--- Passes on the results of a function of the core, or raises its reason for failing.
---@param object table what it worked on
---@return any ...
function Buffers:check(object, result, ...)
  if result == nil then self.document.raise("%s: %s", object.where, ...) end
  return result, ...
end

local function percent_decoded(text)
  return (text:gsub("%%(%x%x)", function(code) return string.char(tonumber(code, 16)) end))
end

--- Gives the bytes that a buffer's or an image's URI holds, or else nil and the name of its file. Some
--- exporters do not percent-encode names.
---@param object table
---@return string? bytes, string? name
function Buffers:follow_uri(object)
  local uri = object.uri
  local header, start = uri:match("^data:([^,]*),()")
  if header and header:find(";base64$") then
    return (self:check(object, core.decode_base64(uri:sub(start))))
  end
  if header then return percent_decoded(uri:sub(start)) end
  local folder, name = files.folder_of(self.document.path), percent_decoded(uri)
  local is_literal = name ~= uri and not references.find(folder, name) and references.find(folder, uri)
  return nil, is_literal and uri or name
end

---@private
---@return luar.gltf.Span
function Buffers:read_buffer(buffer)
  local document = self.document
  if not buffer.uri then
    return buffer == document.root.buffers[1] and document.binary
      or document.raise("%s has no uri, and is not the binary chunk of a .glb file", buffer.where)
  end
  local bytes, name = self:follow_uri(buffer)
  if name then
    local path = references.find(files.folder_of(document.path), name)
      or document.raise("cannot find the buffer '%s'", name)
    local read, problem = files.read(path)
    bytes = read or document.raise("cannot read the buffer '%s': %s", name, problem)
    self.allowance = self.allowance + EXPANSION * #bytes
  end
  return { bytes = bytes, offset = 0, size = #bytes }
end

--- The part of its buffer that a buffer view, or its compressed form, names.
---@private
---@return luar.gltf.Span
function Buffers:slice(part, where)
  local buffer, raise = part.buffer, self.document.raise
  local whole = self.known[buffer] or self:read_buffer(buffer)
  self.known[buffer] = whole
  if whole.size < buffer.byteLength then
    raise("%s is cut short: it has %d of its %d bytes", buffer.where, whole.size, buffer.byteLength)
  end
  if part.byteOffset + part.byteLength > buffer.byteLength then
    raise("%s runs past the end of %s", where, buffer.where)
  end
  return { bytes = whole.bytes, offset = whole.offset + part.byteOffset, size = part.byteLength }
end

local function text_of(span)
  return span.bytes:sub(span.offset + 1, span.offset + span.size)
end

---@private
---@return luar.gltf.Span
function Buffers:span(view)
  local packed = view.extensions.KHR_meshopt_compression or view.extensions.EXT_meshopt_compression
  if not packed then return self:slice(view, view.where) end
  if not self.known[view] then
    local compressed = text_of(self:slice(packed, view.where))
    self:spend(view, packed.count * packed.byteStride)
    self.known[view] = self:check(view,
      core.decode_meshopt(compressed, packed.count, packed.byteStride, packed.mode, packed.filter))
  end
  return { bytes = self.known[view], offset = 0, size = #self.known[view] }
end

--- A copy of the bytes of a buffer view.
---@param view table
---@return string
function Buffers:bytes(view)
  local span = self:span(view)
  self:spend(view, span.size)
  return text_of(span)
end

--- `part` is an accessor, or its sparse indices or values.
---@private
---@return luar.gltf.View
function Buffers:rows(accessor, part, count, width, component)
  local rows = { bytes = ZEROS, offset = 0, stride = 0, count = count, width = width, type = component }
  local view, row_size = part.bufferView, width * schema.COMPONENT_BYTES[component]
  if not view then return rows end
  local span = self:span(view)
  rows.bytes, rows.offset = span.bytes, span.offset + part.byteOffset
  rows.stride = view.byteStride > 0 and view.byteStride or row_size
  if rows.stride < row_size then
    self.document.raise("%s has elements of %d bytes, but its byteStride is %d",
      accessor.where, row_size, rows.stride)
  end
  if part.byteOffset + (count > 0 and (count - 1) * rows.stride + row_size or 0) > span.size then
    self.document.raise("%s runs past the end of %s", accessor.where, view.where)
  end
  return rows
end

--- Raises unless the accessor has one of the types that are given, if any are.
---@param accessor table
---@param ... string such as "VEC3"
---@return luar.gltf.View
function Buffers:view(accessor, ...)
  local first, second = ...
  if first and accessor.type ~= first and accessor.type ~= second then
    self.document.raise("%s must be a %s for what uses it, but is a %s", accessor.where,
      table.concat({ ... }, " or "), accessor.type)
  end
  if self.known[accessor] then return self.known[accessor] end
  local width, component, sparse = schema.WIDTHS[accessor.type], accessor.componentType, accessor.sparse
  local view = self:rows(accessor, accessor, accessor.count, width, component)
  if sparse then
    local row_size = width * schema.COMPONENT_BYTES[component]
    local indices = self:rows(accessor, sparse.indices, sparse.count, 1, sparse.indices.componentType)
    local values = self:rows(accessor, sparse.values, sparse.count, width, component)
    self:spend(accessor, accessor.count * row_size)
    view.bytes = self:check(accessor, core.gltf_apply_sparse(view, indices, values))
    view.offset, view.stride = 0, row_size
  end
  view.normalized, self.known[accessor] = accessor.normalized, view
  return view
end

--- All of an accessor's numbers, in one flat list. Takes types as `view` does.
---@param accessor table
---@return number[]
function Buffers:numbers(accessor, ...)
  local view = self:view(accessor, ...)
  if not self.lists[accessor] then
    self:spend(accessor, view.count * view.width * LUA_NUMBER_BYTES)
    self.lists[accessor] = self:check(accessor, core.gltf_numbers(view))
  end
  return self.lists[accessor]
end

---@param document luar.gltf.Document
---@return luar.gltf.Buffers
return function(document)
  local allowance = ALLOWANCE + EXPANSION * document.size
  return setmetatable({ document = document, known = {}, lists = {}, allowance = allowance }, Buffers)
end
