--- Casts rays at a lone shape.
local luar = require "luar"

--- Gives a function(origin, direction) that gives the hit, and the scene.
return function(shape)
  local scene = luar.scene()
  scene:add(shape)
  return function(origin, direction) return scene:raycast(origin, direction) end, scene
end
