--- The app behind `luar edit`.
local Document = require "luar.editor.document"
local FlyCamera = require "luar.editor.fly_camera"
local Model = require "luar.editor.model"
local Walker = require "luar.viewers.walker"
local check = require "luar.check"
local commands = require "luar.editor.commands"
local core = require "luar.core"
local dialogs = require "luar.editor.dialogs"
local file_commands = require "luar.editor.file_commands"
local files = require "luar.files"
local guides = require "luar.editor.guides"
local levels = require "luar.level"
local luar = require "luar"
local moving = require "luar.editor.moving"
local panel = require "luar.editor.panel"
local picking = require "luar.editor.picking"
local toolbox = require "luar.editor.toolbox"

local METRES_A_NOTCH = 1

---@class luar.Editor: luar.App
---@field model luar.editor.Model
---@field fly_camera luar.editor.FlyCamera
---@field walker? luar.level.Walker while the level is being walked
---@field drag? luar.editor.Drag while the button is held on what is selected
---@field journal_folder string
---@field dialog? fun(ui: luar.Ui)
---@field grid { view: string?, lines: table[] }
---@field faint_blocks? { revision: integer, [integer]: luar.level.Block } mirrors and glass
---@field held_revision? integer that a drag in the panel has reached
---@field drawn? string what the picture was last drawn from
local Editor = {}

local function follow_camera(self)
  self.camera, self.model.facing = self.fly_camera:camera(), math.rad(self.fly_camera.yaw)
  self:redraw()
end

local function aim(self)
  self.model:aim(self:ray() --[[@as luar.Vec3, luar.Vec3]])
end

--- Calls a function, and shows any error in the status line. Returns whether there was none.
---@param action function
---@return boolean
function Editor:attempt(action, ...)
  local done, problem = pcall(action, ...)
  if not done and core.caught_signal() then error(problem, 0) end
  if not done then self:notify(tostring(problem)) end
  return done
end

--- A message is about the last thing done, so doing another ends it.
function Editor:dismiss()
  self.loop.chrome:dismiss()
end

local function frame_level(self)
  local level = self.model.document.level
  self.scene, self.fly_camera = self.model.stage.scene, FlyCamera.new(level)
  follow_camera(self)
  if level.notes[1] then self:notify(level.notes[1]) end
end

--- Edits another document in place of this one.
---@param document luar.editor.Document
function Editor:open_document(document)
  self.model:load(document)
  frame_level(self)
end

function Editor:toggle_walking()
  self.model.stage.body, self.drag = nil, nil
  self.walker = not self.walker and Walker.new(self.model.stage) or nil
  self.help = self.walker and Walker.HELP or commands.HELP
  follow_camera(self)
end

function Editor:load()
  frame_level(self)
  file_commands.offer_recovery(self)
  local problems = self.model.toolbox.problems
  if not problems[1] then return end
  if self.dialog then return self:notify(problems[1]) end
  dialogs.ask(self, "Tools", table.concat(problems, "\n"), { { "OK" } })
end

function Editor:update(dt)
  if self.walker then
    self.walker:update(self, dt)
    self.camera = self.walker:camera()
    self:redraw()
  elseif self.fly_camera:update(self, dt) then
    follow_camera(self)
  end
end

function Editor:keypressed(event)
  local cancels = event.key == "escape"
  if self.walker then
    if (cancels or event.key == "t") and not event.repeated then self:toggle_walking() end
    return cancels
  end
  if cancels and (self.model.anchor or self.model.selection) then
    self.model.anchor, self.drag = nil, nil
    self.model:select{}
    return true
  end
  self.fly_camera:keypressed(event)
  aim(self)
  return commands.press(self, event)
end

local function is_selected(model, thing)
  for _, other in ipairs(model.selected) do
    if other.entry == thing.entry then return true end
  end
  return false
end

--- Only what was selected before the press can be dragged, so that a shaky click moves nothing.
function Editor:mousepressed(event)
  if self.walker or event.button ~= "left" then return end
  self:dismiss()
  aim(self)
  local model, cursor = self.model, self.model.cursor
  local thing = model.tool.name == "select" and cursor and cursor.thing
  if thing and event.shift then
    model:toggle_selected(thing)
  elseif thing and is_selected(model, thing) then
    local grip = picking.grip(model.stage, self:ray() --[[@as luar.Vec3, luar.Vec3]])
    self.drag = moving.drag(model, grip, event.ctrl == true)
  else
    model:click()
  end
end

function Editor:mousereleased(event)
  if event.button == "left" then self.drag = nil end
  if self.walker or event.button ~= "right" or event.dragged then return end
  aim(self)
  commands.perform(self, "cancel_or_erase")
end

function Editor:mousemoved(event)
  if self.drag then return self.drag:follow(self:ray() --[[@as luar.Vec3, luar.Vec3]]) end
  if self.walker and self:is_button_down("left", "right") then self.walker:mousemoved(event) end
  if self.walker or not self:is_button_down("right", "middle") then return end
  self.fly_camera:drag(event)
  follow_camera(self)
end

function Editor:wheelmoved(event)
  if self.walker then return end
  self.fly_camera:move(event.dy * METRES_A_NOTCH, 0, 0)
  follow_camera(self)
end

local function describe(self)
  local model = self.model
  local name = model.document:name() .. (model.document:is_modified() and "*" or "")
  local at = model.cursor and ("%g, %g, %g"):format((model.cursor.position + 0.0):unpack())
  local doing = self.walker and "T or Esc goes back to editing"
    or model.anchor and "Click again to build, or Esc cancels" or model.tool.hint or model.tool.name
  return name, model.document.warning or table.concat({ name, doing, at }, " · ")
end

local function draw_world(self, ui)
  local model, ghost = self.model, nil
  model.cursor = nil
  if not self.dialog and self:pointer() * ui.width >= ui.free.left then aim(self) end
  self:attempt(function() ghost = model:ghost() end)
  self:attempt(guides, self, ui, ghost)
end

--- Water is paused by default, so that the picture stays still and can refine.
local function redraw_if_changed(self)
  local rays, selected = self.model.settings.rays, self.model.selection and self.model.selection.key
  self.paused = not (self.walker or self.model.settings.flow or selected == "water" or selected == "spouts")
  local drawn = self.model.revision .. " " .. rays
  if drawn ~= self.drawn then self:redraw() end
  self.drawn, self.rays = drawn, rays > 0 and rays or nil
end

function Editor:overlay(ui)
  if self.walker then
    self.model.cursor = nil
  else
    panel(self, ui)
    draw_world(self, ui)
  end
  if self.dialog then self.dialog(ui) end
  redraw_if_changed(self)
  local title, status = describe(self)
  if status ~= self.status then self.loop.screen_is_stale = true end
  self.title, self.status = title, status
end

function Editor:quitting()
  if self.walker then self:toggle_walking() end
  file_commands.quit(self)
  return true
end

function Editor:failed(message)
  self:notify(message)
end

function Editor:close()
  self.model.document:close()
end

--- As the XDG specification has it.
local function xdg_folder(variable, usual, name)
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
  local usual_tools = xdg_folder("XDG_CONFIG_HOME", ".config", "tools")
  local tools = toolbox{ usual_tools, table.unpack(options.tools or {}) }
  self.journal_folder = options.journals or xdg_folder("XDG_STATE_HOME", ".local/state", "unsaved")
  self.model = Model.new(tools, first_document(self.journal_folder, options.path))
  self.grid = { lines = {} }
  return self
end
