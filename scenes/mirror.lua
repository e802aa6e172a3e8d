--- A round mirror in a tiled court at night. It shows the moon, and a row of lanterns that fades into fog.
local luar = require "luar"
local material, vec3 = luar.material, luar.vec3

local MOON = { 0.3, 0.13, 1 } -- behind the eye, where only the mirror shows it
local MIDDLE, RADIUS = vec3(0, 1.75, 0), 1.45

local scene = luar.scene{
  camera = luar.camera{ eye = { -1.9, 1.25, 7.4 }, target = { 0, 1.45, 0 }, fov = 32 },
  sky = luar.night_sky{ moon = MOON, moon_angle = 4.5, moon_color = 1.6, horizon = "#3c5490", stars = 2 },
  fog = { start = 6, range = 45 },
  ambient = "#2c3858",
  render = { mode = "whitted", tone_map = "filmic" },
}

local function plaster(p)
  return luar.pattern.mix("#8c2a1c", "#a83c24", 0.5 + luar.noise.fbm(p * 1.5, 5))
end
local timber = material.plastic{ color = "#241612" }
scene:add(luar.plane{ material = material.tile{ color = "#566078", reflectance = 0.16, grout = 0.025 } })
scene:add(luar.box{ center = { 0, 2, -0.2 }, size = { 14, 4, 0.4 } }:with(material.matte{ color = plaster }))
scene:add(luar.box{ center = { 0, 0.08, 0 }, size = { 14, 0.16, 0.08 }, material = timber })
for side = -1, 1, 2 do
  scene:add(luar.box{ center = { 2.5 * side, 2, 0 }, size = { 0.2, 4, 0.2 }, material = timber })
  local screen = luar.box{ center = { 4.6 * side, 2, 0.03 }, size = { 4, 4, 0.02 } }
  scene:add(screen:with(material.shoji()))
end

local gilt = material.plastic{ color = "#d9a441", metallic = 0.5, shininess = 60 }
local mirror = luar.group{
  luar.cylinder{ to = { 0, 0.04, 0 }, radius = RADIUS, material = material.mirror{ color = 0.92 } },
  luar.torus{ major = RADIUS, minor = 0.08, material = gilt },
}
scene:add(mirror:rotate(90, { 1, 0, 0 }):translate(MIDDLE))

local function glow(p)
  local rib = luar.pattern.smoothstep(0, 0.2, math.abs(math.sin(p.y * 42)))
  return luar.pattern.mix({ 2.2, 0.9, 0.22 }, { 0.8, 0.14, 0.02 }, (p.y / 0.3) ^ 2) * (0.4 + 0.6 * rib)
end
local paper = material.emissive{ color = glow, opacity = 0.8, lamp = false }
local lantern = luar.sphere{ radius = 0.3, material = paper }
  | luar.cylinder{ from = { 0, -0.32, 0 }, to = { 0, -0.27, 0 }, radius = 0.13, material = timber }
  | luar.cylinder{ from = { 0, 0.27, 0 }, to = { 0, 0.32, 0 }, radius = 0.13, material = timber }

for _, place in ipairs{ vec3(-1.9, 0.32, 1), vec3(1.15, 0.32, 0.9) } do
  scene:add(lantern:translate(place))
  scene:add(luar.light.point{ position = place - { 0, 0.07, 0 }, color = "#ffb868", intensity = 36 })
end
for z = 6, 36, 5 do
  scene:add(lantern:translate(0.27 * z - 1.3, 0.32, z + 2))
  scene:add(lantern:translate(0.27 * z + 1.5, 0.32, z))
end
scene:add(luar.light.sun{ direction = MOON, color = "#9db4ff", intensity = 0.5 })
return scene
