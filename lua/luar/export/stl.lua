--- Binary STL.
local normal = require("luar.export.triangles").normal

local HEADER = "Binary STL from luar" -- never "solid", with which text STL begins

local stl = {}

---@param mesh luar.SolidMesh
---@return string[]
function stl.encode(mesh)
  local p, corners = mesh.positions, mesh.corners
  local pieces = { string.pack("<c80I4", HEADER, #corners // 3) }
  for t = 0, #corners // 3 - 1 do
    local a, b, c = 3 * corners[3 * t + 1], 3 * corners[3 * t + 2], 3 * corners[3 * t + 3]
    local x, y, z = normal(mesh, t)
    pieces[t + 2] = string.pack("<fff fff fff fff xx", x, y, z, p[a + 1], p[a + 2], p[a + 3],
      p[b + 1], p[b + 2], p[b + 3], p[c + 1], p[c + 2], p[c + 3])
  end
  return { table.concat(pieces) }
end

return stl
