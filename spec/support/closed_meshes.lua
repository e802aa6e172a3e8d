--- Reads and measures exported meshes, with none of luar's own code.
local shell = require "spec.support.shell"

local closed_meshes = {}

--- Welds the vertices of a binary STL by position, as its readers do. Gives { points, faces }.
function closed_meshes.read_stl(path)
  local bytes, points, faces, numbers = shell.read(path), {}, {}, {}
  local count = string.unpack("<I4", bytes, 81)
  assert(#bytes == 84 + 50 * count, "the file's length does not match its count")
  for i = 1, count do
    faces[i] = {}
    for corner = 1, 3 do
      local x, y, z = string.unpack("<fff", bytes, 35 + 50 * i + 12 * corner)
      local key = string.pack("fff", x + 0.0, y + 0.0, z + 0.0)
      if not numbers[key] then points[#points + 1], numbers[key] = { x, y, z }, #points + 1 end
      faces[i][corner] = numbers[key]
    end
  end
  return { points = points, faces = faces }
end

--- Why a mesh is not closed, oriented and manifold, or nil.
function closed_meshes.find_fault(mesh)
  local count, following, degrees, any_neighbour = #mesh.points + 1, {}, {}, {}
  for _, face in ipairs(mesh.faces) do
    for i, from in ipairs(face) do
      local to = face[i % 3 + 1]
      if from == to then return "a triangle has the same vertex twice" end
      if following[from * count + to] then return "two triangles run the same way along an edge" end
      following[from * count + to] = face[(i + 1) % 3 + 1]
      degrees[from], any_neighbour[from] = (degrees[from] or 0) + 1, to
    end
  end
  for vertex, first in pairs(any_neighbour) do
    local neighbour, steps = first, 0
    repeat neighbour, steps = following[vertex * count + neighbour], steps + 1
    until not neighbour or neighbour == first
    if not neighbour then return "an edge has one triangle" end
    if steps ~= degrees[vertex] then return "two sheets meet at a vertex" end
  end
end

function closed_meshes.volume(mesh)
  local sum, o = 0, mesh.points[1]
  for _, face in ipairs(mesh.faces) do
    local a, b, c = mesh.points[face[1]], mesh.points[face[2]], mesh.points[face[3]]
    for i = 1, 3 do
      local j, k = i % 3 + 1, (i + 1) % 3 + 1
      sum = sum + (a[i] - o[i]) * ((b[j] - o[j]) * (c[k] - o[k]) - (b[k] - o[k]) * (c[j] - o[j]))
    end
  end
  return sum / 6
end

--- The Euler characteristic: 2 for each separate surface, less 2 for each hole through one.
function closed_meshes.euler(mesh)
  return #mesh.points - #mesh.faces // 2
end

return closed_meshes
