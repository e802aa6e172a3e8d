--- Finds lamps that hang just under a ceiling. Their makers meant them to shine into the room, and what their
--- backs pour into the gap would come out as fireflies.
local core = require "luar.core"
local new_scene = require("luar.scene").new

local MOST_TRIANGLES = 100000 -- the test needs a BVH, and a larger model is seldom lit this way
local GAP, ROOM = 0.05, 0.5 -- in widths of the lamp: the most behind it, and the least in front

local function is_covered(around, point, normal, area)
  local width = math.sqrt(area)
  local function clearance(direction)
    local hit = around:raycast(point + direction * (1e-4 * width), direction)
    return hit and hit.distance / width or math.huge
  end
  return clearance(-normal) < GAP and clearance(normal) > ROOM
end

--- Whether a model has parts that glow, and each is flat, with its back to a surface.
---@param model luar.Shape straight from a reader
---@param parts (luar.Surface|false)[]
---@return boolean
local function has_covered_lamps(model, parts)
  if #parts < 2 or model:triangle_count() > MOST_TRIANGLES then return false end
  local around
  for i, part in ipairs(parts) do
    if part and part.emission and part.emission:length() > 0 then
      local point, normal, area = core.flat_part(model, i)
      if not point then return false end
      if not around then
        around = new_scene()
        around:add(model)
      end
      if not is_covered(around, point, normal, area) then return false end
    end
  end
  return around ~= nil
end

return has_covered_lamps
