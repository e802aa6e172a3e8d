--- Floods a rectangle: a basin to just under its rim, or level ground to the shin. A level has one pool.
local vec3 = require "luar.vec3"

local FREEBOARD, SHIN = 0.15, 0.3

local function is_over_a_basin(draft, middle)
  local ground = draft.ground_below(middle + vec3(0, SHIN, 0))
  return ground and ground < middle.y - 2 * FREEBOARD
end

---@type luar.editor.Tool
return {
  hint = "Click two corners of the pool",
  clicks = 2,
  build = function(draft, from, to)
    local a, b, old = from.position, to.position, draft.level.water or { spacing = 0.5, heat = 0 }
    if math.abs(a.x - b.x) < 0.1 or math.abs(a.z - b.z) < 0.1 then return end
    local middle = vec3((a.x + b.x) / 2, math.max(a.y, b.y), (a.z + b.z) / 2)
    draft:add("water", {
      x0 = math.min(a.x, b.x), z0 = math.min(a.z, b.z), x1 = math.max(a.x, b.x), z1 = math.max(a.z, b.z),
      level = middle.y + (is_over_a_basin(draft, middle) and -FREEBOARD or SHIN),
      spacing = old.spacing, heat = old.heat,
    })
  end,
}
