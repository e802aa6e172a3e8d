-- Sunlight falls through a rose window into a dusty hall. The air is a box of volume, with the camera in it.
local luar = require "luar"

local material, pattern = luar.material, luar.pattern

--- A round arch on upright sides, which runs along z.
local function arch(radius, bottom, top, length)
  return luar.cylinder{ from = { 0, top, -length / 2 }, to = { 0, top, length / 2 }, radius = radius }
    | luar.box{ center = { 0, (bottom + top) / 2, 0 }, size = { 2 * radius, top - bottom, length } }
end

local scene = luar.scene{
  camera = luar.camera{ eye = { -2.4, 2.4, 6.8 }, target = { 0.3, 3, -5 }, fov = 44 },
  sky = { 3.5, 4, 4.6 },
  ambient = 0.1,
  render = { tone_map = "filmic", bloom = 0.04 },
}

local walls = luar.box{ center = { 0, 4.5, 0 }, size = { 10.4, 11, 14.3 } } - arch(5, -1, 4, 14)
local function window(opening, color)
  walls = walls - opening
  local pane = luar.quad{ corner = { -4, 0, -7.1 }, u = { 8, 0, 0 }, v = { 0, 9, 0 } }
  scene:add(pane:clip(opening):with(material.glass{ color = color }))
end
local function in_rose(shape, degrees)
  return shape:scale(1, 1, 8):rotate(degrees, { 0, 0, 1 }):translate(0, 5.7, -7)
end
local petal = luar.cone{ from = { 0, 0.55, 0 }, to = { 0, 1.3, 0 }, radius = 0.07, top_radius = 0.25 }
  | luar.sphere{ center = { 0, 1.33, 0 }, radius = 0.255 }
local roundel = luar.sphere{ center = { 0, 1.76, 0 }, radius = 0.23 }
window(in_rose(luar.sphere{ radius = 0.4 }, 0), 1)
for i = 0, 11 do
  window(in_rose(petal, 30 * i), i % 2 == 0 and "#ffdc98" or "#4088ff")
  window(in_rose(roundel, 30 * i + 15), "#ff5838")
end
for x = -1.6, 1.6, 0.8 do window(arch(0.17, 1.7, 2.8, 1):translate(x, 0, -7), "#ffe8c0") end

local function masonry(p)
  local course = p.y / 0.4
  local block = (p.x + p.z) / 0.9 + math.floor(course) / 2
  local joint = math.min(course % 1, 2 * (block % 1)) < 0.06
  return pattern.mix("#6c6f73", "#8a8780", luar.noise.hash(block, course)) * (joint and 0.5 or 1)
end
local stone = material.matte{ color = masonry }
local ring = luar.torus{ major = 2.2, minor = 0.13 }:rotate(90, { 1, 0, 0 }):translate(0, 5.7, -7)
scene:add(luar.group{ walls, ring }:with(stone))
local rib = arch(5.1, -1, 4, 0.6) - arch(4.4, -2, 4, 1)
for z = -6.9, 4, 2.7 do scene:add(rib:with(stone):translate(0, 0, z)) end
local tiles = pattern.checker{ even = "#b8ad98", odd = "#4a3a32", size = 0.8 }
local floor = luar.plane{ material = material.plastic{ color = tiles, roughness = 0.2 } }
scene:add(floor:rotate(45, { 0, 1, 0 }))

local dust = material.volume{ density = 0.02, color = 0.9, anisotropy = 0.55 }
scene:add(luar.box{ center = { 0, 4.4, 0 }, size = { 10.1, 9.4, 14.1 }, material = dust })
scene:add(luar.light.sun{ direction = { -0.24, 1, -1 }, color = "#fff0dc", intensity = 150, angle = 0.5 })
scene:add(luar.light.area{ position = { 3, 4, 6 }, size = 2, color = "#86acff", intensity = 32 })
return scene
