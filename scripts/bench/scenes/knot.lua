--- A knobbly trefoil knot, about 7 wide and lying round the y axis.
local luar = require "luar"

local vec3, sin, cos = luar.vec3, math.sin, math.cos

local function spine(a)
  return vec3(sin(a) + 2 * sin(2 * a), -sin(3 * a), cos(a) - 2 * cos(2 * a))
end

--- It has 2 × rings × sides triangles.
---@param rings integer
---@param sides integer
---@return { positions: number[], indices: integer[] } fields for luar.mesh
return function(rings, sides)
  local positions, indices = {}, {}
  local function append(list, a, b, c)
    local count = #list
    list[count + 1], list[count + 2], list[count + 3] = a, b, c
  end
  local function corner(ring, side) return ring % rings * sides + side % sides + 1 end
  for ring = 0, rings - 1 do
    local a = 2 * math.pi * ring / rings
    local center, along = spine(a), (spine(a + 1e-4) - spine(a)):unit()
    local across = along:cross{ 0, 1, 0 }:unit()
    local up = across:cross(along)
    for side = 0, sides - 1 do
      local b = 2 * math.pi * side / sides
      local p = center + (across * cos(b) + up * sin(b)) * (0.55 + 0.06 * sin(60 * a) * sin(7 * b))
      append(positions, p.x, p.y, p.z)
      append(indices, corner(ring, side), corner(ring + 1, side), corner(ring + 1, side + 1))
      append(indices, corner(ring, side), corner(ring + 1, side + 1), corner(ring, side + 1))
    end
  end
  return { positions = positions, indices = indices }
end
