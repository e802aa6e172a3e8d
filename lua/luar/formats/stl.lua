--- STL meshes.
local core = require "luar.core"

return { shape = core.read_stl }
