--- The app behind `luar view`.
local Display = require "luar.viewers.scene.display"
local Document = require "luar.viewers.scene.document"
local Selection = require "luar.viewers.scene.selection"
local Studio = require "luar.studio"
local check = require "luar.check"
local commands = require "luar.viewers.scene.commands"
local core = require "luar.core"
local files = require "luar.files"
local navigation = require "luar.viewers.scene.navigation"
local new_app = require "luar.app"
local panels = require "luar.viewers.scene.panels"
local render = require "luar.render"
local render_options = require "luar.render.options"
local sources = require "luar.sources"

---@type any
local TRIAL = render_options.complete({ size = { 1, 1 }, mode = "flat", samples = 1 }, {})
TRIAL.quiet = true

local HELP = {
  { "Drag, arrows", "Orbit; F looks around instead" },
  { "Right drag, Shift+drag", "Pan" },
  { "Wheel, + and -", "Zoom" },
  { "W A S D, E and C", "Fly; Shift hurries" },
  { "1 2 3, 4, R", "Axis views; parallel; reset" },
  { "Click", "Choose a part; again, within it" },
  { "Z, I, O", "Frame, isolate or orbit it" },
  { "G, V, X, B", "Grid, surface, section, cutters" },
  { "N, J L, [ ]", "Studio, its light, exposure" },
  { "M", "Mode" },
  { "Space, comma, full stop", "Pause; step frames" },
  { "K", "Copy the camera as Lua" },
  { "Tab", "Hide the panels" },
}

---@class luar.Viewer: luar.App
---@field path string
---@field values { typed: table<string, string>, chosen: table<string, any> } for the parameters
---@field document luar.Document the last good one
---@field first_document? luar.Document read before the app began
---@field settings luar.ViewSettings
---@field display luar.Display
---@field selection? luar.Selection
---@field orbit? luar.Orbit once the user has moved the camera
---@field axis_view? "x"|"y"|"z"
---@field mode_name string
---@field chosen_mode? string
---@field chosen_studio? string
---@field looks_around? boolean
---@field hides_panels? boolean
---@field needs_reload? boolean
---@field wanted_step? integer after that reload
---@field is_hurried? boolean
---@field was_paused? boolean before the problem
---@field problem? string
local Viewer = {}

--- The user's choice, or else the scene's.
function Viewer:choose_mode()
  local own = self.document.options.mode
  self.mode_name = self.chosen_mode or own ~= "path" and own or "refine"
  local chosen = commands.MODES[self.settings.look == "normals" and "whitted" or self.mode_name]
  self.mode, self.refine = chosen.mode, chosen.refine
  self:redraw()
end

--- Applies the settings.
function Viewer:rebuild()
  self.display = Display.new(self.document, self.settings)
  self.scene = self.display.scene
  self:choose_mode()
end

--- Pauses there. Steps cannot be undone, so an earlier frame needs the file to run again.
---@param frame integer
function Viewer:show_frame(frame)
  local player = self.document.player
  if not player or self.problem then return end
  local step = (frame - 1) * player.timing.steps
  self.paused, self.wanted_step, self.needs_reload = true, step, step < player.step
  if not self.needs_reload then self.document.goal, self.wanted_step = step, nil end
end

local function name_frame(app)
  local frame, count = app.document:frame()
  app.status = frame and ("%s · frame %d%s"):format(app.title, frame, count and " of " .. count or "")
end

local function carry_over(app, old, document)
  local settings, scene = app.settings, document.scene
  if old and not document:has_camera_of(old) then navigation.release_camera(app) end
  if app.orbit and app.orbit.camera.ray then app.orbit.camera.ray = document.camera.ray end
  settings.studio = app.chosen_studio or scene.made_from and "soft" or Studio.default_for(scene)
  settings.isolated = settings.isolated and settings.isolated:find_again(scene)
  app.selection = app.selection and app.selection:find_again(scene)
end

