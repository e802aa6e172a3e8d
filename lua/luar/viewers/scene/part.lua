--- A shape within a scene's node: a primitive, a boolean or a group, with the moves and materials around it.
local core = require "luar.core"
local origins = require "luar.viewers.scene.origins"

local MAX_DEPTH = 32
local CHAINS = { union = true, intersection = true, difference = true, clipped = true }

--- What a script calls to change or combine shapes, as against making one.
local OPERATIONS = {}
for name in ("bor band sub bnot clip group translate rotate scale transform with visibility"):gmatch("%S+") do
  OPERATIONS[name] = true
end

---@class luar.Part
---@field parent? luar.Part
---@field index integer among its parent's members, or its slot in the scene
---@field depth integer
---@field kind string
---@field given_name? string
---@field is_cutter? boolean its parent subtracts it, or is cut to it
---@field origin? luar.Origin where its primitive, boolean or group was made
---@field first? luar.Part what its slot was first given, where the scene has kept only a copy
---@field package layers luar.Shape[] from the outermost wrapper inwards
---@field package operands luar.Shape[]
---@field package to_scene luar.Transform of the innermost layer
---@field package painted? luar.Material replaces every other
---@field package filling? luar.Material for what has none
local Part = {}
Part.__index = Part

--- A face of a boolean that has no material takes the first operand's.
local function first_material(shape)
  while shape do
    local description = core.describe_shape(shape)
    if description.material then return description.material end
    shape = description.inner or (description.members or {})[1]
  end
end

--- Wrappers and groups of one belong to the shape within them.
local function new_part(shape, parent, index)
  local outer = parent or { to_scene = core.transform.identity(), depth = 0 }
  local self = setmetatable({ parent = parent, index = index, depth = outer.depth + 1, layers = {} }, Part)
  self.to_scene, self.painted, self.filling = outer.to_scene, outer.painted, outer.filling
  repeat
    local layer = core.describe_shape(shape)
    table.insert(self.layers, shape)
    if not self.given_name then self.origin = origins.of(shape) or self.origin end
    self.kind, self.operands, self.given_name = layer.kind, layer.members or {}, self.given_name or layer.name
    if layer.transform then self.to_scene = self.to_scene * layer.transform end
    if layer.kind == "painted" then self.painted = self.painted or layer.material end
    self.filling = layer.material or CHAINS[layer.kind] and first_material(shape) or self.filling
    shape = layer.inner or layer.kind == "group" and #self.operands == 1 and self.operands[1]
  until not shape
  return self
end

--- The whole of a node, if it is still a shape.
---@param scene luar.Scene
---@param slot integer
---@return luar.Part?
function Part.of_slot(scene, slot)
  local shape = slot <= scene.world:count() and scene.world:get(slot)
  if not shape then return nil end
  local self, original = new_part(shape, nil, slot), origins.original(scene, slot)
  if original and not self.origin then
    local first = new_part(original, nil, slot)
    self.origin, self.first = first.origin, first
  end
  return self
end

local function line_of(shape)
  return (origins.of(shape) or {}).line
end

--- A run of one operator on one line, as in a | b | c, is one boolean.
---@return luar.Part[]
function Part:members()
  local members, pending, line = {}, {}, line_of(self.layers[#self.layers])
  local function push(operands, is_cutter)
    for i = #operands, 1, -1 do
      local cuts = self.kind == "complement" or i > 1 and CHAINS[self.kind] and self.kind ~= "union"
      pending[#pending + 1] = { operands[i], is_cutter or cuts }
    end
  end
  if self.depth < MAX_DEPTH then push(self.operands) end
  while pending[1] do
    local shape, is_cutter = table.unpack(table.remove(pending))
    local description = CHAINS[self.kind] and not is_cutter and core.describe_shape(shape)
    if description and description.kind == self.kind and line_of(shape) == line then
      push(description.members)
    else
      members[#members + 1] = new_part(shape, self, #members + 1)
      members[#members].is_cutter = is_cutter
    end
  end
  return members
end

--- That of its node.
---@return integer
function Part:slot()
  return self.parent and self.parent:slot() or self.index
end

--- It alone, where it stands in the scene.
---@return luar.Shape
function Part:shape()
  local shape = self.layers[#self.layers]
  shape = self.painted and shape:with(self.painted) or core.group{ shape, material = self.filling }
  return shape:transform(self.to_scene)
end

local function look_alike(a, b)
  local kind, color = core.describe_material(a)
  local other_kind, other_color = core.describe_material(b)
  return kind == other_kind and color == other_color
end

--- A scene's copy of a plain material has no origin. The first one stands in, unless the node was restyled.
---@return luar.Material?
function Part:material()
  local own, first = self.painted or self.filling, self.first and self.first:material()
  return own and first and not origins.of(own) and look_alike(own, first) and first or own
end

--- Whether the library put it together for one call of the script's, as it does a blend.
---@return boolean
function Part:is_ready_made()
  return self.origin ~= nil and not OPERATIONS[self.origin.called]
end

--- Such as "cylinder" or "union".
---@return string
function Part:noun()
  local called = self:is_ready_made() and not self.given_name and self.origin.called or ""
  return called ~= "" and called or (self.kind:gsub("_", " "))
end

local function has_line(part, origin)
  for _, layer in ipairs(part and part.layers or {}) do
    local other = origins.of(layer)
    if other and other.line == origin.line and other.path == origin.path then return true end
  end
  return false
end

--- Its group's name, or else that of the variable which it was put in, or else its noun.
---@return string
function Part:name()
  if self.given_name then return self.given_name end
  for _, layer in ipairs((self.first or self).layers) do
    local origin = origins.of(layer)
    local name = origin and not has_line(self.parent, origin) and origins.name(origin)
    if name then return name end
  end
  return self:noun()
end

--- Its origin, or that of the nearest part around it that has one.
---@return luar.Origin?
function Part:nearest_origin()
  return self.origin or self.parent and self.parent:nearest_origin()
end

--- The part at the same place in a scene that has changed or been loaded again.
---@param scene luar.Scene
---@return luar.Part?
function Part:find_again(scene)
  if not self.parent then return Part.of_slot(scene, self.index) end
  local parent = self.parent:find_again(scene)
  local found = parent and parent:members()[self.index]
  return found and found.kind == self.kind and found or nil
end

return Part
