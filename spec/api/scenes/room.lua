-- A room with a window pane and enough lamps for a light BVH. With enough samples, it is trained for.
local luar = require "luar"

local scene = luar.scene{
  camera = luar.camera{ eye = { 1, 0, 1.8 }, fov = 70 },
  sky = 5,
  render = { mode = "path", depth = 2, caustics = false },
}
local window = luar.box{ center = { 2, 0, 0 } }
scene:add(luar.box{ size = { 4.2, 4.2, 4.2 } } - luar.box{ size = { 4, 4, 4 } } - window)
scene:add(luar.box{ center = { 2.05, 0, 0 }, size = { 0.01, 1.2, 1.2 }, material = luar.material.glass() })
for i = 1, 5 do scene:add(luar.light.point{ position = { i - 3.5, 1.5, 0 } }) end
return scene
