--- What the viewer's keys and menus do.
local Studio = require "luar.studio"
local looks = require "luar.viewers.scene.looks"
local navigation = require "luar.viewers.scene.navigation"
local Orbit = require "luar.viewers.orbit"
local tables = require "luar.tables"
local tuned = require "luar.viewers.scene.tuned"

local STOPS_A_PRESS, DEGREES_A_PRESS, MAX_STOPS = 0.5, 15, 8

---@class luar.ViewerCommand
---@field key string
---@field label string
---@field menu? string that lists it
---@field run fun(app: luar.Viewer, value?: any) is given the value that a menu's control has been set to
---@field get? fun(app: luar.Viewer): any the state of a checkbox, a list or a slider
---@field choices? string[] the key steps through them
---@field slider? table options of `ui:slider`
---@field repeats? boolean while its key is held

local MODES = {
  refine = { mode = "whitted", refine = true },
  path = { mode = "path", refine = true },
  whitted = { mode = "whitted", refine = false },
  flat = { mode = "flat", refine = false },
}

local commands = { MODES = MODES, MENUS = { "Camera", "Show", "Light" } }

local function axis_view(key, label, side)
  return { key = key, label = label, menu = "Camera", run = function(app)
    navigation.frame(app, app.display.extent.subject, side)
  end }
end

local function setting(fields, name)
  function fields.get(app) return app.settings[name] end
  fields.run = fields.run or function(app, value)
    app.settings[name] = value
    app:rebuild()
  end
  return fields
end

local function chosen_part(app)
  if not app.selection then app:notify("Click on something first") end
  return app.selection and app.selection.part
end

local function frame(app)
  local shape = app.selection and app.selection.part:shape()
  local min, max
  if shape then min, max = shape:bounds() end
  navigation.frame(app, min and (max - min):length() < math.huge and shape or app.display.extent.subject)
end

local function isolate(app, is_wanted)
  navigation.take_camera(app)
  app.settings.isolated = is_wanted and chosen_part(app) or nil
  app:rebuild()
end

local function turn_light(app, degrees)
  app.settings.light = (degrees + 180) % 360 - 180
  if not app.display.studio then return app:notify("The light that turns is the studio's: press N") end
  app.display.studio:turn(app.settings.light)
  app:redraw()
end

local function expose(app, stops)
  app.settings.exposure = math.max(-MAX_STOPS, math.min(stops, MAX_STOPS))
  app.display:expose()
  app:redraw()
end

local function nudge(key, label, change, name, by, unit)
  return { key = key, label = label, repeats = true, run = function(app)
    app:notify(("%s %g%s"):format(label, app.settings[name] + by, unit))
    change(app, app.settings[name] + by)
  end }
end

local function step_frames(key, label, by)
  return { key = key, label = label, repeats = true, run = function(app)
    local current, count = app.document:frame()
    if current then app:show_frame(count and (current + by - 1) % count + 1 or math.max(current + by, 1)) end
  end }
end

---@type luar.ViewerCommand[]
commands.list = {
  axis_view("1", "Front", "z"),
  axis_view("2", "Side", "x"),
  axis_view("3", "Top", "y"),
  { key = "4", label = "Orthographic", menu = "Camera",
    get = function(app) return (app.camera or app.scene.camera or {}).orthographic == true end,
    run = function(app, is_wanted)
      navigation.take_camera(app):set_orthographic(is_wanted)
      app.axis_view = nil
    end },
  { key = "z", label = "Frame", menu = "Camera", run = frame },
  { key = "o", label = "Orbit the click", menu = "Camera", run = function(app)
    if chosen_part(app) then navigation.take_camera(app):center_on(app.selection.hit.position) end
  end },
  { key = "f", label = "Look around", menu = "Camera", get = function(app) return app.looks_around end,
    run = function(app, is_wanted) app.looks_around = is_wanted end },
  { key = "r", label = "Scene's camera", menu = "Camera", run = navigation.release_camera },
  { key = "k", label = "Copy as Lua", menu = "Camera", run = function(app)
    app:copy(tuned.as_lua(app, (app.orbit or Orbit.new(app:viewport(), app.scene.camera)).camera))
    app:notify("Copied the camera and the parameters as Lua")
  end },

  setting({ key = "g", label = "Grid and size", menu = "Show" }, "shows_grid"),
  setting({ key = "v", label = "Surface", menu = "Show", choices = looks.NAMES }, "look"),
  setting({ key = "x", label = "Section", menu = "Show", choices = { "off", "x", "y", "z" } }, "section"),
  setting({ key = "b", label = "Cutters", menu = "Show" }, "shows_cutters"),
  { key = "i", label = "Isolate", menu = "Show", run = isolate,
    get = function(app) return app.settings.isolated ~= nil end },
  { key = "tab", label = "Panels", get = function(app) return not app.hides_panels end,
    run = function(app, is_wanted) app.hides_panels = not is_wanted end },

  setting({ key = "n", label = "Studio", menu = "Light", choices = Studio.NAMES, run = function(app, name)
    app.settings.studio, app.chosen_studio = name, name
    app:rebuild()
  end }, "studio"),
  { key = "m", label = "Mode", menu = "Light", choices = { "refine", "whitted", "flat", "path" },
    get = function(app) return app.mode_name end,
    run = function(app, name)
      app.chosen_mode = name
      app:choose_mode()
    end },
  setting({ key = "J L", label = "Light", menu = "Light", run = turn_light,
    slider = { min = -180, max = 180, step = 1 } }, "light"),
  setting({ key = "[ ]", label = "Exposure", menu = "Light", run = expose,
    slider = { min = -MAX_STOPS, max = MAX_STOPS, step = 0.1 } }, "exposure"),
  nudge("j", "Light", turn_light, "light", -DEGREES_A_PRESS, "°"),
  nudge("l", "Light", turn_light, "light", DEGREES_A_PRESS, "°"),
  nudge("[", "Exposure", expose, "exposure", -STOPS_A_PRESS, ""),
  nudge("]", "Exposure", expose, "exposure", STOPS_A_PRESS, ""),

  { key = "space", label = "Pause", get = function(app) return app.paused end, run = function(app, is_wanted)
    if not app.problem then app.paused = is_wanted end
  end },
  step_frames(",", "Previous frame", -1),
  step_frames(".", "Next frame", 1),
  { key = "home", label = "First frame", run = function(app) app:show_frame(1) end },
}

--- By key.
---@type table<string, luar.ViewerCommand>
commands.keys = {}
for _, command in ipairs(commands.list) do commands.keys[command.key] = command end

--- Does what its key does: turns it on or off, takes its next choice, or just runs it.
---@param app luar.Viewer
---@param command luar.ViewerCommand
function commands.press(app, command)
  if not command.get then return command.run(app) end
  local value, choices = command.get(app), command.choices
  value = choices and choices[tables.index_of(choices, value) % #choices + 1] or not choices and not value
  app:notify(("%s: %s"):format(command.label, choices and value or value and "on" or "off"))
  command.run(app, value)
end

return commands
