--- The app behind `luar boxels`.
local assets = require "luar.assets"
local axis, zoom_axis = require("luar.app.axis").of_keys, require("luar.app.axis").of_zoom
local boxels = require "luar.boxels"
local files = require "luar.files"
local linear = require("luar.srgb").to_linear
local luar = require "luar"
local problem_panel = require "luar.viewers.problem_panel"

local rotate, vec3 = luar.transform.rotate, luar.vec3

local BUNDLED = { "fox.boxels", "locomotive.boxels" }
local PLAIN = { 0.85, 0.85, 0.85 }
local LIGHT = vec3(1, 1, 1):unit()
local MIN_BRIGHTNESS = 0.2 -- so that faces turned away from it keep their hue
local SHADES = 510 -- steps of each of red, green and blue
local FIRST_TURN = rotate(20, { 1, 0, 0 }) * rotate(30, { 0, 1, 0 })
local DEGREES_A_SECOND, DEGREES_A_HEIGHT = 90, 200
local FOV, MARGIN = 24, 1.12 -- which leaves room for the status line
local ZOOM_A_NOTCH, ZOOM_A_SECOND, LEAST_ZOOM, MOST_ZOOM = 1.15, 3, 0.25, 100
local HELP = {
  { "Arrows, drag", "Turn" },
  { "Page Up, Page Down", "Roll" },
  { "Wheel, + and -", "Zoom" },
  { "R", "Back to the first view" },
  { "Tab", "Next model" },
}

---@class luar.BoxelViewer: luar.App
---@field models { name: string, path: string? }[]
---@field number integer of the one that is shown
---@field rotation luar.Transform every turn so far
---@field zoom number
---@field radius number
---@field view { light: luar.Vec3, up: luar.Vec3 } in the sculpture's own axes
---@field problem? string

--- The centre of the boxes' volume, or of the boxes themselves if all are flat.
local function centroid(boxes)
  local moment, volume, sum = vec3(), 0, vec3()
  for _, box in ipairs(boxes) do
    local weight = box.size[1] * box.size[2] * box.size[3]
    moment, volume, sum = moment + vec3(box.center) * weight, volume + weight, sum + box.center
  end
  return volume > 0 and moment / volume or sum / #boxes
end

local function radius_about(center, boxes)
  local radius = 0
  for _, box in ipairs(boxes) do
    local x, y, z = (vec3(box.center) - center):unpack()
    radius = math.max(radius, (vec3(math.abs(x), math.abs(y), math.abs(z)) + vec3(box.size) / 2):length())
  end
  return radius
end

--- The colour on screen is scaled by how squarely a face meets the light. One small function serves every
--- colour, and so is quick to compile as the light moves: each box is painted at the place in a lattice that
--- stands for its colour, and `p` remembers which.
local function flat_shaded(boxes, center, radius, view)
  local spacing, members = 4 * radius, {}
  local paint = luar.material.matte{ color = function(p, hit)
    local brightness = math.max(hit.normal:dot(view.light), MIN_BRIGHTNESS)
    local function channel(x) return linear(math.floor(x / spacing + 0.5) / SHADES * brightness) end
    return { channel(p.x), channel(p.y), channel(p.z) }
  end }
  local function offset(level) return math.floor(level * SHADES + 0.5) * spacing end
  for i, box in ipairs(boxes) do
    local color = box.color or PLAIN
    local place = vec3(offset(color[1]), offset(color[2]), offset(color[3]))
    local solid = boxels.shape{ { center = box.center - center, size = box.size } }
    members[i] = solid:translate(place):with(paint):translate(-place)
  end
  return luar.group(members)
end

local function backdrop(view)
  return function(direction)
    local height = direction:dot(view.up)
    return luar.pattern.mix("#2a303b", "#566174", luar.pattern.smoothstep(-0.25, 0.25, height))
  end
end

