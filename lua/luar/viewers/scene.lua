--- The app behind `luar view`.
local Orbit = require "luar.viewers.orbit"
local Player = require "luar.animation.player"
local axis = require("luar.app.axis").of_scancodes
local blame = require "luar.blame"
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local loaders = require "luar.loaders"
local new_app = require "luar.app"
local panels = require "luar.viewers.scene_panels"
local param = require "luar.param"
local render = require "luar.render"
local render_options = require "luar.render.options"
local sources = require "luar.sources"

local DEGREES_A_HEIGHT, DEGREES_A_SECOND = 200, 90
local ZOOM_A_NOTCH, ZOOM_A_SECOND = 1.15, 3
local LONGEST_SEEK = 0.5 -- seconds
local FLIGHT_A_SECOND, HURRY = 0.6, 4

---@type any
local TRIAL = render_options.complete({ size = { 1, 1 }, mode = "flat", samples = 1 }, {})
TRIAL.quiet = true

local HELP = {
  { "Drag, arrows", "Orbit" },
  { "Right drag, Shift+drag", "Pan" },
  { "Wheel, + and -", "Zoom" },
  { "W A S D, E and C", "Fly; Shift hurries" },
  { "F", "Look around, or orbit again" },
  { "Click", "See what is there" },
  { "O", "Orbit what was clicked" },
  { "R", "Back to the scene's camera" },
  { "M", "Mode: refine, whitted, flat" },
  { "Space", "Pause" },
  { "Tab", "Hide the parameters" },
}

local MODES = {
  { mode = "whitted", refine = true, name = "Whitted while moving, path when still" },
  { mode = "whitted", refine = false, name = "Whitted" },
  { mode = "flat", refine = false, name = "Flat" },
}

---@class luar.Viewer: luar.App
---@field path string
---@field param_set luar.ParamSet of the scene that is shown
---@field first_reading? table made before the app began
---@field player? luar.Player of an animation
---@field own_step number `step` for a scene that is none
---@field orbit? luar.Orbit once the user has moved the camera
---@field mode_number? integer
---@field looks_around? boolean
---@field hides_params? boolean
---@field needs_reload? boolean
---@field is_hurried? boolean
---@field was_paused? boolean before the problem
---@field problem? string
---@field hit? luar.Hit
---@field hit_node? integer

local function choose_mode(app, number)
  app.mode_number, app.mode, app.refine = number, MODES[number].mode, MODES[number].refine
  app:redraw()
end

--- Runs the file. Returns its parameters, the stamps of what it read, and its scene or its problem.
local function read(path, typed, chosen, stamps)
  local _ <close> = sources.record(stamps)
  math.randomseed(0) -- as `luar render` does
  local param_set = { typed = typed, chosen = chosen, declared = {} }
  local finished, result = xpcall(param.apply, blame, param_set, loaders.load_scene, path)
  return { param_set = param_set, stamps = stamps, scene = finished and result,
    problem = not finished and result }
end

--- Brings a reloaded scene to the time of the old one, as far as that is quick. Returns an animation's
--- player.
local function catch_up(app, scene)
  if scene.animation then
    local player, deadline = Player.of(scene), core.clock() + LONGEST_SEEK
    for _ = 1, app.player and app.player.step or 0 do
      if core.clock() > deadline or not player:play() then break end
    end
    return player
  end
  if app.scene and app.scene.update and scene.update then
    scene.time = math.max(app.scene.time - app.step, 0)
    scene:step(app.step)
  end
end

