--- Puts the pieces of a model file together.
local check = require "luar.check"
local core = require "luar.core"
local vec3 = require "luar.vec3"

local assembly = {}

--- Returns nil for a transform of no size, which is how files hide a piece.
---@param path string for messages
---@param shape luar.Shape
---@param m number[] three rows of four
---@return luar.Shape?
function assembly.place(path, shape, m)
  for i = 1, 12 do
    if m[i] ~= m[i] or math.abs(m[i]) >= 1e15 then
      check.raise("%s: a node's transform is not finite", path)
    end
  end
  local x, y, z = vec3(m[1], m[5], m[9]), vec3(m[2], m[6], m[10]), vec3(m[3], m[7], m[11])
  if math.abs(x:dot(y:cross(z))) <= 1e-12 * x:length() * y:length() * z:length() then return nil end
  return shape:transform(core.transform.frame{ x = x, y = y, z = z, origin = { m[4], m[8], m[12] } })
end

--- Returns nil if there are none.
---@param pieces luar.Shape[]
---@return luar.Shape?
function assembly.join(pieces)
  return pieces[2] and core.group(pieces) or pieces[1]
end

--- The same for all that a file has.
---@param path string
---@param pieces luar.Shape[]
---@return luar.Shape
function assembly.whole(path, pieces)
  if not pieces[1] then check.raise("%s: the file has nothing to draw", path) end
  return assembly.join(pieces) --[[@as luar.Shape]]
end

--- Sorts a list into lists, by one field of its items.
---@param items table[]
---@param field string
---@return table<any, table[]>
function assembly.by_field(items, field)
  local lists = {}
  for _, item in ipairs(items) do
    lists[item[field]] = lists[item[field]] or {}
    table.insert(lists[item[field]], item)
  end
  return lists
end

return assembly
