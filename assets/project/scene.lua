-- Three vases in late sunlight. Try `luar view scene.lua`, and save a change.
local kintsugi = require "kintsugi"
local luar = require "luar"
local vase = require "vase"

local scene = luar.scene{
  camera = luar.camera{ eye = { 0.5, 1.25, 5 }, target = { 0.1, 0.66, 0 }, fov = 22, aperture = 0.03 },
  sky = "#8794ad",
  render = { tone_map = "filmic" },
}

local teal, black = kintsugi.material("#0f4d5c"), kintsugi.material("#1c1a1c")
local porcelain = luar.material.plastic{ color = "#efe6d6", shininess = 400 }
local amber = luar.material.glass{ absorption = { 0.3, 2.2, 8 } }
scene:add(vase{ material = teal, height = 1.35 }:rotate(40, { 0, 1, 0 }))
scene:add(vase{ material = porcelain, height = 1.1, girth = 0.6 }:translate(-0.88, 0, -0.3))
scene:add(vase{ material = black, height = 0.6, girth = 1.35 }:translate(0.88, 0, 0.35))
scene:add(luar.sphere{ center = { -0.55, 0.111, 0.7 }, radius = 0.11, material = amber })

local walnut = luar.pattern.wood{ light = "#8a6040", dark = "#54341f", size = 1.5 }
local plaster = luar.material.matte{ color = "#cdbba4" }
scene:add(luar.plane{ material = luar.material.plastic{ color = walnut } }:rotate(90, { 0, 1, 0 }))
scene:add(luar.box{ center = { 0, 2, -1.1 }, size = { 12, 4, 0.2 }, material = plaster })

-- The sun comes through a blind, out of sight on the left.
local SUN = luar.vec3(-1, 0.6, 0.75)
for slat = -6, 9 do
  scene:add(luar.box{ center = SUN * 4 + { 0, 0.7 + slat * 0.55, 0 }, size = { 0.02, 0.15, 12 } })
end
scene:add(luar.light.sun{ direction = SUN, color = "#ffe2bd", intensity = 5, angle = 0.8 })
return scene
