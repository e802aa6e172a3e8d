--- The editor's model, independent of any screen: a document on a stage, a tool, an anchor and a selection.
local Draft = require "luar.editor.draft"
local index_of = require("luar.tables").index_of
local picking = require "luar.editor.picking"
local settings = require "luar.editor.settings"
local stage = require "luar.level.stage"
local vec3 = require "luar.vec3"

local UP, DOWN, EIGHTH = vec3(0, 1, 0), vec3(0, -1, 0), math.pi / 4

---@class luar.editor.Model
---@field toolbox luar.editor.Toolbox
---@field tool luar.editor.Tool
---@field settings table<string, any>
---@field document luar.editor.Document
---@field stage luar.level.Stage
---@field facing number the camera's yaw, in radians
---@field cursor? luar.editor.Cursor
---@field anchor? luar.editor.Cursor
---@field selected luar.editor.Item[]
---@field selection? luar.editor.Item the last of those
---@field revision integer goes up whenever the level changes
local Model = {}
Model.__index = Model

---@param toolbox luar.editor.Toolbox
---@param document luar.editor.Document
---@return luar.editor.Model
function Model.new(toolbox, document)
  local self = setmetatable({ toolbox = toolbox, settings = {}, facing = 0, revision = 0 }, Model)
  self.tool = toolbox.tools[1]
  for key, setting in pairs(toolbox.settings) do self.settings[key] = setting.default end
  self:choose_material(settings.MATERIALS[1])
  self:load(document)
  return self
end

--- Switches to another document and drops the changes to the one before, unless the new one cannot be shown.
---@param document luar.editor.Document
function Model:load(document)
  self.stage = stage.new(document.level)
  if self.document then self.document:discard() end
  self.document, self.revision = document, self.revision + 1
  self.cursor, self.anchor = nil, nil
  self:select{}
end

---@param name string
---@return luar.editor.Tool?
function Model:find_tool(name)
  for _, tool in ipairs(self.toolbox.tools) do
    if tool.name == name then return tool end
  end
end

---@param tool luar.editor.Tool
function Model:choose_tool(tool)
  self.tool, self.anchor = tool, nil
  self:select{}
end

---@param material string
function Model:choose_material(material)
  self.settings.material, self.settings.color = material, settings.COLORS[material]
end

--- Puts the cursor where a ray points.
---@param origin luar.Vec3
---@param direction luar.Vec3 unit
function Model:aim(origin, direction)
  self.cursor = picking.cursor(self.stage, origin, direction, {
    height = self.anchor and self.anchor.position.y or 0,
    spacing = self.settings.snap and self.settings.spacing or nil,
  })
end

local function new_draft(self, is_ghost)
  local function raycast(origin, direction)
    return picking.block(self.stage, vec3(origin), vec3(direction):unit())
  end
  local function ground_below(point)
    local hit = raycast(point, DOWN)
    return hit and hit.position.y
  end
  return Draft.new{
    level = self.document.level, settings = self.settings, is_ghost = is_ghost,
    raycast = raycast, ground_below = ground_below,
    facing = self.settings.snap and (self.facing / EIGHTH + 0.5) // 1 * EIGHTH or self.facing,
  }
end

---@param things luar.editor.Item[]
function Model:select(things)
  self.selected, self.selection = things, things[#things]
end

--- Adds a thing to the selection, or takes it out.
---@param thing luar.editor.Item
function Model:toggle_selected(thing)
  local others = {}
  for _, other in ipairs(self.selected) do
    if other.entry ~= thing.entry then others[#others + 1] = other end
  end
  if #others == #self.selected then others[#others + 1] = thing end
  self:select(others)
end

--- Gives a function that finds a thing after a change, or the entry that has taken its place.
local function tracker(level, thing)
  local key, entry = thing.key, thing.entry
  local index = level[key] ~= entry and index_of(level[key], entry)
  local count = index and #level[key]
  return function()
    if index and index_of(level[key], entry) then return thing end
    local successor = not index and level[key] or index and #level[key] == count and level[key][index]
    return successor and { key = key, entry = successor } or nil
  end
end

--- Runs a change to the document, which the selection follows.
local function following(self, change)
  local trackers, selected = {}, {}
  for i, thing in ipairs(self.selected) do trackers[i] = tracker(self.document.level, thing) end
  local result = change(self.document)
  for _, find in ipairs(trackers) do selected[#selected + 1] = find() end
  self:select(selected)
  self.cursor, self.revision = nil, self.revision + 1
  self.stage:sync(self.document:take_swapped())
  return result
end

--- Makes one step of what a function adds to a draft.
---@param name string
---@param build fun(draft: luar.editor.Draft)
---@param joins? boolean it is undone together with the step before
---@return luar.editor.Draft
function Model:change(name, build, joins)
  local draft = new_draft(self, false)
  build(draft)
  local edits = draft:edits()
  if edits[1] then following(self, function(document) document:change(name, edits, joins) end) end
  if draft.selection ~= nil then self:select{ draft.selection or nil } end
  return draft
end

---@return string? name
function Model:undo()
  self.anchor = nil
  return following(self, self.document.undo)
end

---@return string? name
function Model:redo()
  self.anchor = nil
  return following(self, self.document.redo)
end

local function needs_anchor(self)
  local clicks = self.tool.clicks
  return not self.anchor and (type(clicks) == "function" and clicks(self.settings) or clicks) == 2
end

--- Builds at the cursor with a tool, whichever tool is selected.
---@param tool luar.editor.Tool
---@param from? luar.editor.Cursor
---@return luar.editor.Draft?
function Model:use(tool, from)
  local to = self.cursor
  return to and self:change(tool.name, function(draft) tool.build(draft, from or to, to) end)
end

--- Drops the anchor, or builds.
function Model:click()
  if not self.cursor then
    self:select{}
  elseif needs_anchor(self) then
    self.anchor = self.cursor
  else
    local draft = self:use(self.tool, self.anchor) --[[@as luar.editor.Draft]]
    self.anchor = draft.anchor and { position = vec3(draft.anchor), normal = UP }
  end
end

--- What a click would do now.
---@return luar.editor.Draft?
function Model:ghost()
  local to = self.cursor
  if not to or needs_anchor(self) then return nil end
  local draft = new_draft(self, true)
  self.tool.build(draft, self.anchor or to, to)
  return draft
end

return Model
