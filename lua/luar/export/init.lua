--- Writes solids as closed meshes.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"

--- Vertices and triangles count from 0, so vertex v has its x at 3 * v + 1.
---@class luar.SolidMesh
---@field positions number[]
---@field corners integer[] three vertices for each triangle, anticlockwise seen from outside
---@field tolerance number that was used
---@field colors number[] three for each triangle. This and the next are there if appearance is kept
---@field materials luar.PlainMaterial[] one for each triangle

---@class luar.MeshFormat
---@field encode fun(mesh: luar.SolidMesh, paths: string[]): string[] the bytes of each file
---@field paths? fun(path: string): string[] if there are several; the one that refers to the others is last
---@field keeps_appearance? boolean
---@field millimetre? number in the file's units, if that is not 1

---@class luar.SaveOptions
---@field tolerance? number how far the mesh may be from the surface
---@field threads? integer
---@field isa? string
---@field progress? fun(done: number): boolean? returning false stops it with an error

local FORMATS = { stl = true, obj = true, ply = true, glb = true }

local ADVICE = {
  open = "only solids have an inside to enclose",
  endless = "cut it to size, as with '& luar.box{ ... }'",
}

local export = {}

--- Raises an error unless the files can be written.
---@param what string for messages
---@param path string
---@return luar.MeshFormat
---@return string[] paths of all the files that it makes
function export.prepare(what, path)
  local extension = files.extension_of(path)
  if not FORMATS[extension] then check.raise("%s: '%s' must end in .stl, .obj, .ply or .glb", what, path) end
  local format = require("luar.export." .. extension)
  local paths = format.paths and format.paths(path) or { path }
  for i = #paths, 1, -1 do core.check_output_path(paths[i]) end
  return format, paths
end

--- Raises an error unless the shape is a finite solid.
---@param what string for messages
---@param name string
---@param shape luar.Shape
function export.check_solid(what, name, shape)
  local fault, part = core.find_unmeshable(shape)
  if fault then check.raise("%s: %s is %s, because of %s: %s", what, name, fault, part, ADVICE[fault]) end
end

---@param what string for messages
---@param solid luar.Shape a finite one
---@param format luar.MeshFormat
---@param options luar.SaveOptions checked
---@return luar.SolidMesh
function export.mesh(what, solid, format, options)
  local world = core.world()
  world:add(solid | core.group{}) -- in a boolean, parts that overlap are one solid
  local mesh, problem = core.mesh_solid(world, {
    tolerance = options.tolerance, threads = options.threads, isa = options.isa,
    keeps_appearance = format.keeps_appearance,
    progress = options.progress or function() end, -- which still lets hooks stop the script
  })
  if not mesh then check.raise("%s: %s", what, problem) end
  return mesh --[[@as luar.SolidMesh]]
end

--- No file is replaced until all are encoded.
---@param mesh luar.SolidMesh
---@param format luar.MeshFormat
---@param paths string[]
function export.write(mesh, format, paths)
  for i, bytes in ipairs(format.encode(mesh, paths)) do core.write_file(paths[i], bytes) end
end

return export
