--- Finds the parts that a point on a surface belongs to.
local Part = require "luar.viewers.scene.part"
local core = require "luar.core"

local TOLERANCE = 2e-4 -- of the distance from the eye

local function is_near_bounds(shape, point, margin)
  local min, max = shape:bounds()
  local below, above = point - min, max - point
  return math.min(below.x, below.y, below.z, above.x, above.y, above.z) >= -margin
end

--- The member whose surface passes through the hit, or else one that holds it, as on a section's face.
local function member_at(scene, part, hit)
  local margin, world, near = TOLERANCE * hit.distance, core.world(scene), {}
  for _, member in ipairs(part:members()) do
    local shape = member:shape()
    if member.kind == "complement" or is_near_bounds(shape, hit.position, margin) then
      near[world:add(shape)] = member
    end
  end
  local slot, distance = world:raycast(hit.position + hit.normal * margin, -hit.normal)
  if slot and distance < 2 * margin then return near[slot] end
  for _, member in ipairs(near) do
    if not member.is_cutter and member:shape():contains(hit.position) then return member end
  end
end

--- What the library made on its way to a shape means nothing to the script's author, unless it has a name.
local function is_internal(part)
  local outer = part.parent and part.parent:nearest_origin()
  return outer and not part.given_name and (not part.origin or part.origin.key == outer.key)
end

local picking = {}

---@param scene luar.Scene
---@param slot integer
---@param hit luar.Hit
---@return luar.Part[] parts from the whole node inwards
---@return luar.Material? material at the hit
function picking.parts_at(scene, slot, hit)
  local parts = { Part.of_slot(scene, slot) }
  repeat
    local member = member_at(scene, parts[#parts], hit)
    parts[#parts + 1] = member
  until not member
  local material = parts[#parts]:material()
  for i = #parts, 2, -1 do
    if is_internal(parts[i]) then table.remove(parts, i) end
  end
  return parts, material
end

--- A first click takes the innermost part with a name of its own, unless that is all there is to see.
---@param scene luar.Scene
---@param parts luar.Part[]
---@return luar.Part
function picking.first_choice(scene, parts)
  for i = #parts, scene.made_from and 2 or 1, -1 do
    if parts[i].given_name then return parts[i] end
  end
  return parts[#parts]
end

return picking
