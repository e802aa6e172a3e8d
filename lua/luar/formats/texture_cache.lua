--- The texture maps of model files, as functions of a hit.
local core = require "luar.core"
local files = require "luar.files"
local image = require "luar.image"
local references = require "luar.formats.references"

--- A texture and its uv transform.
---@class luar.Map
---@field name string
---@field folder string in which to look for it, unless there are `bytes`
---@field bytes? string an image file that the model has within it
---@field where string what names it, for messages
---@field u? number[] the picture's u is u[1] * u + u[2] * v + u[3]
---@field v? number[]
---@field uses_uv2? boolean it follows a mesh's second set
---@field wrap_u? luar.Wrap
---@field wrap_v? luar.Wrap
---@field filter? "nearest"
---@field metadata? false to ignore the file's orientation and gamma
---@field channel? integer for a map of one quantity: 1 to 4 for red, green, blue and alpha
---@field strength? number of bumps

local ALPHA = 4
local PROBES = 16 -- along each side, to learn what kind of picture this is
local BUMP_HEIGHT = 0.005 -- from black to white, as a share of the picture's width on the surface
local BATCH_BYTES = 256 << 20 -- of files, held in memory while they are decoded together

--- One way of reading one file.
---@class luar.Texture
---@field source string the file's bytes or path
---@field path? string
---@field bytes? string until it has been decoded
---@field options luar.ImageOptions
---@field result? luar.Image|string|false an image, or why there is none, or false if there is no file

--- The textures of one model, each decoded once.
---@class luar.TextureCache
---@field private textures table<string, table<string, luar.Texture>> by source, and then by how it is read
---@field private has_warned table<string, boolean> by source
local TextureCache = {}
TextureCache.__index = TextureCache

--- Alpha is never sRGB, so a map of it can share the colour's image.
local function is_linear(role, map)
  return role ~= "color" and role ~= "emission" and not (role == "opacity" and map.channel == ALPHA)
end

---@private
---@return luar.Texture
function TextureCache:texture(map, linear)
  local path = not map.bytes and references.find(map.folder, map.name) or nil
  local source = map.bytes or path or map.name
  local variant = ("%s %s %s %s %s"):format(linear, map.wrap_u, map.wrap_v, map.filter, map.metadata)
  local variants = self.textures[source] or {}
  self.textures[source] = variants
  variants[variant] = variants[variant] or {
    source = source, path = path, bytes = map.bytes,
    options = {
      linear = linear, wrap = map.wrap_u, wrap_v = map.wrap_v or "repeat", filter = map.filter,
      metadata = map.metadata,
    },
  }
  return variants[variant]
end

