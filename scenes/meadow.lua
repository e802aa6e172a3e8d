-- A meadow in the afternoon sun, in metres. Every blade, stalk and petal is a tube.
local luar = require "luar"
local material, noise, pattern, vec3 = luar.material, luar.noise, luar.pattern, luar.vec3

local EYE, UP = vec3(0, 0.66, 0), vec3(0, 1, 0)

local function between(low, high) return low + (high - low) * math.random() end
local function level_direction(angle) return vec3(math.cos(angle), 0, math.sin(angle)) end

local function ground(x, z)
  local distance = math.sqrt(x * x + z * z)
  local hills = 9 + 16 * noise.fbm({ x / 130, 0.3, z / 130 }, 4)
  return hills * pattern.smoothstep(25, 330, distance) + 0.5 * noise.perlin(x / 9, 0.5, z / 9)
end

--- A place in view, and how much thicker things must be there to make up for being fewer.
local function scatter(nearest, farthest)
  local distance = nearest * (farthest / nearest) ^ math.sqrt(math.random())
  local place = level_direction(between(-0.6, 0.6) - math.pi / 2) * distance
  return place + UP * ground(place.x, place.z), math.max(1, distance / 4)
end

local plants = { points = {}, counts = {}, radii = {}, colors = {}, smooth = true }

--- It leaves `from` along `rise`, and bends over by `lean`. Gives its tip.
local function strand(from, rise, lean, radii, color)
  local tip
  for i, radius in ipairs(radii) do
    local t = (i - 1) / (#radii - 1)
    tip = from + rise * t + lean * t ^ 2
    table.insert(plants.points, tip)
    table.insert(plants.radii, radius)
  end
  table.insert(plants.counts, #radii)
  table.insert(plants.colors, color)
  return tip
end

local function stalk(root, height, radius)
  local lean = level_direction(between(0, 7)) * between(0, 0.2) + vec3(0.1, -0.03, 0)
  return strand(root, UP * height, lean * height, { radius, radius, 0.7 * radius }, "#7d9636")
end

local function flower(root, size, petals, color, heart)
  local head = stalk(root, between(0.24, 0.54), 0.05 * size)
  local facing = (UP + vec3(between(-0.6, 0.6), 0, between(0, 1.2))):unit()
  local side = facing:cross{ 1, 0, 0 }:unit()
  local radii = { size / petals, 2 * size / petals, 1.6 * size / petals }
  for i = 1, petals do
    local angle = 2 * math.pi * i / petals
    local out = (side * math.cos(angle) + facing:cross(side) * math.sin(angle)) * size
    strand(head, out + facing * (0.3 * size), facing * (-0.2 * size), radii, color)
  end
  strand(head, facing * (0.1 * size), vec3(), { 0.28 * size, 0.26 * size }, heart)
end

local greens = pattern.ramp{ "#2f5f17", "#5d8f22", "#9db33b", "#d2c169" }
math.randomseed(3)
for _ = 1, 90000 do
  local root, thick = scatter(0.7, 50)
  local patch = noise.perlin(root.x * 0.7, 0.5, root.z * 0.7)
  local height, radius = between(0.1, 0.38) * (1 + 0.5 * patch), between(0.0012, 0.0024) * thick
  local lean = level_direction(between(0, 7)) * between(0.1, 0.6) + vec3(0.15, -0.15, 0)
  local color = greens(between(0.1, 0.8) - 0.5 * patch)
  strand(root, UP * height, lean * height, { radius, 0.9 * radius, 0 }, color)
end
for _ = 1, 900 do
  local root, thick = scatter(1, 20)
  local ear = stalk(root, between(0.42, 0.62), 0.0006 * thick)
  strand(ear, vec3(0.02, 0.06, 0), vec3(0.015, -0.01, 0), { 0.001 * thick, 0.003 * thick, 0 }, "#e0c98c")
end
for _ = 1, 900 do flower(scatter(0.6, 13), between(0.02, 0.028), 16, "#fffdf5", "#f2b705") end
for _ = 1, 200 do flower(scatter(0.8, 14), between(0.014, 0.018), 9, "#4f6df0", "#2c2a86") end
for _ = 1, 500 do flower(scatter(0.9, 20), between(0.01, 0.014), 6, "#ffd20a", "#e8a005") end
for _ = 1, 220 do flower(scatter(0.9, 25), between(0.016, 0.021), 5, "#e3260f", "#2a1216") end

local scene = luar.scene{
  camera = luar.camera{ eye = EYE, target = { 0, 0.44, -2 }, fov = 30, aperture = 0.009, focus = 1.4 },
  sky = luar.daylight{ elevation = 17, azimuth = -108, haze = 1.5 },
  fog = { start = 15, range = 600 },
  render = { tone_map = "filmic", exposure = 0.9 },
}
scene:add(luar.tubes(plants):with(material.principled{ roughness = 0.4, specular = 0.6 }))

local turf = material.matte{ color = function(p)
  return greens(0.4 + 0.6 * noise.fbm(p / 40, 4)) * pattern.clamp(p:length() / 40, 0.25, 0.7)
end }
scene:add(luar.heightfield{ height = ground, size = 800, resolution = 1025, material = turf })
return scene
