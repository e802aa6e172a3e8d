--- The app behind `luar boxels`.
local assets = require "luar.assets"
local boxels = require "luar.boxels"
local linear = require "luar.srgb"
local luar = require "luar"
local problem_panel = require "luar.app.problem_panel"

local rotate, vec3 = luar.transform.rotate, luar.vec3

local BUNDLED = { "fox.boxels", "locomotive.boxels" }
local PLAIN = { 0.85, 0.85, 0.85 }
local LIGHT = vec3(1, 1, 1):unit()
local LEAST_LITNESS = 0.2 -- so that faces turned away from it keep their hue
local FIRST_TURN = rotate(20, { 1, 0, 0 }) * rotate(30, { 0, 1, 0 })
local DEGREES_A_SECOND, DEGREES_A_HEIGHT = 90, 200
local FOV, MARGIN = 24, 1.12 -- which leaves room for the status line
local HELP = {
  { "Arrows, drag", "Turn" },
  { "Page Up, Page Down", "Roll" },
  { "R", "Back to the first view" },
  { "Tab", "Next model" },
}

---@class luar.BoxelViewer: luar.App
---@field models { name: string, path: string? }[]
---@field number integer of the one that is shown
---@field rotation luar.Transform every turn so far
---@field radius number
---@field node luar.Node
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

--- The colour on screen is scaled by how squarely a face meets the light. One function serves every colour,
--- and so is compiled once: each box is painted in its own place in a row, and `p` remembers which.
local function flat_shaded(boxes, center, radius)
  local spacing, reds, greens, blues, members = 4 * radius, {}, {}, {}, {}
  local paint = luar.material.matte{ color = function(p, hit)
    local i, litness = math.floor(p.x / spacing + 0.5), math.max(hit.normal:dot(LIGHT), LEAST_LITNESS)
    return { linear(reds[i] * litness), linear(greens[i] * litness), linear(blues[i] * litness) }
  end }
  for i, box in ipairs(boxes) do
    reds[i], greens[i], blues[i] = table.unpack(box.color or PLAIN)
    local solid = boxels.shape{ { center = box.center - center, size = box.size } }
    members[i] = solid:translate(i * spacing, 0, 0):with(paint):translate(-i * spacing, 0, 0)
  end
  return luar.group(members)
end

local function backdrop(direction)
  return luar.pattern.mix("#2a303b", "#566174", luar.pattern.smoothstep(-0.25, 0.25, direction.y))
end

--- Stands back until the sphere that holds the sculpture in every orientation fits the narrower way.
local function frame(app)
  local half_angle = math.atan(math.tan(math.rad(FOV / 2)) * math.min(app.aspect, 1))
  app.camera = luar.camera{ eye = { 0, 0, MARGIN * app.radius / math.sin(half_angle) }, fov = FOV }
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
  app.node:place(app.rotation)
  app:redraw()
end

--- By degrees about the axes of the screen, on top of all earlier turns.
local function turn(app, degrees)
  if degrees:length() > 0 then set_rotation(app, rotate(degrees:length(), degrees) * app.rotation) end
end

local function show(app, boxes)
  local center, name = centroid(boxes), app.models[app.number].name
  app.scene, app.radius, app.problem = luar.scene{ sky = backdrop }, radius_about(center, boxes), nil
  app.node = app.scene:add(flat_shaded(boxes, center, app.radius))
  app.title, app.status = name, ("%s · %d box%s"):format(name, #boxes, #boxes > 1 and "es" or "")
  set_rotation(app, app.rotation)
  frame(app)
end

local function read(app)
  local model = app.models[app.number]
  app:watch(model.path)
  show(app, model.path and boxels.read(model.path) or boxels.parse(assets.read("boxels/" .. model.name)))
end

local function update(app, dt)
  local function axis(less, more) return (app:is_down(more) and 1 or 0) - (app:is_down(less) and 1 or 0) end
  local about = vec3(axis("up", "down"), axis("left", "right"), axis("pagedown", "pageup"))
  turn(app, about * (DEGREES_A_SECOND * dt))
end

local function keypressed(app, event)
  if event.key == "q" then app:quit() end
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
  }
  ---@cast app luar.BoxelViewer
  function app.failed(_, message) app.problem = message end
  function app.overlay(_, ui) problem_panel(ui, app.problem) end
  app.models, app.number, app.rotation = {}, 1, FIRST_TURN
  if path then
    boxels.read(path) -- a bad file is refused before any window opens
    app.models[1] = { name = path:match("[^/]*$"), path = path }
  end
  for _, name in ipairs(BUNDLED) do table.insert(app.models, { name = name }) end
  return app
end
