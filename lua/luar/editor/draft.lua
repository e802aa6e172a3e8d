--- The changes that a tool asks for. The editor shows them as a ghost, or makes them one step of the history.
local boxes = require "luar.editor.boxes"
local check = require "luar.check"
local grammar = require "luar.level.grammar"
local levels = require "luar.level"
local line = require "luar.level.line"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

local GROUND_HALF = { 1000, 0.5, 1000 } -- of the slab that stands in for an endless floor with a hole in it

local DIRECTIVES = {}
for _, directive in ipairs(grammar) do DIRECTIVES[directive.key] = directive end

--- Something in a level: `key` is the level's field, such as "blocks", "lights" or "water".
---@class luar.editor.Item
---@field key string
---@field entry any

---@class luar.editor.Draft
---@field level luar.Level to read, and not to change
---@field raycast fun(origin: luar.Vector, direction: luar.Vector): luar.Hit?, any the first block that way
---@field ground_below fun(point: luar.Vec3): number? the height of the first block under it
---@field settings table<string, any> from the panel
---@field facing number the camera's yaw, in radians
---@field is_ghost boolean
---@field changes { key: string, old: any, new: any }[]
---@field selection? luar.editor.Item|false what is to be selected afterwards
---@field anchor? luar.Vec3 where the next build is to start
local Draft = {}
Draft.__index = Draft

---@param fields table
---@return luar.editor.Draft
function Draft.new(fields)
  fields.changes = {}
  return setmetatable(fields, Draft)
end

--- Vectors become lists, and numbers lose the rounding noise of picking and trigonometry.
local function plain(value)
  if math.type(value) == "float" then return (value * 1e6 + 0.5) // 1 / 1e6 end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value.x and { value.x, value.y, value.z } or value) do copy[key] = plain(item) end
  return copy
end

local function merged(entry, fields)
  if type(entry) ~= "table" or type(fields) ~= "table" or fields.x then return plain(fields) end
  local copy = tables.merged(entry)
  for key, value in pairs(fields) do copy[key] = plain(value) or nil end
  return copy
end

--- Adds to one of the level's lists, or sets what it has only one of.
---@param key string
---@param entry any
function Draft:add(key, entry)
  if not DIRECTIVES[key] then check.raise("draft:add: a level has no %q", tostring(key)) end
  local old = not DIRECTIVES[key].many and self.level[key] or nil
  table.insert(self.changes, { key = key, old = old, new = plain(entry) })
end

--- Changes some fields of a thing. Those given as false are taken away.
---@param thing luar.editor.Item
---@param fields any
function Draft:alter(thing, fields)
  table.insert(self.changes, { key = thing.key, old = thing.entry, new = merged(thing.entry, fields) })
end

---@param thing luar.editor.Item
function Draft:remove(thing)
  table.insert(self.changes, { key = thing.key, old = thing.entry })
end

--- A block in the panel's material and colour, unless its fields say otherwise.
---@param fields table
function Draft:block(fields)
  local block = levels.block{ color = self.settings.color, flags = levels.FLAGS[self.settings.material] }
  self:add("blocks", merged(block, fields))
end

local function span(a, b, origin, yaw)
  local half = (vec3(b) - a) / 2
  return {
    position = plain(vec3(origin) + boxes.turned(half + a, yaw or 0)), yaw = yaw or 0,
    half = { math.abs(half.x), math.abs(half.y), math.abs(half.z) },
  }
end

--- A box between two opposite corners. With an origin and a yaw, they are measured from there, z ahead.
---@param a luar.Vector
---@param b luar.Vector
---@param origin? luar.Vector
---@param yaw? number
function Draft:box(a, b, origin, yaw)
  self:block(span(a, b, origin, yaw))
end

local function as_box(block, near)
  if block.shape == "box" then return block end
  if block.shape ~= "plane" or vec3(block.axis):unit().y < 1 then return nil end
  local position = { near[1], block.position[2] - GROUND_HALF[2], near[3] }
  return merged(block, { shape = "box", position = position, half = GROUND_HALF, yaw = 0 })
end

--- Cuts such a box out of the level's floors, and out of its boxes that are square to it. Call it once.
---@param a luar.Vector
---@param b luar.Vector
---@param origin? luar.Vector
---@param yaw? number
function Draft:carve(a, b, origin, yaw)
  if self.is_ghost then return end
  local hole = span(a, b, origin, yaw)
  for _, block in ipairs(self.level.blocks) do
    local box, thing = as_box(block, hole.position), { key = "blocks", entry = block }
    local pieces = box and boxes.subtract(box, hole)
    if pieces and not pieces[1] then self:remove(thing) end
    for i, piece in ipairs(pieces or {}) do
      local rest = merged(box, piece)
      if i > 1 then rest.line = nil end
      table.insert(self.changes, { key = "blocks", old = i == 1 and block or nil, new = rest })
    end
  end
end

local function validation_error(level, change)
  local _, fault = line.write(DIRECTIVES[change.key], change.new)
  if fault or change.key ~= "blocks" then return fault end
  local alone = { meshes = level.meshes, blocks = { change.new } } ---@type table
  return select(2, line.missing_mesh(alone))
end

--- The index of each entry that is to be removed or changed.
local function places(level, changes)
  local found, searched = {}, {}
  for _, change in ipairs(changes) do
    if change.old and DIRECTIVES[change.key].many then
      found[change.old], searched[change.key] = false, true
    end
  end
  for key in pairs(searched) do
    for index, entry in ipairs(level[key]) do
      if found[entry] == false then found[entry] = index end
    end
  end
  return found
end

--- Raises an error if the level could not be saved after them.
---@return luar.editor.Edit[]
function Draft:edits()
  local edits, swaps, lengths, place = {}, {}, {}, places(self.level, self.changes)
  for _, change in ipairs(self.changes) do
    local key, fault = change.key, change.new and validation_error(self.level, change)
    if fault then check.raise("%s", fault) end
    local edit = { key = key, value = change.new }
    if not DIRECTIVES[key].many then
      if not change.new and DIRECTIVES[key].default then check.raise("a level must have its %s", key) end
    elseif change.old then
      edit.index = place[change.old] or check.raise("one of the %s is changed twice, or is not there", key)
      edit.removes, place[change.old] = true, nil
    else
      lengths[key] = (lengths[key] or #self.level[key]) + 1
      edit.index = lengths[key]
    end
    table.insert(edit.removes and swaps or edits, edit)
  end
  -- From the end of each list, so that no removal moves what is still to come.
  table.sort(swaps, function(a, b) return a.index > b.index end)
  return table.move(swaps, 1, #swaps, #edits + 1, edits)
end

return Draft
