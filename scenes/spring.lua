-- A hot spring at dusk, in particle water: a spout pours, a float falls in, and steam drifts off.
-- `luar view` shows it moving.
local luar = require "luar"
local material, noise, pattern, vec3 = luar.material, luar.noise, luar.pattern, luar.vec3

local SUN = vec3(-0.8, 0.55, -0.35):unit()
local RADIUS, DEPTH, DROP_EVERY = 0.17, 0.32, 5

local function sky(direction)
  local glow = math.max(direction:dot(SUN), 0) ^ 4
  local low = pattern.mix({ 0.8, 0.75, 0.85 }, { 3.2, 1.9, 0.9 }, glow)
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

local pool = luar.fluid{
  min = { -1.4, -DEPTH, -1 }, max = { 1.4, 0, 1 }, spacing = 0.032, layers = 10, sleeps = false,
  heat = 0.7, wisp_size = 0.4, steam_color = { 1, 0.92, 0.85 },
}
local scene = luar.scene{
  camera = luar.camera{ eye = { 0.9, 1.25, 2.5 }, target = { -0.05, 0.02, 0 }, fov = 34 },
  sky = sky,
  ambient = { 0.3, 0.33, 0.42 },
  render = { mode = "whitted" },
}
scene:add(luar.light.sun{ direction = SUN, color = { 1, 0.8, 0.58 }, intensity = 4.5 })
scene:add(pool:shape{ material = material.glass{ ior = 1.333, absorption = { 2.2, 0.45, 0.4 } } })

local stone, wood = material.plastic{ color = granite, shininess = 60 }, material.plastic{ color = boards }
local hollow = luar.box{ size = { 2.8, 2, 2 } }
scene:add((luar.box{ center = { 0, -0.2, 0 }, size = { 3.2, 0.58, 2.4 } } - hollow):with(stone))
scene:add((luar.box{ center = { 0, -0.25, 0 }, size = { 14, 0.58, 8 } } - hollow:scale(1.1)):with(wood))
scene:add(luar.plane{ point = { 0, -DEPTH, 0 }, material = material.matte{ color = pebbles } })

for _, rock in ipairs{ { -1.15, -0.05, -0.75, 0.42 }, { -0.62, -0.12, -0.92, 0.27 }, { 1.1, -0.12, -0.7, 0.3 } } do
  local ball = { center = { table.unpack(rock, 1, 3) }, radius = rock[4] }
  pool:obstacle(ball)
  scene:add(luar.sphere(ball):with(stone))
end

local mouth, source = vec3(-0.75, 0.58, -0.45), vec3(-1.9, 0.8, -1.3)
local along = (mouth - source):unit()
local bore = luar.cylinder{ from = source, to = mouth + along, radius = 0.05 }
local bamboo = material.plastic{ color = "#a8a04c" }
scene:add((luar.cylinder{ from = source, to = mouth, radius = 0.062 } - bore):with(bamboo))
scene:add(luar.cylinder{ from = source - vec3(0, 1, 0), to = source + vec3(0, 0.2, 0), radius = 0.09 }:with(bamboo))
pool:spout{ position = mouth - along * 0.03, velocity = along * 1.2, flow = 0.006 }

--- It falls, plunges, and bobs until it is dropped again.
local float = { height = 3, speed = 0, body = pool:body{ radius = RADIUS, position = { 0, 9, 0 } } }
local node = scene:add(luar.sphere{ radius = RADIUS, material = material.plastic{ color = "#e8431c" } })

function scene.update(_, dt, time)
  if time % DROP_EVERY < dt then float.height, float.speed = 3, 0 end
  local wet = float.body:immersion()
  float.speed = (float.speed + 9.8 * (2 * wet - 1) * dt) * math.exp(-22 * wet * dt)
  float.height = math.max(float.height + float.speed * dt, RADIUS - DEPTH)
  float.body:move{ 0.35, float.height, 0.15 }
  node:place(luar.transform.translate(0.35, float.height, 0.15))
  pool:step(dt)
end

for _ = 1, 55 do scene:step(1 / 60) end
return scene
