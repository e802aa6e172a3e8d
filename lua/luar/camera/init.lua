--- Cameras, and the rectangle in space that each one sees.
local check = require "luar.check"
local program = require "luar.program"
local results = require "luar.results"
local vec3 = require "luar.vec3"

local DEFAULT_FOV, FRAMING_FOV = 40, 30
local UP = vec3(0, 1, 0)
local THREE_QUARTER_VIEW = vec3(0.5, 0.42, 1):unit() -- towards the eye

--- What is left out is worked out for each picture.
---@class luar.Camera
---@field eye? luar.Vector without it, the camera stands back to frame the scene
---@field side? luar.Vector the direction in which it then stands back
---@field target? luar.Vector
---@field up? luar.Vector
---@field fov? number degrees from the bottom of the picture to the top
---@field fov_between_centers? boolean `fov` ends at the centres of the top and bottom pixels
---@field aperture? number the lens's diameter
---@field focus? number the distance at which things are sharp
---@field orthographic? boolean
---@field height? number of an orthographic view
---@field ray? fun(x: number, y: number, aspect: number, time: number): luar.Vector?, luar.Vector?
---@field top_left? luar.Vector
---@field top_right? luar.Vector
---@field bottom_left? luar.Vector
local Camera = { __name = "luar.camera" }

--- The core's luar_camera, and what it looks at.
---@class luar.Viewport
---@field eye luar.Vec3
---@field corner luar.Vec3
---@field across luar.Vec3
---@field down luar.Vec3
---@field orthographic? boolean
---@field aperture? number
---@field program? luar.Program
---@field ray? function what the program is compiled from
---@field position luar.Vec3 where the camera stands, which `eye` is not for an orthographic one
---@field target luar.Vec3

local SCHEMA = {
  eye = check.vector,
  side = check.direction,
  target = check.vector,
  up = check.direction,
  fov = check.that(function(fov) return check.positive(fov) and fov < 180 end, "above 0 and below 180"),
  fov_between_centers = check.boolean,
  aperture = check.nonnegative,
  focus = check.positive,
  orthographic = check.boolean,
  height = check.positive,
  ray = check.callback,
  top_left = check.vector,
  top_right = check.vector,
  bottom_left = check.vector,
}
Camera.__newindex = check.assignable("camera", SCHEMA)

local camera = {}

local function check_corners(fields)
  if not (fields.eye and fields.top_left and fields.top_right and fields.bottom_left) then
    check.raise("luar.camera: a viewport needs eye, top_left, top_right and bottom_left")
  end
  for _, name in ipairs{ "target", "up", "fov", "focus", "height", "ray" } do
    if fields[name] then check.raise("luar.camera: the viewport's corners leave no use for %s", name) end
  end
  local normal = (fields.top_right - fields.top_left):cross(fields.bottom_left - fields.top_left)
  if normal:dot(fields.eye - fields.top_left) == 0 then
    check.raise("luar.camera: the corners must not be in a line, nor the eye in their plane")
  end
end

---@param options? luar.Camera
---@return luar.Camera
function camera.new(options)
  local fields = check.fields("luar.camera", options, SCHEMA)
  if fields.top_left or fields.top_right or fields.bottom_left then
    check_corners(fields)
  elseif fields.eye and (fields.eye - (fields.target or 0)):length() == 0 then
    check.raise("luar.camera: eye and target must differ")
  end
  if fields.height and not fields.orthographic then
    check.raise("luar.camera: height is for orthographic = true; a perspective camera takes fov")
  end
  for _, name in ipairs(fields.ray and { "aperture", "focus", "orthographic" } or {}) do
    if fields[name] then check.raise("luar.camera: a ray function leaves no use for %s", name) end
  end
  return check.guarded(fields, Camera)
end

--- Takes a plain table too. A camera is checked afresh, as assignments may have made its fields inconsistent.
---@return luar.Camera?, string expected
function camera.read(value)
  return type(value) == "table" and camera.new(value) or nil, "a camera, such as luar.camera{}"
end

--- Unit vectors to the right and upwards in the picture. A view along `up` is a top view, with +x to the
--- right.
local function picture_axes(forward, up)
  up = (up or UP):unit()
  local right = forward:cross(up)
  if right:length() < 1e-9 then
    right = forward:cross(math.abs(forward.y) > 0.5 and vec3(0, 0, forward.y) or UP)
  end
  right = right:unit()
  return right, right:cross(forward)
end

---@param self luar.Camera
---@return number
function camera.default_fov(self)
  return self.eye and DEFAULT_FOV or FRAMING_FOV
end

local function half_slope(self)
  return math.tan(math.rad(self.fov or camera.default_fov(self)) / 2)
end

local function frame(self, aspect, subject)
  local back = self.side and self.side:unit() or THREE_QUARTER_VIEW
  local right, up = picture_axes(-back, self.up)
  return require("luar.camera.framing").frame({
    right = right, up = up, back = back, slope = half_slope(self), aspect = aspect,
    target = self.target, orthographic = self.orthographic,
  }, subject)
