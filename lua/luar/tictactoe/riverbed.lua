--- The floor's own texture: a bed of pebbles, modelled and photographed from above when the game starts.
local luar = require "luar"

local vec3 = luar.vec3

local SIDE = 768 -- pixels
local STONES = {
  "#d9d2c2", "#c9bfa8", "#b9b4aa", "#e6e0d2", "#b4b8b8",
  "#cdb48e", "#9aa0a4", "#d2ab84", "#d8c9a8", "#c0b8a4",
}
--- Tries and radius, in a tile of side 1. Large stones go first, and small ones fill the gaps.
local GRADES = { { 26, 0.042 }, { 260, 0.028 }, { 900, 0.018 }, { 1800, 0.011 } }
local BINS = 12 -- along a side, each as wide as the largest stone

local function random(number, purpose)
  return luar.noise.hash(number, purpose, 7)
end

local function around_tile(difference)
  return (difference + 0.5) % 1 - 0.5
end

local function bin_at(bins, x, z)
  local number = math.floor(x * BINS) % BINS * BINS + math.floor(z * BINS) % BINS
  bins[number] = bins[number] or {}
  return bins[number]
end

local function has_room(bins, x, z, radius)
  for neighbour = 0, 8 do
    for _, other in ipairs(bin_at(bins, x + (neighbour % 3 - 1) / BINS, z + (neighbour // 3 - 1) / BINS)) do
      local gap = 0.82 * (radius + other.radius)
      if around_tile(x - other.x) ^ 2 + around_tile(z - other.z) ^ 2 < gap * gap then return false end
    end
  end
  return true
end

local function scatter()
  local stones, bins, number = {}, {}, 0
  for _, grade in ipairs(GRADES) do
    for _ = 1, grade[1] do
      number = number + 1
      local x, z, radius = random(number, 1), random(number, 2), grade[2] * (0.8 + 0.3 * random(number, 3))
      if has_room(bins, x, z, radius) then
        stones[#stones + 1] = { x = x, z = z, radius = radius, number = number }
        table.insert(bin_at(bins, x, z), stones[#stones])
      end
    end
  end
  return stones
end

--- Lit from the upper left, and darker down where little sky would reach.
local function stone_material(color)
  local light = vec3(-0.35, 0.85, -0.4):unit()
  color = luar.color(color)
  return luar.material.matte{ color = function(p, hit)
    local mottling = 1 + 0.22 * luar.noise.fbm(p * 1.7, 4, 2.4, 0.65)
    local openness = luar.pattern.smoothstep(-0.002, 0.012, hit.position.y)
    return color * (mottling * (0.42 + 0.68 * math.max(hit.normal:dot(light), 0)) * (0.55 + 0.45 * openness))
  end }
end

local function add_stone(scene, stone, materials)
  local number, radius = stone.number, stone.radius
  local length = 1.05 + 0.3 * random(number, 4)
  local material = materials[1 + math.floor(random(number, 5) * #materials)]
  local shape = luar.sphere{ center = { number, 0, 0 }, material = material }:translate(-number, 0, 0)
    :scale(radius * length, radius * 0.6, radius / length):rotate(360 * random(number, 6), { 0, 1, 0 })
  -- A stone that crosses an edge comes in again at the opposite one.
  for copy = 0, 8 do
    local x, z = stone.x - 1.5 + copy % 3, stone.z - 1.5 + copy // 3
    local shows = math.max(math.abs(x), math.abs(z)) < 0.5 + 1.5 * radius
    if shows then scene:add(shape:translate(x, 0.002, z)) end
  end
end

--- It repeats without a seam.
---@return luar.Image
return function()
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 1, 0 }, orthographic = true, height = 1 } }
  local materials, sand = {}, luar.color("#d2c6aa")
  for i, color in ipairs(STONES) do materials[i] = stone_material(color) end
  for _, stone in ipairs(scatter()) do add_stone(scene, stone, materials) end
  scene:add(luar.plane{ material = luar.material.matte{
    color = function(p) return sand * (0.6 + 0.3 * luar.noise.hash(p * 400)) end,
  } })
  return (scene:render{ size = { SIDE, SIDE }, mode = "flat", samples = 2 })
end