--- A scene is only accepted once it has drawn, which is when its functions are compiled.
local function reload(app)
  local stamps, old, wanted_step = app:watch(app.path), app.document, app.wanted_step
  local document = app.first_document or Document.read(app.path, app.values, stamps)
  app.needs_reload, app.first_document, app.wanted_step = false, nil, nil
  for path, stamp in pairs(document.stamps) do stamps[path] = stamp end
  local scene = document.scene or error(document.problem, 0)
  local _ <close> = sources.record(stamps)
  document:start(wanted_step or old and old.player and old.player.step or 0, wanted_step ~= nil)
  render.draw(scene, scene:settings(), TRIAL)
  carry_over(app, old, document)
  app.step = document.player and math.max(1 / document.player.timing.rate, 1e-4) or nil
  app.loop.leaves_scene_alone = true
  if app.problem then app.paused = app.was_paused end
  app.document, app.problem = document, nil
  name_frame(app)
  app:rebuild()
end

local function failed(app, message)
  if not app.problem then app.was_paused = app.paused end
  app.problem, app.paused = message, true
  if app.document then app.document.goal = nil end
end

--- An animation that does not loop can only restart by being reloaded.
local function advance(app)
  local document = app.document
  if document.goal then
    document:seek()
  elseif not document.player:play() then
    app.wanted_step = 0
    return reload(app)
  end
  app.display:follow()
  app.selection = app.selection and app.selection:find_again(document.scene)
  name_frame(app)
  app:redraw()
end

--- The section opens towards the eye, and the grid faces a view along an axis.
local function follow_camera(app)
  local settings, extent = app.settings, app.display.extent
  local grid_axis = app.axis_view or "y"
  if settings.grid_axis ~= grid_axis then
    settings.grid_axis = grid_axis
    if settings.shows_grid then app:rebuild() end
  end
  if settings.section == "off" or not extent.min then return end
  local plane = extent.min + (extent.max - extent.min) * settings.section_at
  local side = (app:viewport().position - plane)[settings.section] < 0 and -1 or 1
  if side == settings.section_side then return end
  settings.section_side = side
  app.display:move_section()
  app:redraw()
end

local function update(app, dt)
  if app.needs_reload then reload(app) end
  if not app.scene then return end
  if app.document.goal or app.document.player and not app.paused then advance(app) end
  navigation.update(app, dt)
  follow_camera(app)
end

local function note_shift(app, event)
  app.is_hurried = event.shift
end

local function escape(app)
  if app.selection then
    app.selection = nil
  elseif app.settings.isolated then
    commands.keys.i.run(app, false)
  else
    return false
  end
  return true
end

local function keypressed(app, event)
  note_shift(app, event)
  local command = app.scene and commands.keys[event.key]
  if event.ctrl or event.alt or event.repeated and not (command and command.repeats) then return false end
  if event.key == "escape" then return escape(app) end
  if event.key == "q" then app:quit() end
  if command then commands.press(app, command) end
  return command ~= nil
end

local function mousereleased(app, event)
  if not app.scene or event.button ~= "left" or event.dragged then return end
  app.selection = Selection.at_pointer(app)
end

---@param path string
---@param typed? table<string, string> values for parameters, as on the command line
---@return luar.Viewer
return function(path, typed)
  local file <close>, why_not = io.open(path, "rb")
  if not file then check.raise("cannot open %s", why_not) end
  sources.refuse_folder(path)
  local values = { typed = typed or {}, chosen = {} }
  -- Only running the file shows whether what was typed suits it, and a mistake there needs no window.
  local first = next(values.typed) and Document.read(path, values, {}) or nil
  if first and (first.param_set.refused or core.caught_signal()) then error(first.problem, 0) end
  local app = new_app{
    title = files.name_of(path), help = HELP, lazy = true,
    load = reload, filechanged = reload, failed = failed, update = update, overlay = panels,
    keypressed = keypressed, keyreleased = note_shift,
    mousemoved = navigation.mousemoved, mousereleased = mousereleased, wheelmoved = navigation.wheelmoved,
  }
  ---@cast app luar.Viewer
  for name, method in pairs(Viewer) do rawset(app, name, method) end
  app.path, app.values, app.first_document = path, values, first
  app.settings = {
    studio = "none", light = 0, exposure = 0, look = "materials", grid_axis = "y",
    section = "off", section_at = 0.5, section_side = 1,
  }
  return app
end
