--- Images from files, and to them.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local option = require("luar.render.options").schema
local sources = require "luar.sources"
local tables = require "luar.tables"

---@class luar.ImageOptions
---@field linear? boolean the file holds data, such as heights or roughness, and not sRGB colours
---@field wrap? luar.Wrap what lies outside 0 to 1
---@field wrap_v? luar.Wrap the same for v alone
---@field filter? "linear"|"nearest" how texels are interpolated when they are magnified
---@field mipmaps? boolean false makes materials read it at full size from any distance
---@field metadata? boolean false ignores the file's EXIF orientation, PNG gamma and EXR chromaticities
---@field layer? string the layer or part of an EXR file to read

---@class luar.ImageFields: luar.ImageOptions
---@field size integer[] { width, height }
---@field pixels luar.Numbers from 1 to 4 numbers for each, top row first

---@alias luar.Wrap "repeat"|"clamp"|"mirror"

local WRAP = check.one_of{ "repeat", "clamp", "mirror" }
local SCHEMA = {
  linear = check.boolean, wrap = WRAP, wrap_v = WRAP, filter = check.one_of{ "linear", "nearest" },
  mipmaps = check.boolean, metadata = check.boolean, layer = check.string,
}

local image = {}

--- Decodes several files at once, on all cores. Returns, for each, an image or the reason why it is not one.
---@param encoded { bytes: string, options?: luar.ImageOptions }[]
---@return (luar.Image|string)[]
function image.decode_all(encoded)
  local requests = {}
  for i, file in ipairs(encoded) do
    local fields = check.fields("luar.image", file.options, SCHEMA)
    check.value("luar.decode_image", "the first argument", check.string, file.bytes)
    requests[i] = {
      bytes = file.bytes, linear = fields.linear, wrap = fields.wrap, wrap_v = fields.wrap_v or fields.wrap,
      filter = fields.filter, mipmaps = fields.mipmaps, metadata = fields.metadata, layer = fields.layer,
    }
  end
  return core.decode_images(requests)
end

--- From the bytes of an image file. Returns nil and the reason when they are not one.
---@param bytes string
---@param options? luar.ImageOptions
---@return luar.Image?, string?
function image.decode(bytes, options)
  local result = image.decode_all{ { bytes = bytes, options = options } }[1]
  if type(result) == "string" then return nil, result end
  return result
end

--- Returns nil and the reason when the file cannot be read.
---@param path string
---@param options? luar.ImageOptions
---@return luar.Image?, string?
function image.read(path, options)
  local bytes, problem = files.read(path)
  if not bytes then return nil, problem end
  return image.decode(bytes, options)
end

local PIXELS_SCHEMA = tables.merged(SCHEMA, { size = option.size, pixels = check.numbers })

---@param given luar.ImageFields
---@return luar.Image
local function of_pixels(given, ...)
  check.no_more("luar.image", "one table, or a path and options", ...)
  local fields = check.fields("luar.image", given, PIXELS_SCHEMA)
  if not (fields.size and fields.pixels) then check.raise("luar.image: give a path, or size and pixels") end
  fields.width, fields.height, fields.wrap_v = fields.size[1], fields.size[2], fields.wrap_v or fields.wrap
  return core.image_of_pixels(fields)
end

---@param path string|luar.ImageFields
---@param options? luar.ImageOptions
---@return luar.Image
function image.load(path, options)
  if type(path) == "table" then return of_pixels(path, options) end
  path = core.resolve(path, "luar.image")
  sources.note(path)
  local loaded, problem = image.read(path, options)
  if not loaded then check.raise("luar.image: cannot read %s: %s", path, problem) end
  return loaded --[[@as luar.Image]]
end

local SAVE_SCHEMA = { layers = check.table }
for _, name in ipairs{ "tone_map", "exposure", "threads", "isa" } do SAVE_SCHEMA[name] = option[name] end

core.image_methods.text = check.public(function(...) return require("luar.image.text")(...) end)

core.image_methods.save = check.public(function(self, path, options)
  check.self(self, "luar.image", "image:save")
  return core.save_image(self, path, check.fields("image:save", options, SAVE_SCHEMA))
end)

return image
