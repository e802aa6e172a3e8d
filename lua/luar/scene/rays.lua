--- The options of a scene's ray casts.
local Node = require "luar.scene.node"
local check = require "luar.check"

---@class luar.RayOptions
---@field max? number the greatest distance
---@field ignore? luar.Node|luar.Node[] what the rays pass through

local NODE = check.instance(Node, "a node")
local NODES = check.list_of(NODE, "nodes")

local SCHEMA = {
  max = check.that(function(max) return type(max) == "number" and max > 0 end, "more than 0"),
  ignore = function(value) return NODE(value) and { value } or NODES(value), "a node or a list of them" end,
}

--- Gives the greatest distance and the slots to ignore, as a world takes them.
---@param what string
---@param scene luar.Scene
---@param options luar.RayOptions
---@return number?, integer[]
return function(what, scene, options)
  local fields, slots = check.fields(what, options, SCHEMA), {}
  for _, node in ipairs(fields.ignore or {}) do
    if node:exists() then
      local slot = node:number()
      if scene:node(slot) ~= node then check.raise("%s: a node to ignore is another scene's", what) end
      slots[#slots + 1] = slot
    end
  end
  return fields.max, slots
end
