--- What surrounds a scene: a colour, a function of direction, a panorama, or daylight.
local check = require "luar.check"
local image = require "luar.image"
local program = require "luar.program"

local sky = {}

---@alias luar.Sky luar.Color|luar.Image|luar.Daylight|fun(direction: luar.Vec3, time: number): luar.Color

--- A sky that brings its own sun.
---@class luar.Daylight
---@field radiance fun(direction: luar.Vec3): luar.Vec3 without the sun's disc
---@field direction luar.Vec3 towards the sun
---@field sun? luar.Light none once it has set
sky.Daylight = { __name = "luar.daylight", __metatable = "luar.daylight" }

local LIGHT = check.instance("luar.light", "a light")

--- A string with an extension is a file, which is read now.
---@type luar.Reader
function sky.read(value)
  if type(value) == "function" then return check.called(value) end
  if getmetatable(value) == "luar.image" then return value end
  if getmetatable(value) == "luar.daylight" then
    check.value("luar.daylight", "radiance", check.callback, value.radiance)
    if value.sun ~= nil then check.value("luar.daylight", "sun", LIGHT, value.sun) end
    return value
  end
  if type(value) == "string" and value:find("%.%w+$") then return image.load(value) end
  local color, expected = check.color(value)
  return color, expected and expected .. ", a function or an image file"
end

local panoramas = setmetatable({}, { __mode = "k" })

--- Equirectangular, with the middle of the picture towards -z.
---@param picture luar.Image
---@return fun(direction: luar.Vec3): luar.Vec3
function sky.panorama(picture)
  local margin = 0.5 / picture.height -- keeps the filter from reaching over a pole to the other
  return function(direction)
    local u = 0.5 + math.atan(direction.x, -direction.z) / (2 * math.pi)
    local v = 0.5 + math.atan(direction.y, math.sqrt(direction.x ^ 2 + direction.z ^ 2)) / math.pi
    return (picture:sample(u, math.max(margin, math.min(v, 1 - margin))))
  end
end

--- What the core takes for a sky that has been read.
---@param value? luar.Sky
---@return luar.Color|luar.Program|nil, luar.Light? sun
function sky.prepare(value)
  if getmetatable(value) == "luar.daylight" then
    ---@cast value luar.Daylight
    return program.new(value.radiance, "sky"), value.sun
  end
  if value and getmetatable(value) == "luar.image" then
    panoramas[value] = panoramas[value] or sky.panorama(value --[[@as luar.Image]])
    value = panoramas[value]
  end
  return type(value) == "function" and program.new(value, "sky") or value --[[@as luar.Color?]]
end

--- Surfaces fade from `start` on, at first towards `color`, to the blurred sky `range` further away.
---@alias luar.Fog { color: luar.Color?, start: number?, range: number }

local FOG = { color = check.color, start = check.number, range = check.positive }

---@type luar.Reader
function sky.read_fog(value)
  local fog = type(value) == "table" and check.fields("fog", value, FOG) or {}
  if fog.range then return fog end
  return nil, "a table with a range"
end

return sky
