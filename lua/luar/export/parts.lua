--- Divides a mesh by material.
local vec3 = require "luar.vec3"

--- The values of a material that other programs understand.
---@class luar.PlainMaterial
---@field is_glossy boolean
---@field is_black boolean it reflects nothing, as a lamp
---@field roughness number
---@field metallic number
---@field opacity number
---@field transmission number
---@field ior number
---@field emission luar.Vec3
---@field absorption luar.Vec3
---@field coat? number
---@field coat_roughness? number

---@class luar.MeshPart
---@field name string
---@field material luar.PlainMaterial
---@field triangles integer[]
---@field color luar.Vec3 the mean
---@field is_varied boolean its triangles differ in colour

local function color_of(mesh, triangle)
  if mesh.materials[triangle + 1].is_black then return 0, 0, 0 end
  local colors, first = mesh.colors, 3 * triangle
  return math.min(colors[first + 1], 1), math.min(colors[first + 2], 1), math.min(colors[first + 3], 1)
end

local function add_color(mesh, part)
  local r0, g0, b0 = color_of(mesh, part.triangles[1])
  local red, green, blue = 0, 0, 0
  for _, triangle in ipairs(part.triangles) do
    local r, g, b = color_of(mesh, triangle)
    red, green, blue = red + r, green + g, blue + b
    part.is_varied = part.is_varied or r ~= r0 or g ~= g0 or b ~= b0
  end
  part.color = vec3(red, green, blue) / #part.triangles
end

local parts = {}

---@param mesh luar.SolidMesh
---@return luar.MeshPart[]
function parts.of(mesh)
  local list, by_material = {}, {}
  for i, material in ipairs(mesh.materials) do
    local part = by_material[material]
    if not part then
      part = { name = "material" .. #list + 1, material = material, triangles = {}, is_varied = false }
      list[#list + 1], by_material[material] = part, part
    end
    part.triangles[#part.triangles + 1] = i - 1
  end
  for _, part in ipairs(list) do add_color(mesh, part) end
  return list
end

--- For each vertex of the part, the mean colour of the part's triangles there.
---@param mesh luar.SolidMesh
---@param part luar.MeshPart
---@return table<integer, number[]>
function parts.vertex_colors(mesh, part)
  local means, counts = {}, {}
  for _, triangle in ipairs(part.triangles) do
    local color = { color_of(mesh, triangle) }
    for corner = 1, 3 do
      local vertex = mesh.corners[3 * triangle + corner]
      local mean, count = means[vertex] or { 0, 0, 0 }, (counts[vertex] or 0) + 1
      for i = 1, 3 do mean[i] = mean[i] + (color[i] - mean[i]) / count end
      means[vertex], counts[vertex] = mean, count
    end
  end
  return means
end

return parts
