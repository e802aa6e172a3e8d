--- glTF's cameras and punctual lights as luar's. Both face along their node's -z.
local camera = require "luar.camera"
local fields = require "luar.formats.gltf.fields"
local light = require("luar.core").light
local matrix = require "luar.formats.gltf.matrix"
local vec3 = require "luar.vec3"

local clamp = fields.clamp
local LARGEST, LEAST_DEGREES = 1e15, 1e-3
local LUMENS_A_WATT = 683
local MOST_IRRADIANCE = 10 -- three times what makes a white surface show 1

local optics = {}

local function direction_of(axis, default)
  return axis:length() > 0 and axis:unit() or vec3(default)
end

--- A point ahead of a node, far enough from it to keep the direction exact.
local function ahead_of(world, distance)
  local _, _, back, origin = matrix.columns(world)
  return origin - direction_of(back, { 0, 0, 1 }) * math.max(distance, 1e-6 * origin:length(), 1e-9)
end

--- Its target is level with the middle of the model, which is what the viewer turns about.
---@param source table a camera of the file
---@param world luar.gltf.Matrix
---@param min luar.Vec3 of the model's bounds
---@param max luar.Vec3
---@return luar.Camera
function optics.camera(source, world, min, max)
  local _, up, back, eye = matrix.columns(world)
  local depth = (eye - (min + max) / 2):dot(direction_of(back, { 0, 0, 1 }))
  local distance = math.max(depth, (max - min):length() / 10)
  local view = { eye = eye, target = ahead_of(world, distance), up = direction_of(up, { 0, 1, 0 }) }
  if source.perspective then
    view.fov = clamp(math.deg(source.perspective.yfov), LEAST_DEGREES, 180 - LEAST_DEGREES)
  elseif source.orthographic then
    view.orthographic, view.height = true, clamp(2 * math.abs(source.orthographic.ymag), 1 / LARGEST, LARGEST)
  end
  return camera.new(view)
end

--- Its picture's width over its height, if it has one.
---@param source table
---@return number?
function optics.aspect(source)
  local perspective, parallel = source.perspective, source.orthographic
  local aspect = perspective and perspective.aspectRatio or parallel and parallel.xmag / parallel.ymag
  return aspect and math.abs(aspect) > 0 and clamp(math.abs(aspect), 0.01, 100) or nil
end

---@param source table a light of the file
---@param world luar.gltf.Matrix
---@param scale number of its intensity
---@return luar.Light
function optics.light(source, world, scale)
  local _, _, back, position = matrix.columns(world)
  local intensity = clamp(source.intensity, 0, LARGEST) * scale
  local given = { color = fields.color(source.color, LARGEST), intensity = intensity }
  if source.type == "directional" then
    given.direction = direction_of(back, { 0, 0, 1 })
    return light.sun(given)
  end
  given.position = position
  if source.type == "point" then return light.point(given) end
  local outer = clamp(math.deg(source.spot.outerConeAngle), LEAST_DEGREES, 180)
  given.target, given.angle = ahead_of(world, 1), 2 * outer
  given.softness = clamp(1 - math.deg(source.spot.innerConeAngle) / outer, 0, 1)
  return light.spot(given)
end

--- glTF's lux and candelas come with no exposure. Many files have values near 1, which suit luar as they are,
--- and others have real ones. Blender's are its watts in lumens, from version 3.4 on.
---@param placed { source: table, world: luar.gltf.Matrix }[] the lights
---@param min luar.Vec3 of the model's bounds
---@param max luar.Vec3
---@param generator string
---@return number
function optics.light_scale(placed, min, max, generator)
  local irradiance = 0
  for _, each in ipairs(placed) do
    local position = select(4, matrix.columns(each.world))
    local distance = math.max((position - (min + max) / 2):length(), (max - min):length() / 4, 1e-9)
    local brightest = clamp(math.max(table.unpack(each.source.color)), 0, LARGEST)
    local strength = clamp(each.source.intensity, 0, LARGEST) * brightest
    irradiance = irradiance + strength / (each.source.type == "directional" and 1 or distance ^ 2)
  end
  if irradiance <= MOST_IRRADIANCE then return 1 end
  local major, minor = generator:match("Blender I/O v(%d+)%.(%d+)")
  local is_from_watts = major and tonumber(major) * 100 + tonumber(minor) >= 304
  if is_from_watts and irradiance <= MOST_IRRADIANCE * LUMENS_A_WATT then return 1 / LUMENS_A_WATT end
  return math.pi / irradiance
end

--- Whether some of the model is so far off that the light's `range` would have cut it off.
---@param source table
---@param world luar.gltf.Matrix
---@param min luar.Vec3
---@param max luar.Vec3
function optics.outshines_range(source, world, min, max)
  local offset, half = select(4, matrix.columns(world)) - (min + max) / 2, (max - min) / 2
  local farthest = half + vec3(math.abs(offset.x), math.abs(offset.y), math.abs(offset.z))
  return source.type ~= "directional" and source.range < farthest:length()
end

return optics
