--- luar, a ray tracer driven by Lua. The manual is in docs/.
if _VERSION ~= "Lua 5.4" then error("luar needs Lua 5.4, but this is " .. _VERSION .. ": start lua5.4", 0) end

local check = require "luar.check"
local core = require "luar.core"
local image = require "luar.image"

--- A module's function, loaded when first called, since most scenes never will.
---@param name string
---@param field? string left out for a module that is one function
---@return function
local function deferred(name, field)
  return check.public(function(...) return (field and require(name)[field] or require(name))(...) end)
end

---@class luar
local luar = {
  version = core.version,
  clock = core.clock,
  isas = core.isas,

  vec2 = require("luar.vector.vec2").new,
  vec3 = require "luar.vec3",
  transform = core.transform,
  array = core.array,

  sphere = core.sphere,
  box = core.box,
  plane = core.plane,
  quad = core.quad,
  cylinder = core.cylinder,
  cone = core.cone,
  torus = core.torus,
  quadric = require "luar.quadric",
  lathe = core.lathe,
  extrude = core.extrude,
  ---@module "luar.text"
  text = deferred "luar.text",
  mesh = core.mesh,
  spheres = core.spheres,
  tube = core.tube,
  tubes = core.tubes,
  heightfield = core.heightfield,
  sdf = core.sdf,
  group = core.group,
  blend = core.blend,
  ---@module "luar.water"
  water = deferred "luar.water",
  ---@module "luar.fluid"
  fluid = deferred "luar.fluid",

  material = require "luar.material",
  light = core.light,
  camera = check.public(require("luar.camera").new),
  scene = check.public(require("luar.scene").new),
  image = check.public(image.load),
  decode_image = check.public(image.decode),
  ---@module "luar.sky.daylight"
  daylight = deferred "luar.sky.daylight",
  ---@module "luar.sky.panorama"
  panorama = deferred "luar.sky.panorama",
  ---@module "luar.sky.night"
  night_sky = deferred "luar.sky.night",
  kelvin = require "luar.kelvin",
  grid = core.grid,
  ---@module "luar.formats.npy"
  load_grid = deferred "luar.formats.npy",
  isosurface = core.isosurface,
  noise = require "luar.noise",
  pattern = require "luar.pattern",
  pipeline = require "luar.pipeline",
  ---@type fun(path: string, options?: luar.LoadOptions): luar.Shape
  load = deferred("luar.loaders", "load_shape"),
  ---@type fun(path: string, options?: { up: string?, scene: string? }): luar.Model
  load_model = deferred("luar.loaders", "load_model"),
  ---@type fun(path: string, options?: luar.LoadOptions): luar.Scene
  load_scene = deferred("luar.loaders", "load_scene"),
  ---@type fun(shape: luar.Shape, options?: luar.Animation): luar.Scene
  turntable = deferred("luar.animation.turntable", "new"),
  param = check.public(require("luar.param").declare),
  ---@module "luar.app"
  app = deferred "luar.app",
  ---@type fun(fields: luar.SoundFields): luar.Sound
  sound = deferred("luar.sound", "new"),
}

--- A colour in any form as a vector of linear light, to do arithmetic on.
---@param color luar.Color
---@return luar.Vec3
function luar.color(color)
  return check.value("luar.color", "its argument", check.color, color)
end

core.shape_methods.save = deferred "luar.export.save"

return luar
