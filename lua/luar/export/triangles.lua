--- What the writers work out from a mesh's triangles.
local triangles = {}

--- A triangle's unit normal and twice its area.
---@param mesh luar.SolidMesh
---@param triangle integer
---@return number x, number y, number z, number area
function triangles.normal(mesh, triangle)
  local p, corners, first = mesh.positions, mesh.corners, 3 * triangle
  local a, b, c = 3 * corners[first + 1], 3 * corners[first + 2], 3 * corners[first + 3]
  local ux, uy, uz = p[b + 1] - p[a + 1], p[b + 2] - p[a + 2], p[b + 3] - p[a + 3]
  local vx, vy, vz = p[c + 1] - p[a + 1], p[c + 2] - p[a + 2], p[c + 3] - p[a + 3]
  local x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
  local length = math.sqrt(x * x + y * y + z * z)
  if length == 0 then return 0, 0, 0, 0 end
  return x / length, y / length, z / length, length
end

--- The least and greatest coordinates in a flat list of points.
---@param positions number[]
---@return number[] min, number[] max
function triangles.bounds(positions)
  local min, max = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  for i, value in ipairs(positions) do
    local axis = (i - 1) % 3 + 1
    if value < min[axis] then min[axis] = value end
    if value > max[axis] then max[axis] = value end
  end
  return min, max
end

local BLOCK = 240 -- numbers, which divide into rows of three

--- The bytes of a flat list, by a format of `string.pack` that takes three numbers.
---@param row string
---@param numbers number[]
---@return string
function triangles.pack(row, numbers)
  local blocks = {}
  for first = 1, #numbers, BLOCK do
    local count = math.min(BLOCK, #numbers - first + 1)
    blocks[#blocks + 1] = ("<" .. row:rep(count // 3)):pack(table.unpack(numbers, first, first + count - 1))
  end
  return table.concat(blocks)
end

return triangles
