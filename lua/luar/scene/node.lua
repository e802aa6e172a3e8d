--- A shape or a light in a scene. Nodes cost nothing once the script has dropped them.
local check = require "luar.check"
local core = require "luar.core"

local transform = core.transform

---@class luar.Node
---@field package [1] luar.Scene
---@field package [2] integer its slot in the scene, or 0 once removed
local Node = { __name = "luar.node" }
Node.__index = Node

function Node.__newindex(_, name)
  check.raise("a node has no field '%s': call its methods, or use it as a key in a table of your own", name)
end

local function scene_and_slot(self, method)
  if getmetatable(self) ~= Node then check.self(self, Node, "node:" .. method) end
  local scene, slot = self[1], self[2]
  if slot == 0 then check.raise("node:%s: the node has been removed from its scene", method) end
  return scene, slot
end

--- What the node held before it was moved, and how it has been moved since.
local function placement(self, method)
  local scene, slot = scene_and_slot(self, method)
  local placed = scene.placements[slot]
  if placed then return placed.item, placed.motion end
  return scene:item(slot), nil
end

local function put(self, item, motion)
  local scene, slot = self[1], self[2]
  scene:put(slot, motion and item:transform(motion) or item)
  local placed = motion and (scene.placements[slot] or { item = item, motion = motion })
  if placed then placed.item, placed.motion = item, motion end
  scene.placements[slot] = placed
  return self
end

local function move(self, method, by)
  local item, motion = placement(self, method)
  return put(self, item, motion and by * motion or by)
end

local read_transform = check.instance("luar.transform", "a luar.transform")

--- The shape or light as it now stands.
---@return luar.Shape|luar.Light
function Node:get()
  local scene, slot = scene_and_slot(self, "get")
  return scene:item(slot)
end

--- What the `object` pass shows for it. Removing other nodes may change it.
---@return integer
function Node:number()
  return (select(2, scene_and_slot(self, "number")))
end

--- Moves it from where it was when added, in place of all earlier moves.
---@param motion luar.Transform
---@return luar.Node
function Node:place(motion, ...)
  check.no_more("node:place", "one transform", ...)
  local item = placement(self, "place")
  return put(self, item, check.value("node:place", "the argument", read_transform, motion))
end

--- Moves it on from where it is, as do `translate`, `rotate` and `scale`.
---@param motion luar.Transform
---@return luar.Node
function Node:transform(motion, ...)
  check.no_more("node:transform", "one transform", ...)
  return move(self, "transform", check.value("node:transform", "the argument", read_transform, motion))
end

---@return luar.Node
function Node:translate(...)
  return move(self, "translate", transform.translate(...))
end

---@return luar.Node
function Node:rotate(...)
  return move(self, "rotate", transform.rotate(...))
end

---@return luar.Node
function Node:scale(...)
  return move(self, "scale", transform.scale(...))
end

--- Replaces every material in the shape.
---@param material luar.Material
---@return luar.Node
function Node:restyle(material, ...)
  check.no_more("node:restyle", "one material", ...)
  local item, motion = placement(self, "restyle")
  check.value("node:restyle", "the argument", check.material, material)
  if not check.shape(item) then check.raise("node:restyle: a light has no material; use node:replace") end
  return put(self, item:with(material), motion)
end

--- Swaps in another shape or light, which keeps the node's moves.
---@param item luar.Shape|luar.Light
---@return luar.Node
function Node:replace(item, ...)
  check.no_more("node:replace", "one shape or light", ...)
  local _, motion = placement(self, "replace")
  return put(self, check.value("node:replace", "the argument", check.item, item), motion)
end

--- Gives its mesh, spheres or tubes new values. Other nodes that hold the same shape keep the old ones.
---@param values luar.UpdateFields
---@return luar.Node
function Node:update(values, ...)
  check.no_more("node:update", "one table", ...)
  local item, motion = placement(self, "update")
  return put(self, core.update_shape(values, item), motion)
end

--- Whether it is still in its scene.
---@return boolean
function Node:exists()
  check.self(self, Node, "node:exists")
  return self[2] ~= 0
end

function Node:remove()
  local scene, slot = scene_and_slot(self, "remove")
  scene:free_slot(slot)
  self[2] = 0
end

return Node
