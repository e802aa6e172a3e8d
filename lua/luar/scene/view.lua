--- Where a scene's camera stands for a picture of some size, and where points fall in that picture.
local camera = require "luar.camera"
local check = require "luar.check"
local render = require "luar.render"
local render_options = require "luar.render.options"
local tables = require "luar.tables"

---@alias luar.PictureSize luar.Image|integer[]|{ width: integer, height: integer }

local function viewport_of(what, scene, size)
  if size ~= nil then
    local has_names = (type(size) == "table" or getmetatable(size) == "luar.image") and size.width
    size = has_names and { size.width, size.height } or size
    size = check.value(what, "the size", render_options.schema.size, size)
  end
  local options = render_options.complete({ size = size }, scene.options) --[[@as luar.LiveOptions]]
  return render.viewport(scene, scene:settings(), options), options.size
end

local view = {}

---@param scene luar.Scene
---@param point luar.Vector
---@param size? luar.PictureSize
---@return number? x, number? y
function view.project(scene, point, size)
  point = check.value("scene:project", "the point", check.vector, point)
  local viewport, pixels = viewport_of("scene:project", scene, size)
  if viewport.ray then check.raise("scene:project: a camera with a ray function cannot be inverted") end
  local u, v, depth = camera.projection(viewport)(point)
  if depth <= 0 then return nil end
  return u / depth * pixels[1], v / depth * pixels[2]
end

---@param scene luar.Scene
---@param size? luar.PictureSize
---@return luar.Camera
function view.framed_camera(scene, size)
  local fields = tables.merged(scene:settings().camera or {})
  if fields.top_left then return camera.new(fields) end
  local viewport = viewport_of("scene:framed_camera", scene, size)
  fields.fov = fields.fov or camera.default_fov(fields)
  fields.eye, fields.target, fields.side = viewport.position, viewport.target, nil
  fields.height = viewport.orthographic and viewport.down:length() or nil
  return camera.new(fields)
end

return view
