--- Binary PLY.
local pack = require("luar.export.triangles").pack

local HEADER = [[
ply
format binary_little_endian 1.0
comment from luar
element vertex %d
property float x
property float y
property float z
element face %d
property list uchar int vertex_indices
end_header
]]

local ply = {}

---@param mesh luar.SolidMesh
---@return string[]
function ply.encode(mesh)
  local corners = mesh.corners
  local pieces = { HEADER:format(#mesh.positions // 3, #corners // 3), pack("fff", mesh.positions) }
  for i = 1, #corners, 3 do
    pieces[#pieces + 1] = string.pack("<Bi4i4i4", 3, corners[i], corners[i + 1], corners[i + 2])
  end
  return { table.concat(pieces) }
end

return ply
