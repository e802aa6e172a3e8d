--- Builds glTF files.
local assert = require "luassert"
local finally = require "luar.finally"
local json = require "dkjson"
local luar = require "luar"
local merged = require("luar.tables").merged
local models = require "spec.support.models"
local warnings_of = require "spec.support.warnings"

local gltf = { BYTE = 5120, UBYTE = 5121, SHORT = 5122, USHORT = 5123, UINT = 5125, FLOAT = 5126 }

local FORMATS = { [5120] = "i1", [5121] = "I1", [5122] = "i2", [5123] = "I2", [5125] = "I4", [5126] = "f" }
local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }

gltf.CORNERS = { -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0 }

local File = {}
File.__index = File

--- Appends to one of the file's lists, and gives the index.
function File:add(list, item)
  self.root[list] = self.root[list] or {}
  table.insert(self.root[list], item)
  return #self.root[list] - 1
end

function File:view(bytes, fields)
  local view = merged({ buffer = 0, byteOffset = #self.bytes, byteLength = #bytes }, fields or {})
  self.bytes = self.bytes .. bytes .. ("\0"):rep(-#bytes % 4)
  return self:add("bufferViews", view)
end

function File:accessor(kind, numbers, component, normalized)
  component = component or gltf.FLOAT
  local view = self:view(string.pack("<" .. FORMATS[component]:rep(#numbers), table.unpack(numbers)))
  return self:add("accessors", {
    bufferView = view, type = kind, count = #numbers // WIDTHS[kind], componentType = component,
    normalized = normalized,
  })
end

--- The same value at each of the square's corners.
function File:uniform(kind, row, ...)
  local numbers = {}
  for i = 0, 3 do table.move(row, 1, #row, i * #row + 1, numbers) end
  return self:accessor(kind, numbers, ...)
end

--- A reference to a texture, from rows of "rrggbbaa".
function File:texture(rows, fields, sampler)
  local image = self:add("images", { bufferView = self:view(models.picture(rows)) })
  local index = self:add("textures", { source = image, sampler = self:add("samplers", sampler or {}) })
  return merged({ index = index }, fields or {})
end

--- A channel for an animation of its own, or for the one that is given. Gives the animation.
function File:animate(target, kind, times, values, interpolation, animation)
  animation = animation or {}
  if not animation.channels then self:add("animations", animation) end
  animation.samplers, animation.channels = animation.samplers or {}, animation.channels or {}
  local input, output = self:accessor("SCALAR", times), self:accessor(kind, values)
  table.insert(animation.samplers, { input = input, output = output, interpolation = interpolation })
  if type(target) == "string" then
    target = { path = "pointer", extensions = { KHR_animation_pointer = { pointer = target } } }
  end
  table.insert(animation.channels, { sampler = #animation.samplers - 1, target = target })
  return animation
end

--- With its buffer at that URI, if one is given.
function File:json(uri)
  local buffers = self.root.buffers or { { byteLength = #self.bytes, uri = uri } }
  return json.encode(merged(self.root, { buffers = buffers }))
end

function File:glb()
  local text = self:json()
  text = text .. (" "):rep(-#text % 4)
  return string.pack("<c4I4I4I4c4", "glTF", 2, 28 + #text + #self.bytes, #text, "JSON") .. text
    .. string.pack("<I4c4", #self.bytes, "BIN") .. self.bytes
end

--- Gives what `read` makes of the file, and its warnings. A scratch folder for each would be slow.
function File:open(read, ...)
  local reserved = os.tmpname()
  local path = reserved .. "m.glb"
  local _ <close> = finally(function() return os.remove(path) and os.remove(reserved) end)
  io.open(path, "wb"):write(self:glb()):close()
  local warnings, result = warnings_of(read, path, ...)
  return result, table.concat(warnings, "\n")
end

function File:load()
  return self:open(luar.load)
end

function File:summary()
  return models.summary(self:load())
end

function File:model(options)
  return (self:open(luar.load_model, options))
end

function File:refuses(message)
  assert.error_matches(function() self:load() end, "m.glb: " .. message, 1, true)
end

--- A matte white square from -1 to 1 that faces +z. Its parts are fields of the result, to be changed.
function gltf.square()
  local file = setmetatable({ root = { asset = { version = "2.0" } }, bytes = "" }, File)
  file.attributes = {
    POSITION = file:accessor("VEC3", gltf.CORNERS), NORMAL = file:uniform("VEC3", { 0, 0, 1 }),
    TEXCOORD_0 = file:accessor("VEC2", { 0, 1, 1, 1, 1, 0, 0, 0 }),
  }
  file.pbr, file.extensions = { metallicFactor = 0 }, { KHR_materials_specular = { specularFactor = 0 } }
  file.material = { pbrMetallicRoughness = file.pbr, extensions = file.extensions }
  file.primitive = {
    attributes = file.attributes, indices = file:accessor("SCALAR", { 0, 1, 2, 0, 2, 3 }, gltf.USHORT),
    material = file:add("materials", file.material),
  }
  file.mesh = { primitives = { file.primitive } }
  file.node = { mesh = file:add("meshes", file.mesh) }
  file:add("nodes", file.node)
  return file
end

function gltf.from_hex(text)
  return (text:gsub("%s", ""):gsub("..", function(code) return string.char(tonumber(code, 16)) end))
end

return gltf
