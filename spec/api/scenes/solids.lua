-- Booleans, a lathe, a mesh and a cloud, with glass under a lamp for photons. One of them moves.
local luar = require "luar"

local glass = luar.material.glass{ ior = 1.5 }
local ball
local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 3, 7 }, target = { 0, 0.5, 0 } },
  render = { mode = "path", depth = 4 },
  update = function(_, dt) ball:translate(dt, 0, 0) end,
}
scene:add(luar.plane())
local die = (luar.box{ size = { 2, 2, 2 } } & luar.sphere{ radius = 1.35 }) - luar.torus{ minor = 0.2 }
scene:add(die:with(glass):translate(0, 1, 0))
scene:add(luar.lathe{ profile = { { 0.4, 0 }, { 0.2, 0.5 }, { 0.3, 1 } } }:translate(2, 0, 0))
local knob = luar.blend{
  luar.lathe{ profile = { { 0.3, 0 }, { 0.1, 0.4 } } },
  luar.sphere{ center = { 0, 0.5, 0 }, radius = 0.2, material = luar.material.metal() },
  radius = 0.2,
}
scene:add(knob:translate(0, 0, 2 + knob:distance(0, 0, 1)))
local notched = luar.box{ size = 0.5 } -- with enough faces for two threads to clip them
for i = 1, 2 do notched = notched - luar.box{ size = 0.2 }:translate(0.25, 0.3 * i - 0.45, 0) end
scene:add(notched:translate(3, 0.25, 1))
local tetrahedron = luar.mesh{
  positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1 },
  indices = { 1, 3, 2, 1, 2, 4, 1, 4, 3, 2, 3, 4 },
  material = luar.material.metal{ roughness = 0.3 },
}
scene:add(tetrahedron:translate(-3, 0, 0))
scene:add((tetrahedron - luar.sphere{ radius = 0.4 }):translate(-2, 0, 2))
scene:add(luar.spheres{ centers = { 1, 0.2, 2, 1.5, 0.2, 2 }, radius = 0.2 })
scene:add(luar.tube{ points = { 0, 1, 2, 1, 1, 2, 0, 2, 2 }, smooth = true, closed = true,
  colors = { "#f00", "#0f0", "#00f" }, material = luar.material.principled{ anisotropy = 1 } })
scene:add(luar.heightfield{ height = function(x, z) return x * z end, resolution = 9 })
scene:add(luar.quad{
  corner = { -1, 4, -1 }, u = { 2, 0, 0 }, v = { 0, 0, 2 }, material = luar.material.emissive(),
})
scene:add(luar.light.point{ position = { 3, 5, 0 }, intensity = 40 })
ball = scene:add(luar.sphere{ center = { 2, 0.3, 2 }, radius = 0.3 })
return scene