---@param textures luar.Texture[]
local function decode(textures)
  local batch, size = {}, 0
  local function decode_batch()
    for i, result in ipairs(image.decode_all(batch)) do batch[i].result, batch[i].bytes = result, nil end
    batch, size = {}, 0
  end
  for _, texture in ipairs(textures) do
    if texture.result == nil then
      local problem
      if texture.path then texture.bytes, problem = files.read(texture.path) end
      texture.result = problem or false
      if texture.bytes then batch[#batch + 1], size = texture, size + #texture.bytes end
      if size >= BATCH_BYTES then decode_batch() end
    end
  end
  decode_batch()
end

--- Decodes the maps of many surfaces together, on all cores. Others are decoded one by one, when asked for.
---@param surfaces (luar.Surface|false)[]
function TextureCache:preload(surfaces)
  local textures = {}
  for _, surface in ipairs(surfaces) do
    for role, map in pairs(surface and surface.maps or {}) do
      textures[#textures + 1] = self:texture(map, is_linear(role, map))
    end
  end
  decode(textures)
end

--- Warns once about a texture that cannot be loaded.
---@param map? luar.Map
---@param linear boolean
---@return luar.Image|false
function TextureCache:picture(map, linear)
  if not map then return false end
  local texture = self:texture(map, linear)
  decode{ texture }
  local result = texture.result
  if type(result) == "userdata" then return result --[[@as luar.Image]] end
  if not self.has_warned[texture.source] then
    warn(("%s: cannot %s the texture '%s'%s"):format(map.where, result and "read" or "find", map.name,
      result and ": " .. result or ""))
  end
  self.has_warned[texture.source] = true
  return false
end

local function transform_uv(map, hit)
  local uv, u, v = map.uses_uv2 and hit.uv2 or hit.uv, map.u or { 1, 0, 0 }, map.v or { 0, 1, 0 }
  return u[1] * uv.x + u[2] * uv.y + u[3], v[1] * uv.x + v[2] * uv.y + v[3]
end

--- The fraction of a texture for which `test(color, alpha)` holds.
local function coverage(picture, test)
  local count = 0
  for i = 0, PROBES * PROBES - 1 do
    local u, v = (i % PROBES + 0.5) / PROBES, (i // PROBES + 0.5) / PROBES
    if test(picture:sample(u, v)) then count = count + 1 end
  end
  return count / (PROBES * PROBES)
end

--- Each of the following gives nil where there is no picture.

--- The function gives a colour and an alpha.
---@param map? luar.Map
---@param linear boolean
---@return function?
function TextureCache:sampler(map, linear)
  local picture = self:picture(map, linear)
  return picture and function(_, hit) return picture:sample(transform_uv(map, hit)) end or nil
end

---@param map? luar.Map
---@param tint luar.Vec3
---@return function?
function TextureCache:color(map, tint)
  local picture = self:picture(map, false)
  return picture and function(_, hit) return picture:sample(transform_uv(map, hit)) * tint end or nil
end

local function channel_reader(picture, map, channel)
  return function(_, hit)
    local color, alpha = picture:sample(transform_uv(map, hit))
    return ({ color.x, color.y, color.z, alpha })[channel] or (color.x + color.y + color.z) / 3
  end
end

--- Returns the map's value from 0 to 1, passed through `convert`.
---@param map? luar.Map
---@param convert fun(level: number): number
---@return function?
function TextureCache:scalar(map, convert)
  local picture = self:picture(map, true)
  if not (map and picture) then return nil end
  local read = channel_reader(picture, map, map.channel or 0)
  return function(p, hit) return convert(read(p, hit)) end
end

--- The same, from the picture's alpha if it has any and the map names no channel.
---@param map? luar.Map
---@param convert fun(level: number): number
---@return function?
function TextureCache:opacity(map, convert)
  local picture = self:picture(map, not map or is_linear("opacity", map))
  if not (map and picture) then return nil end
  local read = channel_reader(picture, map, map.channel or core.is_image_opaque(picture) and 0 or ALPHA)
  return function(p, hit) return convert(read(p, hit)) end
end

--- Exporters mix up the slots. Heights are grey, and normals are mostly blue.
local function holds_normals(picture, role)
  if role == "normal" then return coverage(picture, function(c) return c.x == c.y and c.y == c.z end) < 1 end
  return coverage(picture, function(c) return c.z > 0.7 and c.z > math.max(c.x, c.y) + 0.1 end) > 0.5
end

--- The picture's x and y are turned as its uv transform turns them, unless the mesh has tangents of its own.
---@param map? luar.Map
---@param has_tangents? boolean
---@return function?
function TextureCache:normal(map, has_tangents)
  local picture = self:picture(map, true)
  if not (map and picture) then return nil end
  local u, v = not has_tangents and map.u or { 1, 0 }, not has_tangents and map.v or { 0, 1 }
  local strength = map.strength or 1
  local u_scale = strength / math.max(math.sqrt(u[1] ^ 2 + u[2] ^ 2), 1e-30)
  local v_scale = strength / math.max(math.sqrt(v[1] ^ 2 + v[2] ^ 2), 1e-30)
  return function(_, hit)
    local normal = picture:sample(transform_uv(map, hit)) * 2 - 1
    local x, y = normal.x * u_scale, normal.y * v_scale
    return x * u[1] + y * v[1], x * u[2] + y * v[2], normal.z
  end
end

--- Returns a material's `normal` and `bump`. Either slot may hold either kind of map.
---@param maps table<string, luar.Map>
---@param uv_length fun(): number on the surface
---@return function?, function?
function TextureCache:relief(maps, uv_length)
  local normal, bump
  for _, role in ipairs{ "bump", "normal" } do
    local map = maps[role]
    local picture = self:picture(map, true)
    if picture and holds_normals(picture, role) then
      normal = self:normal(map)
    elseif picture then
      local u, v = map.u or { 1, 0 }, map.v or { 0, 1 }
      local width = uv_length() / math.max(math.sqrt(math.abs(u[1] * v[2] - u[2] * v[1])), 1e-6)
      local height = width * (map.strength or 1) * BUMP_HEIGHT
      bump = self:scalar(map, function(value) return value * height end)
    end
  end
  return normal, bump
end

---@return luar.TextureCache
return function()
  return setmetatable({ textures = {}, has_warned = {} }, TextureCache)
end