--- The camera, the light and the backdrop turn the other way, which costs nothing for each box. The camera
--- stands back until the sphere that holds the sculpture in every orientation fits the narrower way.
local function frame(app)
  local half_angle = math.atan(math.tan(math.rad(FOV / 2)) * math.min(app.aspect, 1))
  local back = app.rotation:inverse()
  local eye = back:direction{ 0, 0, MARGIN * app.radius / math.sin(half_angle) }
  app.view.light, app.view.up = back:direction(LIGHT), back:direction{ 0, 1, 0 }
  local fov = math.deg(2 * math.atan(math.tan(math.rad(FOV / 2)) / app.zoom))
  app.camera = luar.camera{ eye = eye, up = app.view.up, fov = fov }
  app:redraw()
end

--- Rounding would otherwise build up, over many turns, into a shear.
local function orthonormal(rotation)
  local x = rotation:direction{ 1, 0, 0 }:unit()
  local z = x:cross(rotation:direction{ 0, 1, 0 }):unit()
  return luar.transform.frame{ x = x, y = z:cross(x), z = z }
end

local function set_rotation(app, rotation)
  app.rotation = orthonormal(rotation)
  frame(app)
end

--- By degrees about the axes of the screen, on top of all earlier turns.
local function turn(app, degrees)
  if degrees:length() > 0 then set_rotation(app, rotate(degrees:length(), degrees) * app.rotation) end
end

--- With the lens, so that the camera never enters the sculpture.
local function zoom(app, factor)
  app.zoom = math.max(LEAST_ZOOM, math.min(app.zoom * factor, MOST_ZOOM))
  frame(app)
end

local function show(app, boxes)
  local center, name = centroid(boxes), app.models[app.number].name
  app.scene, app.radius = luar.scene{ sky = backdrop(app.view) }, radius_about(center, boxes)
  app.scene:add(flat_shaded(boxes, center, app.radius, app.view))
  app.problem = nil
  app.title, app.status = name, ("%s · %d box%s"):format(name, #boxes, #boxes > 1 and "es" or "")
  frame(app)
end

local function read(app)
  local model = app.models[app.number]
  app:watch(model.path)
  show(app, model.path and boxels.read(model.path) or boxels.parse(assets.read("boxels/" .. model.name)))
end

local function update(app, dt)
  local about = vec3(axis(app, "up", "down"), axis(app, "left", "right"), axis(app, "pagedown", "pageup"))
  turn(app, about * (DEGREES_A_SECOND * dt))
  local inwards = zoom_axis(app) * dt
  if inwards ~= 0 then zoom(app, ZOOM_A_SECOND ^ inwards) end
end

local function keypressed(app, event)
  if event.key == "q" then app:quit() end
  if event.key == "r" or event.key == "tab" then app.zoom = 1 end
  if event.key == "r" then set_rotation(app, FIRST_TURN) end
  if event.key == "tab" and not event.repeated then
    app.number, app.rotation = (app.number - (event.shift and 2 or 0)) % #app.models + 1, FIRST_TURN
    read(app)
  end
end

local function mousemoved(app, event)
  if app:is_button_down("left") then turn(app, vec3(event.dv, event.du, 0) * DEGREES_A_HEIGHT) end
end

---@param path? string
---@return luar.BoxelViewer
return function(path)
  local app = luar.app{
    mode = "flat", help = HELP, lazy = true,
    load = read, filechanged = read, resize = frame, update = update,
    keypressed = keypressed, mousemoved = mousemoved,
    wheelmoved = function(self, event) zoom(self, ZOOM_A_NOTCH ^ event.dy) end,
  }
  ---@cast app luar.BoxelViewer
  function app.failed(_, message) app.problem = message end
  function app.overlay(_, ui) problem_panel(ui, app.problem) end
  app.models, app.number, app.rotation, app.zoom, app.view = {}, 1, FIRST_TURN, 1, {}
  if path then
    boxels.read(path) -- a bad file is refused before any window opens
    app.models[1] = { name = files.name_of(path), path = path }
  end
  for _, name in ipairs(BUNDLED) do table.insert(app.models, { name = name }) end
  return app
end
