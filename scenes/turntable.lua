-- A knight in glass, on a turntable, as a loop.
--   luar render scenes/turntable.lua --size 640x360 -o knight.gif
-- For a model of your own there is no need of a scene: luar render MODEL --turntable -o model.mp4
local chess = require "luar.chess"
local luar = require "luar"

local material, pattern, vec3 = luar.material, luar.pattern, luar.vec3

local KEY, RIM = vec3(-0.75, 0.6, 0.5):unit(), vec3(0.8, 0.45, -0.5):unit()

local function studio(direction)
  local function softbox(towards, edge)
    return pattern.smoothstep(edge, edge + 0.04, direction:dot(towards))
  end
  local walls = pattern.mix("#14171f", "#555a68", pattern.smoothstep(0, 0.7, direction.y))
  return walls + vec3(3, 2.7, 2.3) * softbox(KEY, 0.88) + vec3(1.6, 2.2, 3.2) * softbox(RIM, 0.92)
end

local function disc(radius, bottom, top, paint)
  return luar.cylinder{ from = { 0, bottom, 0 }, to = { 0, top, 0 }, radius = radius, material = paint }
end

local marble = material.plastic{ color = pattern.marble{ color = "#e9e4da", vein = "#5d6470", size = 0.5 } }
local display = luar.group{
  disc(1, -0.09, 0, marble),
  luar.torus{ center = { 0, -0.05, 0 }, major = 1, minor = 0.05 }:with(material.gold{ roughness = 0.15 }),
  chess.knight{ material = material.glass{ ior = 1.55, absorption = { 2.6, 0.25, 0.8 } } }
    :scale(1.25):translate(0, 0.001, 0),
}

local scene = luar.turntable(display, { length = 6, fps = 30 })
scene.camera = luar.camera{ eye = { 0, 1.9, 5 }, target = { 0, 0.5, 0 }, fov = 26 }
scene.sky, scene.ambient = studio, 0.25
scene.options = { tone_map = "filmic", shutter = 0.5 }
scene:add(disc(0.8, -0.2, -0.09, material.matte{ color = 0.02 }))
scene:add(luar.plane{ point = { 0, -0.2, 0 }, material = material.matte{ color = "#6b7690" } })
scene:add(luar.light.spot{
  position = { 3.5, 6, -4 }, target = { 0, 0, -1.6 }, angle = 60, softness = 1,
  color = "#fff0dc", intensity = 230,
})
return scene
