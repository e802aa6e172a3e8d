--- The method `shape:save`.
local check = require "luar.check"
local core = require "luar.core"
local export = require "luar.export"
local option = require("luar.render.options").schema

local WHAT = "shape:save"
local SCHEMA = {
  tolerance = check.positive, threads = option.threads, isa = option.isa, progress = check.callback,
}

---@param self luar.Shape
---@param path string
---@param options? luar.SaveOptions
---@return luar.SaveReport
return function(self, path, options, ...)
  check.self(self, "luar.shape", WHAT)
  check.no_more(WHAT, "a path and a table of options", ...)
  options = check.fields(WHAT, options, SCHEMA)
  local format, paths = export.prepare(WHAT, core.resolve(path, WHAT))
  export.check_solid(WHAT, "the shape", self)
  local mesh = export.mesh(WHAT, self, format, options)
  export.write(mesh, format, paths)
  return { triangles = #mesh.corners // 3, vertices = #mesh.positions // 3, tolerance = mesh.tolerance }
end
