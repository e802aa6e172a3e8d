--- Tables of points, as spheres.
local core = require "luar.core"

local points = { has_columns = true }

---@param path string
---@param options luar.LoadOptions
---@return luar.Shape
function points.shape(path, options)
  local axes = {}
  for i, heading in ipairs(options.columns or {}) do axes[i] = heading:lower() end
  local scale = options.scale or { x = 1, y = 1, z = 1 }
  return core.read_points(path, scale.x, scale.y, scale.z, table.unpack(axes))
end

return points
