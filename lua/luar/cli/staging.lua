--- The flags that say where a scene is seen from and what surrounds it. `luar view` prints them.
local Studio = require "luar.studio"
local check = require "luar.check"
local options = require "luar.cli.options"
local tables = require "luar.tables"

local CAMERA_FLAGS = { "eye", "target", "fov", "focus", "orthographic" }

local staging = {}

local function parse_point(text)
  local x, y, z = text:match("^([^,]+),([^,]+),([^,]+)$")
  return x and { tonumber(x) or false, tonumber(y) or false, tonumber(z) or false }
end

local function read_point(point)
  return point and check.vector(point), "three numbers joined by commas"
end

function staging.declare(parser)
  local function declare(...) options.declare_checked(parser, ...) end
  declare("--eye", "X,Y,Z", "Where the camera stands.", read_point, parse_point)
  declare("--target", "X,Y,Z", "What it looks at.", read_point, parse_point)
  declare("--fov", "DEGREES", "Its field of view, from bottom to top.", check.range(0.001, 179))
  declare("--focus", "DISTANCE", "Where a camera with an aperture is sharp.", check.positive)
  declare("--orthographic", "HEIGHT", "A parallel view that is this high.", check.positive)
  declare("--studio", "NAME", "A floor and lights: soft, dark, noon, sunset or none.",
    check.one_of(Studio.NAMES), string.lower)
  declare("--light", "DEGREES", "Turn the studio's light.", check.number)
end

local function override(own, arguments)
  local camera = own and not own.top_left and tables.merged(own) or {}
  if arguments.eye then camera.focus = nil end
  for _, name in ipairs{ "eye", "target", "fov", "focus" } do
    camera[name] = arguments[name] or camera[name]
  end
  if arguments.orthographic then
    camera.orthographic, camera.height, camera.aperture, camera.ray = true, arguments.orthographic, nil, nil
  elseif arguments.fov then
    camera.orthographic, camera.height = nil, nil
  end
  return camera
end

--- The flags hold for every frame, whatever the scene does to its camera.
local function move_camera(scene, arguments)
  local update = scene.update
  scene.camera = override(scene.camera, arguments)
  if not update then return end
  function scene.update(...)
    update(...)
    scene.camera = override(scene.camera, arguments)
  end
end

--- Gives the scene to draw, and the flags that were given, by name.
---@param scene luar.Scene
---@param arguments table
---@return luar.Scene, table<string, any>
function staging.apply(scene, arguments)
  local given = {}
  for _, name in ipairs(CAMERA_FLAGS) do given["--" .. name] = arguments[name] end
  if next(given) then move_camera(scene, arguments) end
  local studio = arguments.studio or arguments.light and "soft" or Studio.default_for(scene)
  if arguments.turntable then scene = require("luar.animation.turntable").around(scene) end
  if studio ~= "none" then Studio.new(scene, studio, arguments.light or 0, Studio.measure(scene)) end
  for _, name in ipairs{ "studio", "light", "turntable" } do given["--" .. name] = arguments[name] end
  return scene, given
end

return staging
