--- The editor's model without an app, driven by rays.
local Document = require "luar.editor.document"
local Model = require "luar.editor.model"
local levels = require "luar.level"
local shell = require "spec.support.shell"
local toolbox = require "luar.editor.toolbox"
local vec3 = require "luar.vec3"

local FLOOR = "iota 1\nobj box 0 -0.5 0 20 0.5 20 0 1 0 808080 0 -1 0\n"

local EditorModel = setmetatable({}, { __index = Model })
EditorModel.__index = EditorModel

--- By default the level is a floor 40 wide, with its top at height 0.
function EditorModel.open(text)
  local folder = shell.folder()
  local document = assert(Document.open(folder.base .. "/journals", folder:write("a.lvl", text or FLOOR)))
  local self = setmetatable(Model.new(toolbox{}, document), EditorModel)
  self.folder, self.level = folder, document.level
  return self
end

function EditorModel:__close()
  self.document:close()
  self.folder:close()
end

--- Takes up a tool, and changes some settings.
function EditorModel:take(name, settings)
  self:choose_tool(self:find_tool(name))
  for key, value in pairs(settings or {}) do self.settings[key] = value end
  return self
end

--- Points straight down.
function EditorModel:over(x, z)
  self:aim(vec3(x, 50, z), vec3(0, -1, 0))
  return self
end

function EditorModel:at(x, z)
  self:over(x, z):click()
  return self
end

function EditorModel:along(origin, direction)
  self:aim(vec3(origin), vec3(direction))
  self:click()
  return self
end

--- How far a ray goes in the traced scene, to a thousandth.
function EditorModel:reach(origin, direction)
  local hit = self.stage.scene:raycast(origin, direction)
  return hit and math.floor(hit.distance * 1000 + 0.5) / 1000
end

function EditorModel:height(x, z)
  local reach = self:reach({ x, 50, z }, { 0, -1, 0 })
  return reach and math.floor((50 - reach) * 1000 + 0.5) / 1000
end

function EditorModel:text()
  return levels.format(self.level)
end

return EditorModel
