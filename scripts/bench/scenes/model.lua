--- A scene as plain data, from which each renderer's own description is written.

---@class bench.Material
---@field color number[]
---@field kind? "matte"|"mirror"|"glass"|"principled" for path tracing
---@field roughness? number
---@field metallic? number
---@field coat? number
---@field color_map? string an image's path; it multiplies `color`, and is projected by Model.MAP_AXES
---@field roughness_map? string the same for `roughness`
---@field diffuse? number this and the fields below are NFF's
---@field specular? number
---@field shine? number
---@field transmit? number
---@field ior? number

---@class bench.Polygon
---@field points luar.Vec3[]
---@field normals? luar.Vec3[]
---@field material integer
---@field is_of_box? boolean

---@class bench.Cone
---@field from luar.Vec3
---@field from_radius number
---@field to luar.Vec3
---@field to_radius number
---@field material integer

--- It fills the cube from -1 to 1. Its density is `scale` times either `cloud` or `grid`.
---@class bench.Volume
---@field scale number
---@field color number[]
---@field anisotropy number
---@field cloud? { frequency: number, octaves: integer } max(fbm(frequency · p) + 1 - 2 p · p, 0)
---@field grid? { size: integer, value: fun(x: number, y: number, z: number): number } from 0 to 1

--- Smooth tubes of one radius.
---@class bench.Hair
---@field points string packed floats
---@field count integer of points in each strand
---@field radius number
---@field material integer

---@class bench.Model
---@field eye luar.Vec3
---@field target luar.Vec3
---@field up luar.Vec3
---@field fov number
---@field sky number[]
---@field lights { position: luar.Vec3, color: number[] }[] points, with no falloff
---@field lamps { corner: luar.Vec3, u: luar.Vec3, v: luar.Vec3, radiance: number[] }[] they face u × v
---@field sun? { direction: luar.Vec3, irradiance: number[], degrees: number } the direction is towards it
---@field boxes { min: luar.Vec3, max: luar.Vec3, material: integer }[] their faces are among the polygons
---@field volume? bench.Volume
---@field hair? bench.Hair
---@field materials bench.Material[]
---@field spheres { center: luar.Vec3, radius: number, material: integer }[]
---@field cones bench.Cone[]
---@field polygons bench.Polygon[]
---@field meshes { positions: number[], indices: integer[], material: integer }[] as for luar.mesh
local Model = {}
Model.__index = Model

local vec3 = require("luar").vec3

--- A texture's u and v are the dot products of these with a point.
Model.MAP_AXES = { vec3(0.2, 0, 0.05), vec3(0, 0.16, 0.12) }
Model.COAT_ROUGHNESS = 0.05

---@param view { eye?: luar.Vec3, target?: luar.Vec3, fov?: number, sky?: number[] }
---@return bench.Model
function Model.new(view)
  return setmetatable({
    eye = view.eye, target = view.target, up = vec3(0, 1, 0), fov = view.fov, sky = view.sky or { 0, 0, 0 },
    lights = {}, lamps = {}, materials = {}, spheres = {}, cones = {}, polygons = {}, meshes = {},
    boxes = {},
  }, Model)
end

--- For the shapes that follow.
---@param material bench.Material
function Model:paint(material)
  table.insert(self.materials, material)
end

function Model:light(position, color)
  table.insert(self.lights, { position = position, color = color or { 1, 1, 1 } })
end

--- It has a black back, since only some renderers' lamps hide what is behind them. It ends the last material.
function Model:lamp(corner, u, v, radiance)
  self:paint{ kind = "matte", color = { 0, 0, 0 } }
  self:quad(corner - u:cross(v):unit() * 0.001, u, v)
  table.insert(self.lamps, { corner = corner, u = u, v = v, radiance = radiance })
end

function Model:sphere(center, radius)
  table.insert(self.spheres, { center = center, radius = radius, material = #self.materials })
end

function Model:cone(from, from_radius, to, to_radius)
  table.insert(self.cones,
    { from = from, from_radius = from_radius, to = to, to_radius = to_radius, material = #self.materials })
end

function Model:polygon(points, normals)
  table.insert(self.polygons, { points = points, normals = normals, material = #self.materials })
end

function Model:quad(corner, u, v)
  self:polygon{ corner, corner + u, corner + u + v, corner + v }
end

--- Its faces look outwards, for renderers that have no solids.
function Model:box(min, max)
  table.insert(self.boxes, { min = min, max = max, material = #self.materials })
  local size = max - min
  local edges = { vec3(size.x, 0, 0), vec3(0, size.y, 0), vec3(0, 0, size.z) }
  for axis, across in ipairs(edges) do
    local u, v = edges[axis % 3 + 1], edges[(axis + 1) % 3 + 1]
    self:quad(min, v, u)
    self:quad(min + across, u, v)
  end
  for i = #self.polygons - 5, #self.polygons do self.polygons[i].is_of_box = true end
end

--- A level square about the y axis.
function Model:floor(height, width)
  self:quad(vec3(-width / 2, height, -width / 2), vec3(0, 0, width), vec3(width, 0, 0))
end

function Model:mesh(mesh)
  table.insert(self.meshes,
    { positions = mesh.positions, indices = mesh.indices, material = #self.materials })
end

--- NFF's angle runs between the centres of the outer pixels.
---@param size integer
---@return number half the picture's height, one unit from the eye
function Model:half_height(size)
  return math.tan(math.rad(self.fov / 2)) * size / (size - 1)
end

--- What NFF gives to each light, and to the ambient term.
---@return number
function Model:intensity()
  return 0.5 / math.sqrt(math.max(#self.lights, 1))
end

return Model
