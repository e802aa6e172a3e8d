--- A street for a lidar to scan: uneven ground, houses, posts, trees of spheres, and round meshes for cars.
local luar = require "luar"

local BLOCKS = 20

local function grid_mesh(columns, rows, place)
  local positions, indices = {}, {}
  for row = 0, rows do
    for column = 0, columns do
      positions[#positions + 1] = place(column / columns, row / rows)
      local corner = row * (columns + 1) + column + 1
      if row < rows and column < columns then
        indices[#indices + 1] = { corner, corner + columns + 1, corner + 1 }
        indices[#indices + 1] = { corner + 1, corner + columns + 1, corner + columns + 2 }
      end
    end
  end
  return luar.mesh{ positions = positions, indices = indices }
end

local scene = luar.scene()
scene:add(grid_mesh(250, 250, function(u, v)
  local x, z = 250 * u - 125, 250 * v - 125
  return { x, 0.15 * luar.noise.perlin(x / 5, 0, z / 5), z }
end))
local car = grid_mesh(100, 50, function(u, v)
  local around, down = 2 * math.pi * u, math.pi * v
  local ring = math.sin(down)
  return { 0.9 * ring * math.cos(around), 0.8 + 0.7 * math.cos(down), 2.1 * ring * math.sin(around) }
end)
local leaves = {}
for i = 1, 400 do leaves[i] = luar.vec3(math.random() - 0.5, math.random() + 1, math.random() - 0.5) * 3 end
local trunk = luar.cylinder{ to = { 0, 4, 0 }, radius = 0.2 }
local tree = luar.group{ trunk, luar.spheres{ centers = leaves, radius = 0.18 } }
for block = -BLOCKS // 2, BLOCKS // 2 do
  for side = -1, 1, 2 do
    local z, height = 12 * block, 6 + 10 * math.random()
    scene:add(luar.box{ center = { 15 * side, height / 2, z }, size = { 10, height, 10 } })
    scene:add(tree:translate(8 * side, 0, z + 3))
    scene:add(luar.cylinder{ from = { 6.5 * side, 0, z }, to = { 6.5 * side, 5, z }, radius = 0.08 })
    scene:add(car:translate(4.5 * side, 0, z + 6 * math.random()))
  end
end
return scene
