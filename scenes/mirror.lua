--- A mirror on a wall, in a tiled court at night.
local luar = require "luar"
local material = luar.material

local MOON = { 0.45, 0.22, 1 } -- behind the eye, where only the mirror shows it

local scene = luar.scene{
  camera = luar.camera{ eye = { -2.6, 1.25, 6.2 }, target = { 0.1, 1.55, 0 }, fov = 42 },
  sky = luar.night_sky{ moon = MOON, moon_angle = 5 },
  fog = { start = 9, range = 30 },
  ambient = "#3a4258",
  render = { mode = "whitted" },
}

local function box(center, size, paint)
  scene:add(luar.box{ center = center, size = size, material = paint })
end

scene:add(luar.plane{ material = material.tile{ color = "#8a90a0", reflectance = 0.12, grout = 0.03 } })
box({ 0, 1.9, -0.2 }, { 7.2, 3.8, 0.4 }, material.matte{ color = "#b8705a" })
box({ 0, 2, 0.02 }, { 4.2, 2.9, 0.04 }, material.mirror{ color = 0.92 })

local frame = luar.box{ size = { 4.5, 3.2, 0.16 } } - luar.box{ size = { 4.2, 2.9, 1 } }
local gilt = material.plastic{ color = "#c9973f", metallic = 0.4, shininess = 40 }
scene:add(frame:with(gilt):translate(0, 2, 0.08))

local lacquer = material.plastic{ color = "#d03a30" }
scene:add(luar.sphere{ center = { 1.1, 0.6, 2.1 }, radius = 0.6, material = lacquer })
scene:add(luar.sphere{ center = { -1.5, 0.4, 1.5 }, radius = 0.4, material = material.silver() })
box({ 3.2, 1.25, 2.4 }, { 0.04, 2.5, 3.2 }, material.shoji{})
box({ -2.9, 0.9, 1.4 }, { 1.1, 1.8, 0.02 }, material.glass{ color = "#ecfbf8", thin = true })

scene:add(luar.light.point{ position = { -0.8, 3.4, 3.4 }, color = "#ffd9ac", intensity = 34 })
scene:add(luar.light.sun{ direction = MOON, color = "#b4c4ff", intensity = 0.5 })
return scene
