--- Drags and duplicates what is selected.
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

local UP = vec3(0, 1, 0)
local FARTHEST = 200 -- metres; towards the horizon a drag would otherwise throw things out of sight
local FINEST_STEP, COPY_OFFSET = 0.01, vec3(1, 0, 1)

--- The fields that move a thing, or nil for one with no place.
local function shifted(thing, by)
  local entry = thing.entry
  if thing.key == "water" then
    return { x0 = entry.x0 + by.x, x1 = entry.x1 + by.x, z0 = entry.z0 + by.z, z1 = entry.z1 + by.z,
      level = entry.level + by.y }
  end
  return entry.position and entry.kind ~= "sun" and { position = by + entry.position } or nil
end

---@class luar.editor.Drag
---@field private model luar.editor.Model
---@field private start luar.Vec3 where it was taken hold of
---@field private is_upright boolean it goes up and down, and not along the level
---@field private moved luar.Vec3 so far
---@field private revision? integer of the model, after the last move
local Drag = {}
Drag.__index = Drag

--- Moves the selection to follow a ray. All of one drag is one step to undo.
---@param origin luar.Vec3
---@param direction luar.Vec3 unit
function Drag:follow(origin, direction)
  local model, start = self.model, self.start
  local normal = self.is_upright and (origin - start) * { 1, 0, 1 } or UP
  local distance = (start - origin):dot(normal) / direction:dot(normal)
  if not (distance > 0 and distance < FARTHEST) then return end
  local step = model.settings.snap and model.settings.spacing or FINEST_STEP
  local offset = (origin + direction * distance - start) * (self.is_upright and UP or 1 - UP)
  offset = (offset / step + 0.5):floor() * step
  if offset == self.moved then return end
  model:change("move", function(draft)
    for _, thing in ipairs(model.selected) do
      local fields = shifted(thing, offset - self.moved)
      if fields then draft:alter(thing, fields) end
    end
  end, self.revision == model.revision)
  self.moved, self.revision = offset, model.revision
end

local moving = {}

---@param model luar.editor.Model
---@param start luar.Vec3
---@param is_upright boolean
---@return luar.editor.Drag
function moving.drag(model, start, is_upright)
  return setmetatable({ model = model, start = start, is_upright = is_upright, moved = vec3() }, Drag)
end

--- Adds copies a metre away, and selects them. A level has only one pool.
---@param model luar.editor.Model
---@return integer count
function moving.duplicate(model)
  local draft = model:change("duplicate", function(draft)
    for _, thing in ipairs(model.selected) do
      local fields = thing.key ~= "water" and shifted(thing, COPY_OFFSET)
      local copy = fields and tables.merged(thing.entry, fields)
      if copy then
        copy.line = nil
        draft:add(thing.key, copy)
      end
    end
  end)
  local copies = {}
  for i, change in ipairs(draft.changes) do copies[i] = { key = change.key, entry = change.new } end
  if copies[1] then model:select(copies) end
  return #copies
end

return moving