end

local function viewport_from_corners(self)
  local across, down = self.top_right - self.top_left, self.bottom_left - self.top_left
  return {
    eye = self.eye, corner = self.top_left, across = across, down = down,
    orthographic = self.orthographic, aperture = self.aperture,
    position = self.eye, target = self.top_left + (across + down) / 2,
  }
end

--- By `ray` function: its program, and the axes that it reads, so that a camera at rest is compiled once.
local ray_cameras = setmetatable({}, { __mode = "k" })

local function new_ray_camera(ray)
  local axes = { {}, {}, {} }
  local function to_world(v, expected)
    if not v then return nil end
    local x, y, z = results.vector(v, expected)
    return vec3(axes[1]) * x + vec3(axes[2]) * y + vec3(axes[3]) * z
  end
  local function world_ray(...)
    local direction, origin = ray(...)
    return to_world(direction, "a direction"), to_world(origin, "a direction and then an origin")
  end
  return { axes = axes, ray = world_ray, program = program.new(world_ray, "camera") }
end

--- The function works with x to the right, y up and -z ahead.
local function ray_program(ray, ...)
  ray_cameras[ray] = ray_cameras[ray] or new_ray_camera(ray)
  for i, axis in ipairs{ ... } do table.move({ axis:unpack() }, 1, 3, 1, ray_cameras[ray].axes[i]) end
  return ray_cameras[ray].program, ray_cameras[ray].ray
end

---@param self luar.Camera
---@param size number[] the picture's width and height
---@param subject? luar.Shape what a camera with no eye is to frame
---@return luar.Viewport
function camera.viewport(self, size, subject)
  if self.top_left then return viewport_from_corners(self) end
  local aspect = size[1] / size[2]
  local eye, target, framed_height = vec3(self.eye), vec3(self.target), nil
  if not self.eye then eye, target, framed_height = frame(self, aspect, subject) end
  local forward, distance = (target - eye):unit(), (target - eye):length()
  local right, up = picture_axes(forward, self.up)

  local viewport = { position = eye, target = target, orthographic = self.orthographic }
  if self.ray then viewport.program, viewport.ray = ray_program(self.ray, right, up, -forward) end
  local center, height
  if self.orthographic then
    center, height = eye, self.height or framed_height or 2 * distance * half_slope(self)
    viewport.eye = eye - forward * distance
  else
    distance = self.focus or distance
    center, height = eye + forward * distance, 2 * distance * half_slope(self)
    if self.fov_between_centers then height = height * size[2] / math.max(size[2] - 1, 1) end
    viewport.eye, viewport.aperture = eye, self.aperture
  end
  viewport.across, viewport.down = right * (height * aspect), up * -height
  viewport.corner = center - (viewport.across + viewport.down) / 2
  return viewport
end

--- The middle of the picture.
---@param viewport luar.Viewport
---@return luar.Vec3
function camera.center(viewport)
  return viewport.corner + (viewport.across + viewport.down) / 2
end

--- Gives a point's place across and down the picture, from 0 to 1, each times a depth; and that depth,
--- which is negative behind the camera.
---@alias luar.Projection fun(point: luar.Vec3): number, number, number

--- The inverse of `camera.ray`, for a camera with no ray function.
---@param viewport luar.Viewport
---@return luar.Projection
function camera.projection(viewport)
  local across, down, is_parallel = viewport.across, viewport.down, viewport.orthographic
  local origin = is_parallel and viewport.corner or viewport.eye
  local ahead = (is_parallel and camera.center(viewport) or viewport.corner) - viewport.eye
  local volume = across:cross(down):dot(ahead)
  local u, v, depth = down:cross(ahead) / volume, ahead:cross(across) / volume, across:cross(down) / volume
  return function(point)
    local offset = point - origin
    if not is_parallel then return offset:dot(u), offset:dot(v), offset:dot(depth) end
    local side = offset:dot(depth) < 0 and -1 or 1
    return side * offset:dot(u), side * offset:dot(v), side
  end
end

--- The ray through a place in the picture, from 0 at its top left to 1. A ray function may give none.
---@param viewport luar.Viewport
---@param u number
---@param v number
---@param time number
---@return luar.Vec3 origin, luar.Vec3? direction
function camera.ray(viewport, u, v, time)
  local eye, across, down = viewport.eye, viewport.across, viewport.down
  local point = viewport.corner + across * u + down * v
  if viewport.orthographic then return point, (camera.center(viewport) - eye):unit() end
  if not viewport.ray then return eye, (point - eye):unit() end
  local aspect = across:length() / down:length()
  local direction, offset = viewport.ray((2 * u - 1) * aspect, 1 - 2 * v, aspect, time)
  return eye + (offset or 0), direction and direction:length() > 0 and direction:unit() or nil
end

return camera
