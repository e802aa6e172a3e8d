--- Wavefront OBJ, with a material library beside it. Normals have indices of their own, so sharp edges need
--- no second copies of vertices.
local check = require "luar.check"
local encoded = require("luar.srgb").from_linear
local files = require "luar.files"
local parts = require "luar.export.parts"
local triangles = require "luar.export.triangles"
local vec3 = require "luar.vec3"

local SMOOTH_COSINE = math.cos(math.rad(30))

local obj = { keeps_appearance = true }

---@param path string
---@return string[]
function obj.paths(path)
  if files.name_of(path):find("%c") then
    check.raise("an OBJ file names its material library in a line, so its name can have no control character")
  end
  return { path:sub(1, -#"obj" - 1) .. "mtl", path }
end

local function format_color(keyword, color)
  return ("%s %.6g %.6g %.6g"):format(keyword, color.x, color.y, color.z)
end

--- With the physically based statements that Blender writes, and a Phong exponent for older programs.
---@param part luar.MeshPart
local function format_material(part)
  local material, roughness = part.material, part.material.roughness
  local is_glass, absorbed = material.transmission >= 0.5, material.absorption
  local lines = {
    "newmtl " .. part.name,
    format_color("Kd", part.color),
    format_color("Ks", vec3(material.is_glossy and 0.5 or 0)),
    format_color("Ke", material.emission),
    ("Ns %.6g\nNi %.6g"):format(math.min(2 / roughness ^ 4 - 2, 1000), material.ior),
    ("d %.6g\nillum %d"):format(material.opacity, is_glass and 7 or material.is_glossy and 2 or 1),
  }
  if material.is_glossy then lines[#lines + 1] = ("Pr %.6g\nPm %.6g"):format(roughness, material.metallic) end
  if material.coat then
    lines[#lines + 1] = ("Pc %.6g\nPcr %.6g"):format(material.coat, material.coat_roughness)
  end
  if is_glass then lines[#lines + 1] = format_color("Tf", part.color * (-absorbed):exp()) end
  return table.concat(lines, "\n") .. "\n"
end

--- If any colour varies, every vertex has one. On a border, the part that varies decides.
local function vertex_colors(mesh, list)
  local colors = {}
  for _, is_varied in ipairs{ true, false } do
    for _, part in ipairs(list) do
      for vertex, color in pairs(part.is_varied == is_varied and parts.vertex_colors(mesh, part) or {}) do
        colors[vertex] = colors[vertex] or color
      end
    end
    if not next(colors) then break end
  end
  return colors
end

local function add_vertices(lines, mesh, list)
  local p, colors = mesh.positions, vertex_colors(mesh, list)
  for vertex = 0, #p // 3 - 1 do
    local c = colors[vertex]
    lines[#lines + 1] = ("v %.9g %.9g %.9g%s"):format(p[3 * vertex + 1], p[3 * vertex + 2], p[3 * vertex + 3],
      c and (" %.4f %.4f %.4f"):format(encoded(c[1]), encoded(c[2]), encoded(c[3])) or "")
  end
end

--- The mean of the faces that are within the smoothing angle of one. Area weights keep a flat face flat.
local function format_normal(own, faces)
  local x, y, z = 0, 0, 0
  for _, face in ipairs(faces) do
    if own[1] * face[1] + own[2] * face[2] + own[3] * face[3] >= SMOOTH_COSINE then
      x, y, z = x + face[1] * face[4], y + face[2] * face[4], z + face[3] * face[4]
    end
  end
  local length = math.sqrt(x * x + y * y + z * z)
  if length == 0 then return "vn 0 1 0" end
  return ("vn %.4f %.4f %.4f"):format(x / length, y / length, z / length)
end

--- Gives the number of each corner's normal.
local function add_normals(lines, mesh)
  local faces, faces_at = {}, {}
  for i, vertex in ipairs(mesh.corners) do
    if i % 3 == 1 then faces[#faces + 1] = { triangles.normal(mesh, #faces) } end
    faces_at[vertex] = faces_at[vertex] or {}
    table.insert(faces_at[vertex], faces[#faces])
  end
  local numbers, known, before = {}, {}, #lines
  for i, vertex in ipairs(mesh.corners) do
    local line = format_normal(faces[(i + 2) // 3], faces_at[vertex])
    if not known[line] then lines[#lines + 1], known[line] = line, #lines + 1 - before end
    numbers[i] = known[line]
  end
  return numbers
end

---@param mesh luar.SolidMesh
---@param paths string[]
---@return string[]
function obj.encode(mesh, paths)
  local list, corners = parts.of(mesh), mesh.corners
  local library, lines = {}, { "# From luar", "mtllib " .. files.name_of(paths[1]) }
  add_vertices(lines, mesh, list)
  local normals = add_normals(lines, mesh)
  for _, part in ipairs(list) do
    library[#library + 1] = format_material(part)
    lines[#lines + 1] = "usemtl " .. part.name
    for _, triangle in ipairs(part.triangles) do
      local i = 3 * triangle + 1
      lines[#lines + 1] = ("f %d//%d %d//%d %d//%d"):format(corners[i] + 1, normals[i],
        corners[i + 1] + 1, normals[i + 1], corners[i + 2] + 1, normals[i + 2])
    end
  end
  return { table.concat(library, "\n"), table.concat(lines, "\n") .. "\n" }
end

return obj
