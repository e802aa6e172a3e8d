--- The texture maps of model files, as functions of a hit.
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
---@field wrap_u? "clamp"
---@field wrap_v? "clamp"
---@field channel? integer for a map of one quantity: 1 to 4 for red, green, blue and alpha
---@field strength? number of bumps

local ALPHA = 4
local PROBES = 16 -- along each side, to learn what kind of picture this is
local BUMP_HEIGHT = 0.005 -- from black to white, as a share of the picture's width on the surface

--- The textures of one model, each decoded once.
---@class luar.TextureCache
---@field pictures table<string, table<string, luar.Image|false>> by file, and then by how it is read
---@field failures table<string, boolean> by file
local TextureCache = {}
TextureCache.__index = TextureCache

local function decode(map, path, options)
  local picture, problem
  if map.bytes then
    picture, problem = image.decode(map.bytes, options)
  elseif path then
    picture, problem = image.read(path, options)
  end
  if not picture then
    warn(("%s: cannot %s the texture '%s'%s"):format(map.where, problem and "read" or "find", map.name,
      problem and ": " .. problem or ""))
  end
  return picture or false
end

--- Warns once about a texture that cannot be loaded.
---@param map? luar.Map
---@param linear boolean
---@return luar.Image|false
function TextureCache:picture(map, linear)
  if not map then return false end
  local path = not map.bytes and references.find(map.folder, map.name) or nil
  local source, variant = map.bytes or path or map.name, ("%s %s %s"):format(linear, map.wrap_u, map.wrap_v)
  local variants = self.pictures[source] or {}
  self.pictures[source] = variants
  if variants[variant] == nil and not self.failures[source] then
    local options = { linear = linear, wrap = map.wrap_u, wrap_v = map.wrap_v or "repeat" }
    variants[variant] = decode(map, path, options)
    self.failures[source] = not variants[variant]
  end
  return variants[variant] or false
end

local function transform_uv(map, uv)
  local u, v = map.u or { 1, 0, 0 }, map.v or { 0, 1, 0 }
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

---@param map? luar.Map
---@param tint luar.Vec3
---@return function?
function TextureCache:color(map, tint)
  local picture = self:picture(map, false)
  return picture and function(_, hit) return picture:sample(transform_uv(map, hit.uv)) * tint end or nil
end

local function channel_reader(picture, map, channel)
  return function(_, hit)
    local color, alpha = picture:sample(transform_uv(map, hit.uv))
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
  local picture = self:picture(map, not map or map.channel ~= ALPHA)
  if not (map and picture) then return nil end
  local has_alpha = coverage(picture, function(_, alpha) return alpha < 1 - 1e-3 end) > 0
  local read = channel_reader(picture, map, map.channel or has_alpha and ALPHA or 0)
  return function(p, hit) return convert(read(p, hit)) end
end

--- A height function whose gradient matches a normal map. Rounding the uv keeps the texture's own derivative
--- out of that gradient.
local function height_from_normals(picture, map, scale)
  return function(_, hit)
    local u, v = transform_uv(map, hit.uv)
    local normal = picture:sample(math.floor(u % 1 * 65536) / 65536, math.floor(v % 1 * 65536) / 65536)
    return (u * (1 - 2 * normal.x) + v * (1 - 2 * normal.y)) * scale / math.max(2 * normal.z - 1, 0.05)
  end
end

--- Exporters put normal maps in the slot for height maps. They are recognised by being mostly blue.
local function looks_like_normal(color)
  return color.z > 0.7 and color.z > color.x + 0.1 and color.z > color.y + 0.1
end

---@param map? luar.Map of heights or of normals
---@param uv_length number on the surface
---@return function?
function TextureCache:bump(map, uv_length)
  local picture = self:picture(map, true)
  if not (map and picture) then return nil end
  local u, v = map.u or { 1, 0 }, map.v or { 0, 1 }
  local width = uv_length / math.max(math.sqrt(math.abs(u[1] * v[2] - u[2] * v[1])), 1e-6)
  local scale = width * (map.strength or 1)
  if coverage(picture, looks_like_normal) > 0.5 then return height_from_normals(picture, map, scale) end
  return self:scalar(map, function(value) return value * scale * BUMP_HEIGHT end)
end

---@return luar.TextureCache
return function()
  return setmetatable({ pictures = {}, failures = {} }, TextureCache)
end
