--- Tables of points, as spheres.
local core = require "luar.core"

return { shape = core.read_points }