--- By the number that `luar render --frames` takes.
local function name_frame(app)
  local timing = app.player and app.player.timing
  local frame = timing and ("%s · frame %d"):format(app.title, app.player.step // timing.steps + 1)
  app.status = timing and timing.count and frame .. " of " .. timing.count or frame
end

--- A scene is only accepted once it has drawn, which is when its functions are compiled.
local function reload(app)
  local stamps = app:watch(app.path)
  local reading = app.first_reading or read(app.path, app.param_set.typed, app.param_set.chosen, stamps)
  app.needs_reload, app.first_reading = false, nil
  for path, stamp in pairs(reading.stamps) do stamps[path] = stamp end
  local scene, param_set = reading.scene or error(reading.problem, 0), reading.param_set
  local _ <close> = sources.record(stamps)
  local player = catch_up(app, scene)
  render.draw(scene, scene:settings(), TRIAL)
  app.player = player
  name_frame(app)
  app.step = player and math.max(1 / player.timing.rate, 1e-4) or app.own_step
  app.loop.leaves_scene_alone = player ~= nil
  if app.orbit then app.orbit:take_lens(scene.camera or {}) end
  if app.problem then app.paused = app.was_paused end
  app.scene, app.param_set, app.problem, app.hit = scene, param_set, nil, nil
  choose_mode(app, app.mode_number or ({ whitted = 2, flat = 3 })[scene.options.mode] or 1)
end

local function failed(app, message)
  if not app.problem then app.was_paused = app.paused end
  app.problem, app.paused = message, true
end

--- The camera, to move. From now on it is the user's, and no longer the scene's.
local function take_camera(app)
  app.orbit = app.orbit or Orbit.new(app:viewport(), app.scene.camera)
  app.camera = app.orbit.camera
  app:redraw()
  return app.orbit
end

local function turn(app, rightwards, upwards)
  if app.looks_around then return take_camera(app):look(rightwards / 2, upwards / 2) end
  take_camera(app):turn(rightwards, upwards)
end

--- An animation that does not loop can only restart by being reloaded.
local function play(app)
  if not app.player:play() then
    app.player = nil
    reload(app)
  end
  name_frame(app)
  app:redraw()
end

local function update(app, dt)
  if app.needs_reload then reload(app) end
  if not app.scene then return end
  if app.player and not app.paused then play(app) end
  local rightwards, upwards = axis(app, "left", "right"), axis(app, "down", "up")
  local degrees = (app.looks_around and 2 or -1) * DEGREES_A_SECOND * dt
  if rightwards ~= 0 or upwards ~= 0 then turn(app, rightwards * degrees, upwards * degrees) end
  local x, y, z = axis(app, "a", "d"), axis(app, "c", "e"), axis(app, "s", "w")
  local speed = FLIGHT_A_SECOND * dt * (app.is_hurried and HURRY or 1)
  if x ~= 0 or y ~= 0 or z ~= 0 then take_camera(app):fly(x * speed, y * speed, z * speed) end
  local zoom = (app:is_down("=", "+", "kp+") and dt or 0) - (app:is_down("-", "kp-") and dt or 0)
  if zoom ~= 0 then take_camera(app):zoom(ZOOM_A_SECOND ^ zoom) end
end

local KEYS = {
  q = function(app) app:quit() end,
  tab = function(app) app.hides_params = not app.hides_params end,
}

function KEYS.f(app)
  app.looks_around = not app.looks_around
  app:notify(app.looks_around and "Looking around" or "Orbiting")
end

function KEYS.m(app)
  choose_mode(app, (app.mode_number or 1) % #MODES + 1)
  app:notify(MODES[app.mode_number].name)
end

function KEYS.o(app)
  if app.hit then return take_camera(app):center_on(app.hit.position) end
  app:notify("Click on something first")
end

function KEYS.r(app)
  app.orbit, app.camera = nil, nil
  app:redraw()
end

function KEYS.space(app)
  if app.problem then return end
  app.paused = not app.paused
  app:notify(app.paused and "Paused" or "Playing")
end

local function note_shift(app, event)
  app.is_hurried = event.shift
end

local function keypressed(app, event)
  note_shift(app, event)
  if event.repeated or event.ctrl or event.alt then return false end
  if event.key == "escape" and app.hit then
    app.hit = nil
    return true
  end
  if KEYS[event.key] then KEYS[event.key](app) end
  return KEYS[event.key] ~= nil
end

local function mousemoved(app, event)
  if not app.scene then return end
  if app:is_button_down("right", "middle") or event.shift and app:is_button_down("left") then
    take_camera(app):pan(event.du, event.dv)
  elseif app:is_button_down("left") and (event.du ~= 0 or event.dv ~= 0) then
    turn(app, event.du * DEGREES_A_HEIGHT, -event.dv * DEGREES_A_HEIGHT)
  end
end

local function mousereleased(app, event)
  if not app.scene or event.button ~= "left" or event.dragged then return end
  app.hit = app:pick()
  app.hit_node = app.hit and app.hit.node:number()
end

local function wheelmoved(app, event)
  if app.scene then take_camera(app):zoom(ZOOM_A_NOTCH ^ event.dy) end
end

---@param path string
---@param typed? table<string, string> values for parameters, as on the command line
---@return luar.Viewer
return function(path, typed)
  local file <close>, why_not = io.open(path, "rb")
  if not file then check.raise("cannot open %s", why_not) end
  sources.refuse_folder(path)
  -- Only running the file shows whether what was typed suits it, and a mistake there needs no window.
  local reading = typed and next(typed) and read(path, typed, {}, {})
  if reading and (reading.param_set.refused or core.caught_signal()) then error(reading.problem, 0) end
  local app = new_app{
    title = files.name_of(path), help = HELP, lazy = true,
    load = reload, filechanged = reload, failed = failed, update = update, overlay = panels,
    keypressed = keypressed, keyreleased = note_shift,
    mousemoved = mousemoved, mousereleased = mousereleased, wheelmoved = wheelmoved,
  }
  ---@cast app luar.Viewer
  app.path, app.param_set = path, { typed = typed or {}, chosen = {}, declared = {} }
  app.first_reading, app.own_step = reading or nil, app.step
  return app
end
