--- Floods a rectangle: a basin to just under its rim, or level ground to shin depth. A level has one pool.
local vec3 = require "luar.vec3"

local FREEBOARD, SHIN = 0.15, 0.3
local REACH = 2 -- from what was clicked to the sides of a basin that it stands for
local STRIDE = 1 -- the ground is still as high this far behind a bank, as it is not behind a room's wall
local SIDES = { x0 = vec3(-1, 0, 0), x1 = vec3(1, 0, 0), z0 = vec3(0, 0, -1), z1 = vec3(0, 0, 1) }

--- How far away the bank is in a direction, and the height of its top.
local function find_bank(draft, origin, outwards)
  local hit, block = draft.raycast(origin, outwards)
  if not hit or block.shape ~= "box" then return nil end
  local top, behind = block.position[2] + block.half[2], hit.position + outwards * STRIDE
  local ground = draft.ground_below(vec3(behind.x, top + SHIN, behind.z))
  if ground and ground > top - FREEBOARD then return hit.distance, top end
end

--- Widens the pool to the banks around a point on its bed, and gives the height of the lowest.
local function spread(draft, pool, origin)
  local edges, rim = {}, math.huge
  for side, outwards in pairs(SIDES) do
    local axis = side:sub(1, 1)
    local distance, top = find_bank(draft, origin, outwards)
    local clicked = math.abs(pool[side] - origin[axis])
    if not distance or distance > clicked + REACH then return nil end
    edges[side], rim = origin[axis] + outwards[axis] * math.max(distance, clicked), math.min(rim, top)
  end
  for side, edge in pairs(edges) do pool[side] = edge end
  return rim
end

---@type luar.editor.Tool
return {
  hint = "Click two corners of the pool",
  clicks = 2,
  build = function(draft, from, to)
    local a, b, old = from.position, to.position, draft.level.water or { spacing = 0.5, heat = 0 }
    if math.abs(a.x - b.x) < 0.1 or math.abs(a.z - b.z) < 0.1 then return end
    local pool = {
      x0 = math.min(a.x, b.x), z0 = math.min(a.z, b.z), x1 = math.max(a.x, b.x), z1 = math.max(a.z, b.z),
      spacing = old.spacing, heat = old.heat,
    }
    local x, rim, z = (a.x + b.x) / 2, math.max(a.y, b.y), (a.z + b.z) / 2
    local bed = draft.ground_below(vec3(x, rim + SHIN, z))
    if bed then rim = math.max(rim, spread(draft, pool, vec3(x, bed + SHIN, z)) or rim) end
    pool.level = rim + (bed and bed < rim - 2 * FREEBOARD and -FREEBOARD or SHIN)
    draft:add("water", pool)
  end,
}
