--- The texture maps of model files, as functions of a hit.
local image = require "luar.image"
local references = require "luar.formats.references"

--- A picture, and how it lies on a surface.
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

--- The pictures of one model, each read once.
---@class luar.Album
---@field pictures table<string, table<string, luar.Image|false>> by file, and then by how it is read
---@field failures table<string, boolean> by file
local Album = {}
Album.__index = Album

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

--- Warns, once, of a picture that cannot be had.
---@param map? luar.Map
---@param linear boolean
---@return luar.Image|false
function Album:picture(map, linear)
  if not map then return false end
  local path = not map.bytes and references.find(map.folder, map.name) or nil
  local source, how = map.bytes or path or map.name, ("%s %s %s"):format(linear, map.wrap_u, map.wrap_v)
  local readings = self.pictures[source] or {}
  self.pictures[source] = readings
  if readings[how] == nil and not self.failures[source] then
    readings[how] = decode(map, path, { linear = linear, wrap = map.wrap_u, wrap_v = map.wrap_v or "repeat" })
    self.failures[source] = not readings[how]
  end
  return readings[how] or false
end

local function place(map, uv)
  local u, v = map.u or { 1, 0, 0 }, map.v or { 0, 1, 0 }
  return u[1] * uv.x + u[2] * uv.y + u[3], v[1] * uv.x + v[2] * uv.y + v[3]
end

--- The share of a picture for which `test(color, alpha)` holds.
local function share_of(picture, test)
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
function Album:color(map, tint)
  local picture = self:picture(map, false)
  return picture and function(_, hit) return picture:sample(place(map, hit.uv)) * tint end or nil
end

local function reader_of(picture, map, channel)
  return function(_, hit)
    local color, alpha = picture:sample(place(map, hit.uv))
    return ({ color.x, color.y, color.z, alpha })[channel] or (color.x + color.y + color.z) / 3
  end
end

--- Gives the map's value from 0 to 1, by way of `convert`.
---@param map? luar.Map
---@param convert fun(level: number): number
---@return function?
function Album:level(map, convert)
  local picture = self:picture(map, true)
  if not (map and picture) then return nil end
  local read = reader_of(picture, map, map.channel or 0)
  return function(p, hit) return convert(read(p, hit)) end
end

--- The same, from the picture's alpha if it has any and the map names no channel.
---@param map? luar.Map
---@param convert fun(level: number): number
---@return function?
function Album:opacity(map, convert)
  local picture = self:picture(map, not map or map.channel ~= ALPHA)
  if not (map and picture) then return nil end
  local has_alpha = share_of(picture, function(_, alpha) return alpha < 1 - 1e-3 end) > 0
  local read = reader_of(picture, map, map.channel or has_alpha and ALPHA or 0)
  return function(p, hit) return convert(read(p, hit)) end
end

--- A height that has, at each point, the slope that the picture gives there. Rounding the place keeps the
--- picture's own slope out of it.
local function height_from_normals(picture, map, scale)
  return function(_, hit)
    local u, v = place(map, hit.uv)
    local normal = picture:sample(math.floor(u % 1 * 65536) / 65536, math.floor(v % 1 * 65536) / 65536)
    return (u * (1 - 2 * normal.x) + v * (1 - 2 * normal.y)) * scale / math.max(2 * normal.z - 1, 0.05)
  end
end

--- Exporters put maps of normals where heights belong, but their lavender gives them away.
local function holds_normals(color)
  return color.z > 0.7 and color.z > color.x + 0.1 and color.z > color.y + 0.1
end

---@param map? luar.Map of heights or of normals
---@param uv_length number on the surface
---@return function?
function Album:bump(map, uv_length)
  local picture = self:picture(map, true)
  if not (map and picture) then return nil end
  local u, v = map.u or { 1, 0 }, map.v or { 0, 1 }
  local width = uv_length / math.max(math.sqrt(math.abs(u[1] * v[2] - u[2] * v[1])), 1e-6)
  local scale = width * (map.strength or 1)
  if share_of(picture, holds_normals) > 0.5 then return height_from_normals(picture, map, scale) end
  return self:level(map, function(level) return level * scale * BUMP_HEIGHT end)
end

---@return luar.Album
return function()
  return setmetatable({ pictures = {}, failures = {} }, Album)
end
