-- Mountains round a lake, in kilometres: one height field, and a forest of tubes.
local luar = require "luar"
local material, noise, pattern, vec3 = luar.material, luar.noise, luar.pattern, luar.vec3
local mix, smoothstep = pattern.mix, pattern.smoothstep

--- Sharp ridges, whose finer octaves fade out in the valleys, as if those had filled with scree.
local function ridges(x, z)
  local sum, size, weight = 0, 1, 1
  for octave = 1, 10 do
    local ridge = (1 - math.abs(noise.perlin(x, 0.5 + octave, z)) * 1.5) ^ 2 * weight
    sum, size, weight = sum + size * ridge, size * 0.48, math.min(1, 0.25 + 1.2 * ridge)
    x, z = 1.65 * x - 1.2 * z + 3.1, 1.2 * x + 1.65 * z + 1.7
  end
  return sum
end

local function height(x, z)
  local from_lake = luar.vec2(x + 0.5 * noise.perlin(x / 2, 0.5, z / 1.5), 0.42 * (z - 3.6)):length()
  local rise = smoothstep(0.1, 2.2, from_lake) * (0.3 + 0.9 * smoothstep(4, -3, z))
  return (0.05 + rise) * ridges(0.36 * x + 7.3, 0.36 * z + 2.2) - 0.1
end

local function ground(p, hit)
  local patches, level = noise.fbm(p * 6, 5), hit.normal.y
  local rock = mix("#4a4540", "#8f8375", 0.5 + 0.6 * noise.fbm({ p.x * 3, p.y * 22 + p.x * 5, p.z * 3 }, 5))
  local grass = mix("#3d5520", "#87823a", 0.3 + patches + p.y)
  local color = mix(rock, grass, smoothstep(0.52, 0.72, level - 0.25 * p.y + 0.1 * patches))
  return mix(color, "#f4f6fa", smoothstep(0.98, 1.02, 0.66 * p.y + 0.62 * level + 0.08 * patches))
end

local function crags(p) return 0.004 * noise.fbm(p * 45, 4) end

local firs = { points = {}, counts = 2, radii = {}, colors = {} }
math.randomseed(1)
for _ = 1, 160000 do
  local x, z = 6 * math.random() - 3, 7.5 * math.random() - 1.5
  local y = height(x, z)
  if y > 0.004 and y < 0.22 + 0.5 * noise.fbm({ 2 * x, 0.5, 2 * z }, 3) - 0.15 * math.random() then
    local tall = 0.012 + 0.012 * math.random()
    table.move({ x, y, z, x, y + tall, z }, 1, 6, #firs.points + 1, firs.points)
    table.move({ 0.22 * tall, 0 }, 1, 2, #firs.radii + 1, firs.radii)
    table.insert(firs.colors, mix("#1c3519", "#4c6226", math.random() ^ 2))
  end
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 0.1, 5.2 }, target = { 0, 0.3, 0 }, fov = 32 },
  sky = luar.daylight{ elevation = 16, azimuth = 118 },
  fog = { start = 1, range = 45 },
  render = { tone_map = "filmic", exposure = 0.7 },
}
local land = material.matte{ color = ground, bump = crags }
scene:add(luar.heightfield{ height = height, size = 12, resolution = 2049, material = land })
scene:add(luar.tubes(firs))

local function ripples(p) return 0.000025 * noise.fbm(vec3(p.x * 50, 0.5, p.z * 160), 3) end
local water = material.principled{ color = "#0b3b42", ior = 1.33, roughness = 0.03, bump = ripples }
scene:add(luar.plane{ material = water })
return scene
