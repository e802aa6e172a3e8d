-- A hot spring at dusk, in particle water: a spout pours, a float falls in, and steam drifts off.
-- `luar view` shows it moving.
local luar = require "luar"
local material, noise, pattern, vec3 = luar.material, luar.noise, luar.pattern, luar.vec3

local SUN = vec3(-0.6, 1, 0.25):unit()
local RADIUS, DEPTH, DROP_EVERY, HELD = 0.17, 0.32, 5, 0.7

local function sky(direction)
  local glow = math.max(direction:dot(SUN), 0) ^ 4
  local low = pattern.mix({ 0.9, 0.7, 0.7 }, { 2.5, 2.6, 3 }, glow)
  return pattern.mix(low, { 0.16, 0.3, 0.62 }, math.max(direction.y, 0) ^ 0.6)
end

local function granite(p)
  local blotch = pattern.mix("#3c3d42", "#77726c", 0.5 + 0.7 * noise.fbm(p * 3, 3))
  return blotch * (0.8 + 0.4 * noise.hash(p * 160))
end

local function pebbles(p)
  local nearest, second, which = noise.cells(p.x * 7, p.z * 7)
  local color = pattern.mix("#6f9a96", "#e2dcc4", which)
  return pattern.mix("#24403f", color, pattern.smoothstep(0, 0.22, second - nearest))
end

local function boards(p)
  local board = p.x * 5
  local grain = noise.fbm(vec3(board * 9, math.floor(board), p.z * 1.5 + p.y * 1.5), 3)
  local wood = pattern.mix("#5a3420", "#9a6238", 0.25 + 0.5 * noise.hash(board) + 0.4 * grain)
  return wood * pattern.smoothstep(0, 0.05, 0.5 - math.abs(board % 1 - 0.5))
end

local function cane(p)
  local joint = math.abs(p.y * 2.2 % 1 - 0.5)
  local skin = pattern.mix("#5c6428", "#a89848", 0.5 + 0.8 * noise.perlin(p.x * 60, p.y * 2, p.z * 60))
  return skin * (0.35 + 0.65 * pattern.smoothstep(0.005, 0.025, joint))
end

local function lamplight(p)
  return pattern.mix({ 3.2, 2, 0.8 }, { 1.5, 0.5, 0.1 }, pattern.smoothstep(0.13, 0.25, p:length()))
end

local pool = luar.fluid{
  min = { -1.4, -DEPTH, -1 }, max = { 1.4, 0, 1 }, spacing = 0.032, layers = 10, sleeps = false,
  heat = 0.22, wisp_size = 0.4, steam_color = 1.8,
}
local scene = luar.scene{
  camera = luar.camera{ eye = { 1, 1.05, 2.2 }, target = { -0.08, 0.06, 0 }, fov = 36 },
  sky = sky,
  ambient = { 0.05, 0.09, 0.19 },
  render = { mode = "whitted", tone_map = "filmic" },
}
scene:add(luar.light.sun{ direction = SUN, color = { 0.62, 0.8, 1 }, intensity = 2.8 })
scene:add(pool:shape{ material = material.glass{ ior = 1.333, absorption = { 2.2, 0.45, 0.4 } } })

local function pitting(p) return 0.008 * noise.fbm(p * 9, 4) end
local stone = material.plastic{ color = granite, bump = pitting, shininess = 30 }
local wood = material.plastic{ color = boards }
local hollow = luar.box{ size = { 2.8, 2, 2 } }
scene:add((luar.box{ center = { 0, -0.2, 0 }, size = { 3.2, 0.58, 2.4 } } - hollow):with(stone))
scene:add((luar.box{ center = { 0, -0.25, 0 }, size = { 14, 0.58, 8 } } - hollow:scale(1.1)):with(wood))
scene:add(luar.plane{ point = { 0, -DEPTH, 0 }, material = material.matte{ color = pebbles } })

for _, rock in ipairs{
  { center = { -1.15, -0.05, -0.75 }, radius = 0.42 },
  { center = { -0.62, -0.12, -0.92 }, radius = 0.27 },
  { center = { 1.1, -0.12, -0.7 }, radius = 0.3 },
} do
  pool:obstacle(rock)
  scene:add(luar.sphere(rock):with(stone))
end

local bamboo = material.plastic{ color = cane, shininess = 90 }
local pole = luar.cylinder{ from = { 0, 0, 0 }, to = { 0, 2.6, 0 }, radius = 0.049, material = bamboo }
for i = -62, 22 do scene:add(pole:translate(i * 0.095, -noise.hash(i), -1.9)) end

for _, place in ipairs{ vec3(0.25, 0.24, -1.45), vec3(-1.85, 0.24, -0.1) } do
  local frame = luar.box{ size = { 0.3, 0.4, 0.3 } } - luar.box{ size = { 0.25, 0.32, 1 } }
    - luar.box{ size = { 1, 0.32, 0.25 } }
  local paper = material.emissive{ color = lamplight, opacity = 0.85, lamp = false }
  scene:add(frame:with(material.matte{ color = "#1c1410" }):translate(place))
  scene:add(luar.box{ size = { 0.27, 0.36, 0.27 }, material = paper }:translate(place))
  scene:add(luar.light.point{ position = place, color = { 1, 0.55, 0.2 }, intensity = 14 })
end

local mouth, source = vec3(-0.75, 0.58, -0.45), vec3(-1.9, 0.8, -1.3)
local along = (mouth - source):unit()
local bore = luar.cylinder{ from = source, to = mouth + along, radius = 0.04 }
local pipe = luar.cylinder{ from = source, to = mouth, radius = 0.05 } - bore
scene:add(pipe:with(material.plastic{ color = "#8a8238" }))
scene:add(pole:scale(1.8, 1, 1.8):translate(source.x, -1, source.z))
pool:spout{ position = mouth - along * 0.03, velocity = along * 1.3, flow = 0.002 }

--- It falls, plunges, and bobs until it is dropped again.
local float = { height = 3, speed = 0, body = pool:body{ radius = RADIUS, position = { 0, 9, 0 } } }
local node = scene:add(luar.sphere{ radius = RADIUS, material = material.plastic{ color = "#e8431c" } })

function scene.update(_, dt, time)
  if time % DROP_EVERY < HELD then float.height, float.speed = 3, 0 end
  local wet = float.body:immersion()
  float.speed = (float.speed + 9.8 * (2 * wet - 1) * dt) * math.exp(-22 * wet * dt)
  float.height = math.max(float.height + float.speed * dt, RADIUS - DEPTH)
  float.body:move{ 0.35, float.height, 0.15 }
  node:place(luar.transform.translate(0.35, float.height, 0.15))
  pool:step(dt)
end

for _ = 1, 94 do scene:step(1 / 60) end
return scene
