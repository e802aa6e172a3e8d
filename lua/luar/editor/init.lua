--- The app behind `luar edit`.
local Document = require "luar.editor.document"
local Flight = require "luar.editor.flight"
local Walker = require "luar.viewers.walker"
local Workbench = require "luar.editor.workbench"
local check = require "luar.check"
local commands = require "luar.editor.commands"
local core = require "luar.core"
local dialogs = require "luar.editor.dialogs"
local files = require "luar.files"
local filing = require "luar.editor.filing"
local guides = require "luar.editor.guides"
local levels = require "luar.level"
local luar = require "luar"
local panel = require "luar.editor.panel"
local toolbox = require "luar.editor.toolbox"

local METRES_A_NOTCH = 1

---@class luar.Editor: luar.App
---@field bench luar.editor.Workbench
---@field flight luar.editor.Flight
---@field walker? luar.level.Walker while the level is being walked
---@field journal_folder string
---@field dialog? fun(ui: luar.Ui)
---@field grid { view: string?, lines: table[] }
---@field held_revision? integer that a drag in the panel has reached
---@field drawn? string what the picture was last drawn from
local Editor = {}

local function follow_flight(self)
  self.camera, self.bench.facing = self.flight:camera(), math.rad(self.flight.yaw)
  self:redraw()
end

local function aim(self)
  self.bench:aim(self:ray() --[[@as luar.Vec3, luar.Vec3]])
end

--- Calls a function, and shows any error in the status line. Gives whether there was none.
---@param action function
---@return boolean
function Editor:attempt(action, ...)
  local done, problem = pcall(action, ...)
  if not done and core.caught_signal() then error(problem, 0) end
  if not done then self:notify(tostring(problem)) end
  return done
end

local function look_in(self)
  local level = self.bench.document.level
  self.scene, self.flight = self.bench.stage.scene, Flight.new(level)
  follow_flight(self)
  if level.notes[1] then self:notify(level.notes[1]) end
end

--- Edits another document in place of this one.
---@param document luar.editor.Document
function Editor:take_up(document)
  self.bench:load(document)
  look_in(self)
end

function Editor:toggle_walking()
  self.bench.stage.body = nil
  self.walker = not self.walker and Walker.new(self.bench.stage) or nil
  self.help = self.walker and Walker.HELP or commands.HELP
  follow_flight(self)
end

function Editor:load()
  look_in(self)
  filing.offer_recovery(self)
  local problems = self.bench.toolbox.problems
  if not problems[1] then return end
  if self.dialog then return self:notify(problems[1]) end
  dialogs.ask(self, "Tools", table.concat(problems, "\n"), { { "OK" } })
end

function Editor:update(dt)
  if self.walker then
    self.walker:update(self, dt)
    self.camera = self.walker:camera()
    self:redraw()
  elseif self.flight:update(self, dt) then
    follow_flight(self)
  end
end

function Editor:keypressed(event)
  local cancels = event.key == "escape"
  if self.walker then
    if (cancels or event.key == "t") and not event.repeated then self:toggle_walking() end
    return cancels
  end
  if cancels and self.bench.anchor then
    self.bench.anchor = nil
    return true
  end
  self.flight:keypressed(event)
  aim(self)
  return commands.press(self, event)
end

function Editor:mousepressed(event)
  if self.walker or event.button ~= "left" then return end
  aim(self)
  self.bench:click()
end

function Editor:mousereleased(event)
  if self.walker or event.button ~= "right" or event.dragged then return end
  aim(self)
  commands.perform(self, "cancel_or_erase")
end

function Editor:mousemoved(event)
  if self.walker and self:is_button_down("left", "right") then self.walker:mousemoved(event) end
  if self.walker or not self:is_button_down("right", "middle") then return end
  self.flight:drag(event)
  follow_flight(self)
end

function Editor:wheelmoved(event)
  if self.walker then return end
  self.flight:move(event.dy * METRES_A_NOTCH, 0, 0)
  follow_flight(self)
end

local function describe(self)
  local bench = self.bench
  local name = bench.document:name() .. (bench.document:is_modified() and "*" or "")
  local at = bench.cursor and ("%g, %g, %g"):format((bench.cursor.position + 0.0):unpack())
  local doing = self.walker and "T or Esc goes back to editing" or bench.tool.hint or bench.tool.name
  return name, bench.document.warning or table.concat({ name, doing, at }, " · ")
end

local function draw_world(self, ui)
  local bench, ghost = self.bench, nil
  bench.cursor = nil
  if not self.dialog and self:pointer() * ui.width >= ui.free.left then aim(self) end
  self:attempt(function() ghost = bench:ghost() end)
  self:attempt(guides, self, ui, ghost)
end

--- Water stands still unless it is wanted, so that the picture can too, and sharpen.
local function keep_picture_fresh(self)
  local rays, selected = self.bench.settings.rays, self.bench.selection and self.bench.selection.key
  self.paused = not (self.walker or self.bench.settings.flow or selected == "water" or selected == "spouts")
  local drawn = self.bench.revision .. " " .. rays
  if drawn ~= self.drawn then self:redraw() end
  self.drawn, self.rays = drawn, rays > 0 and rays or nil
end

function Editor:overlay(ui)
  if self.walker then
    self.bench.cursor = nil
  else
    panel(self, ui)
    draw_world(self, ui)
  end
  if self.dialog then self.dialog(ui) end
  keep_picture_fresh(self)
  local title, status = describe(self)
  if status ~= self.status then self.loop.screen_is_stale = true end
  self.title, self.status = title, status
end

function Editor:quitting()
  if self.walker then self:toggle_walking() end
  filing.quit(self)
  return true
end

function Editor:failed(message)
  self:notify(message)
end

function Editor:close()
  self.bench.document:close()
end

--- As the XDG specification has it.
local function users_folder(variable, usual, name)
  local base = os.getenv(variable) or ""
  return (base:find("^/") and base or (os.getenv("HOME") or ".") .. "/" .. usual) .. "/luar/" .. name
end

---@return luar.editor.Document
local function first_document(journal_folder, path)
  if not path then return Document.new(journal_folder) end
  path = levels.find(core.resolve(path, "luar.editor"))
  local is_new = not core.real_path(path) and core.real_path(files.folder_of(path))
  if is_new then return Document.new(journal_folder, path) end
  local document, problem = Document.open(journal_folder, path)
  if not document then check.raise("%s", problem) end
  return document --[[@as luar.editor.Document]]
end

local SCHEMA = { path = check.string, tools = check.table, journals = check.string }

--- `path` need not exist yet. `tools` lists folders of tools, and `journals` is the one for unsaved work.
---@param options? { path: string?, tools: string[]?, journals: string? }
---@return luar.Editor
return function(options)
  options = check.fields("luar.editor", options, SCHEMA)
  local fields = { help = commands.HELP, lazy = true, paused = true }
  local self = luar.app(fields) --[[@as luar.Editor]]
  for name, method in pairs(Editor) do self[name] = method end
  local usual_tools = users_folder("XDG_CONFIG_HOME", ".config", "tools")
  local tools = toolbox{ usual_tools, table.unpack(options.tools or {}) }
  self.journal_folder = options.journals or users_folder("XDG_STATE_HOME", ".local/state", "unsaved")
  self.bench = Workbench.new(tools, first_document(self.journal_folder, options.path))
  self.grid = { lines = {} }
  return self
end
