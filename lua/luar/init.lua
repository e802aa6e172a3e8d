--- luar, a ray tracer driven by Lua. The manual is in docs/.
if _VERSION ~= "Lua 5.4" then error("luar needs Lua 5.4, but this is " .. _VERSION .. ": start lua5.4", 0) end

local check = require "luar.check"
local core = require "luar.core"
local image = require "luar.image"
local loaders = require "luar.loaders"

--- A module that is one function, loaded when first called, since most scenes never will.
---@param name string
---@return function
local function deferred(name)
  return check.public(function(...) return require(name)(...) end)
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
  load = check.public(loaders.load_shape),
  load_model = check.public(loaders.load_model),
  load_scene = check.public(loaders.load_scene),
  turntable = check.public(require("luar.animation.turntable").new),
  param = check.public(require("luar.param").declare),
  ---@module "luar.app"
  app = deferred "luar.app",
  sound = check.public(require("luar.sound").new),
}

--- A colour in any form as a vector of linear light, to do arithmetic on.
---@param color luar.Color
---@return luar.Vec3
function luar.color(color)
  return check.value("luar.color", "its argument", check.color, color)
end

core.shape_methods.save = deferred "luar.export.save"

return luar
