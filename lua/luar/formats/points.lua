--- Tables of points, as spheres.
local core = require "luar.core"

local points = { has_columns = true }

---@param path string
---@param columns? string[] the headings of x, y and perhaps z
---@return luar.Shape
function points.shape(path, columns)
  local axes = {}
  for i, heading in ipairs(columns or {}) do axes[i] = heading:lower() end
  return core.read_points(path, table.unpack(axes))
end

return points
