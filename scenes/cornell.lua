-- A Cornell box: one lamp, and all the rest of the light has bounced.
local luar = require "luar"

local material = luar.material
local white = material.matte{ color = 0.73 }

local function wall(corner, u, v, paint)
  return luar.quad{ corner = corner, u = u, v = v, material = paint or white }
end

local X, Y, Z = { 2, 0, 0 }, { 0, 2, 0 }, { 0, 0, 2 }
local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 1, 3.7 }, target = { 0, 1, 0 }, fov = 39 },
  render = { size = { 640, 640 }, tone_map = "filmic" },
}
scene:add(luar.group{
  wall({ -1, 0, -1 }, Z, X),
  wall({ -1, 2, -1 }, X, Z),
  wall({ -1, 0, -1 }, X, Y),
  wall({ -1, 0, -1 }, Y, Z, material.matte{ color = { 0.63, 0.06, 0.05 } }),
  wall({ 1, 0, -1 }, Z, Y, material.matte{ color = { 0.14, 0.45, 0.1 } }),
})
-- The lamp lies in the plane of the ceiling, and shows because it comes later.
local lamp = material.emissive{ color = "#fff0dc", intensity = 34 }
scene:add(wall({ -0.24, 2, -0.2 }, { 0.48, 0, 0 }, { 0, 0, 0.4 }, lamp))

scene:add(luar.box{ size = { 0.58, 1.2, 0.58 }, material = white }:rotate(20, Y):translate(-0.35, 0.6, -0.35))
scene:add(luar.sphere{ center = { 0.42, 0.34, 0.3 }, radius = 0.34, material = material.glass{} })
local gold = material.gold{ roughness = 0.2 }
scene:add(luar.sphere{ center = { -0.52, 0.2, 0.55 }, radius = 0.2, material = gold })
return scene
