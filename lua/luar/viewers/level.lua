--- The app behind `luar walk`.
local Walker = require "luar.viewers.walker"
local assets = require "luar.assets"
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local levels = require "luar.level"
local levels_near = require "luar.level.nearby"
local luar = require "luar"
local problem_panel = require "luar.viewers.problem_panel"
local stages = require "luar.level.stage"

local RANGE = "range.lvl"
local CELLS_BUDGET, PIXELS_BUDGET = 1 / 60, 1 / 32 -- pixels trade some smoothness for sharpness
local HELP = {
  { "M", "Look with the mouse, with no button held" },
  { "R", "Back to the spawn" },
  { "Tab, Shift+Tab", "Next and previous level" },
}
for i, row in ipairs(Walker.HELP) do table.insert(HELP, i, row) end

--- A bundled level has no path.
---@alias luar.level.Map { name: string, path: string? }

---@class luar.level.Walk: luar.App
---@field maps luar.level.Map[]
---@field number integer of the map that was last chosen
---@field entered integer of the one that is shown
---@field walker luar.level.Walker
---@field problem? string

--- The range, the files in the working folder and in levels/, and the other bundled levels. Also returns the
--- number of the one at `path`, which follows the range if it is none of those.
local function find_maps(path)
  local maps, number, wanted = { { name = RANGE } }, 1, path and core.real_path(path)
  for _, near in ipairs(levels_near("")) do
    maps[#maps + 1] = { name = near, path = near }
    if wanted and core.real_path(near) == wanted then number = #maps end
  end
  for _, name in ipairs(assets.list("levels")) do
    if name ~= RANGE and name:find("%.lvl$") then maps[#maps + 1] = { name = name } end
  end
  if path and number == 1 then
    number = 2
    table.insert(maps, number, { name = files.name_of(path), path = path })
  end
  return maps, number
end

local function read(map)
  if map.path then return levels.read(map.path) end
  return levels.parse(assets.read("levels/" .. map.name), map.name)
end

--- If the level cannot be shown, the last one stays.
local function enter(app)
  local map = app.maps[app.number]
  local level, message = read(map)
  if not level then check.raise("%s", message) end
  ---@cast level luar.Level
  app.walker, app.problem = Walker.new(stages.new(level)), nil
  app.scene, app.camera = app.walker.stage.scene, app.walker:camera()
  app.title = map.path and map.name or map.name:gsub("%.lvl$", "")
  app.entered, app.status = app.number, ("%s · %d of %d"):format(app.title, app.number, #app.maps)
end

local function announce(app)
  local notes = app.walker.stage.level.notes
  if notes[1] then app:notify(notes[1]) end
end

local function watch(app)
  app:watch(app.maps[app.number].path)
end

local function load(app)
  watch(app)
  announce(app)
end

--- The body stays where it is while its level is edited.
local function reenter(app)
  local old, is_same_map = app.walker, app.entered == app.number
  enter(app)
  announce(app)
  if not is_same_map then return end
  app.walker.body:place(old.body.position)
  app.walker:turn(old.yaw, old.pitch)
end

local function update(app, dt)
  app.walker:update(app, dt)
  app.camera = app.walker:camera()
end

local function failed(app, message)
  app.problem = message
end

local function overlay(app, ui)
  app.budget = ui.in_cells and CELLS_BUDGET or PIXELS_BUDGET
  problem_panel(ui, app.problem)
end

local function keypressed(app, event)
  if event.key == "r" then app.walker:respawn() end
  if event.key == "m" and not event.repeated then app.relative_mouse = not app.relative_mouse end
  if event.key == "tab" then
    app.number = (app.number - (event.shift and 2 or 0)) % #app.maps + 1
    watch(app)
    reenter(app)
  end
end

local function mousemoved(app, event)
  if app.relative_mouse or app:is_button_down("left", "right") then app.walker:mousemoved(event) end
end

---@param path? string
---@return luar.level.Walk
return function(path)
  local app = luar.app{
    help = HELP, load = load, filechanged = reenter, update = update, overlay = overlay,
    keypressed = keypressed, mousemoved = mousemoved, failed = failed,
  }
  ---@cast app luar.level.Walk
  app.maps, app.number = find_maps(path and levels.find(path))
  enter(app) -- a bad file is refused before any window opens
  return app
end
