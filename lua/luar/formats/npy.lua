--- Grids from NumPy's files.
local check = require "luar.check"
local core = require "luar.core"
local sources = require "luar.sources"

---@param path string of a .npy file, whose array is indexed [z][y][x]
---@param options? { bounds?: luar.Bounds }
---@return luar.Grid
return function(path, options)
  local fields = check.fields("luar.load_grid", options, { bounds = check.table })
  path = core.resolve(path, "luar.load_grid")
  sources.note(path)
  sources.refuse_folder(path)
  return core.read_npy(path, fields.bounds)
end
