--- The Lua half of a context of the C API: its scene, parameters and latest picture.
local camera = require "luar.camera"
local check = require "luar.check"
local core = require "luar.core"
local finally = require "luar.finally"
local loaders = require "luar.loaders"
local param = require "luar.param"
local render = require "luar.render"
local render_options = require "luar.render.options"
local scenes = require "luar.scene"
local script = require "luar.script"
local vec3 = require "luar.vec3"

---@class luar.Session
---@field scene? luar.Scene
---@field samples integer that `refine` has gathered in the image
---@field package owns_state boolean
---@field package params table<string, string>
---@field package image? luar.Image
---@field package bloomed? luar.Image what is shown of an image that is being refined, if it has bloom
---@field package options? luar.LiveOptions that the image was drawn with
local Session = {}
Session.__index = Session

--- What moving a camera leaves as it was.
local LENS = { "fov", "aperture", "focus", "orthographic", "height", "ray" }
--- Samples add up only while these stay the same.
local SAMPLING = { "mode", "pass", "depth", "seed", "frame", "shutter" }

---@return luar.Scene
function Session:loaded()
  if not self.scene then check.raise("no scene has been loaded") end
  return self.scene
end

---@return luar.Image
function Session:picture()
  if not self.image then check.raise("no picture has been rendered") end
  return self.bloomed or self.image --[[@as luar.Image]]
end

local function copy_fields(from, to)
  for name in next, to do rawset(to, name, rawget(from, name)) end
  for name, value in next, from do rawset(to, name, value) end
  return to
end

--- The scene that stays after a failure keeps its globals too.
local function load(self, loader, ...)
  local globals, is_loaded = script.globals, false
  local fields, metatable = copy_fields(globals, {}), debug.getmetatable(globals)
  local _ <close> = finally(function()
    if not is_loaded then debug.setmetatable(copy_fields(fields, globals), metatable) end
  end)
  if self.owns_state then math.randomseed(0) end -- so that a scene is the same every time
  local sheet = { typed = self.params, chosen = {}, declared = {}, typed_by = "luar_set_param" }
  self.scene, self.samples = param.apply(sheet, loader, ...), 0
  is_loaded = true
end

function Session:load_file(path)
  load(self, loaders.load_scene, path)
end

function Session:load_string(source, name)
  load(self, loaders.load_text, source, name or "scene")
end

function Session:set_param(name, value)
  self.params[name] = value
end

function Session:step(seconds)
  self.samples = 0
  self:loaded():step(seconds)
end

function Session:call(name, ...)
  local fn = script.globals[name]
  if type(fn) ~= "function" then check.raise("luar_call: there is no global function '%s'", name) end
  self.samples = 0
  return (fn(...))
end

local function viewport_of(scene, size)
  local options = render_options.complete(nil, scene.options) --[[@as luar.LiveOptions]]
  options.shape = size
  return render.viewport(scene, scene:settings(), options)
end

--- Gives the eye, target, up and field of view.
function Session:get_camera(aspect)
  check.value("luar_get_camera", "aspect", check.positive, aspect)
  local scene = self:loaded()
  local own, seen = scene:settings().camera or {}, viewport_of(scene, { aspect * 1000, 1000 })
  local to_center = camera.center(seen) - seen.eye
  local fov = 2 * math.deg(math.atan(seen.down:length() / 2, to_center:length()))
  return seen.position, seen.target, own.up or own.top_left and -seen.down:unit() or vec3(0, 1, 0), fov
end

function Session:set_camera(eye, target, up, fov)
  local scene = self:loaded()
  local fields = { eye = eye, target = target, up = up:length() ~= 0 and up or nil }
  for _, name in ipairs(LENS) do fields[name] = scene.camera and scene.camera[name] end
  fields.fov = fov ~= 0 and fov or fields.fov
  scene.camera, self.samples = camera.new(fields), 0
end

--- Gives an origin, and a direction unless the camera has none there.
function Session:pixel_ray(x, y)
  local scene, image = self:loaded(), self:picture()
  local u = check.value("luar_raycast_pixel", "x", check.number, x) / image.width
  local v = check.value("luar_raycast_pixel", "y", check.number, y) / image.height
  return camera.ray(viewport_of(scene, { image.width, image.height }), u, v, scene.time)
end

local function samples_to_keep(self, options)
  if not self.image then return 0 end
  for _, name in ipairs(SAMPLING) do
    if self.options[name] ~= options[name] then return 0 end
  end
  return self.samples
end

--- Gives the image, whether `progress` stopped it, and the images of the passes by name.
---@param wanted luar.RenderOptions
---@param refine boolean
---@param passes string[]
function Session:render(wanted, refine, passes)
  passes = scenes.check_passes("luar_render_passes", passes)
  local scene = self:loaded()
  local options = render_options.complete(wanted, scene.options) --[[@as luar.LiveOptions]]
  if self.image and (self.image.width ~= options.size[1] or self.image.height ~= options.size[2]) then
    self.image = nil
  end
  if refine then
    options.samples, options.first_sample = wanted.samples or 1, samples_to_keep(self, options)
    options.transparent, options.denoise, options.time, options.quiet = false, false, nil, true
  end
  local bloomed = self.bloomed
  options.into, self.image, self.bloomed, self.samples = self.image, nil, nil, 0
  local image, report = scenes.draw(scene, options)
  options.into, self.image, self.options = nil, image, options
  if refine and not report.stopped then self.samples = options.first_sample + options.samples end
  if refine and render_options.has_bloom(options) then
    self.bloomed = core.bloom(image, options, bloomed)
  end
  scenes.draw_passes(scene, options, passes, report)
  return self:picture(), report.stopped, report.passes
end

function Session:save(path)
  self:picture():save(path)
end

---@param owns_state boolean whether no other program uses this Lua
---@return luar.Session
return function(owns_state)
  return setmetatable({ owns_state = owns_state, params = {}, samples = 0 }, Session)
end
