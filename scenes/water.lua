-- A ball, a ring and a little rain in a tiled pool. `luar view` shows it moving.
local luar = require "luar"
local noise, pattern = luar.noise, luar.pattern

local SUN = luar.vec3(-0.5, 1, 0.25):unit()

local function sky(direction)
  local rise = math.max(direction.y, 0)
  local blue = pattern.mix({ 1, 1.3, 1.6 }, { 0.15, 0.45, 1.1 }, rise ^ 0.5)
  local overhead = direction / (rise + 0.25)
  return pattern.mix(blue, { 3, 3.3, 3.4 }, pattern.smoothstep(0.05, 0.5, noise.perlin(overhead * 1.3)))
end

local function tiles(p)
  local x, z = p.x * 1.6, p.z * 1.6
  local glaze = pattern.mix("#8fd0d8", "#d8efe8", noise.hash(x, z))
  local to_edge = 0.5 - math.max(math.abs(x % 1 - 0.5), math.abs(z % 1 - 0.5))
  return pattern.mix("#6fa6b8", glaze, pattern.smoothstep(0.02, 0.06, to_edge))
end

local pool = luar.water{ size = 512, depth = 3, swell = 0.016 }
local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 4.2, 6.5 }, target = { 0, -0.5, 0 }, fov = 40 },
  sky = sky,
  render = { mode = "whitted" },
  ambient = { 0.16, 0.26, 0.38 },
  update = function(_, dt) pool:step(dt) end,
}
scene:add(luar.light.sun{ direction = SUN, color = { 1, 0.95, 0.85 }, intensity = 2.5 })
scene:add(pool:shape{ absorption = { 0.36, 0.075, 0.04 } })
scene:add(luar.plane{ point = { 0, -3, 0 }, material = luar.material.matte{ color = tiles } })

local function segments(p)
  return math.floor(math.atan(p.z, p.x) * 4 / math.pi) % 2 == 0 and "#f03c28" or "#fff8ec"
end
local ring = luar.torus{ major = 0.75, minor = 0.26, material = luar.material.plastic{ color = segments } }
local ball = luar.sphere{ radius = 0.45, material = luar.material.plastic{ color = "#ffc21a" } }
pool:float(scene:add(ring:translate(0, 0.06, 0)), { position = { -1.6, 0, -0.4 }, radius = 1 })
pool:float(scene:add(ball:translate(0, 0.15, 0)), { position = { 1.4, 14, 0.8 }, radius = 0.45 })
pool:rain(scene, { rate = 5, area = 10 })

for _ = 1, 75 do scene:step(1 / 30) end
return scene
