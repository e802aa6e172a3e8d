-- Enough triangles, spheres and particles to be shared among threads, and enough copies to become instances.
local luar = require "luar"

local function scattered(count)
  local numbers = {}
  for i = 1, 3 * count do numbers[i] = math.random() / 50 + i / count / 3 end
  return numbers
end

local indices = {}
for i = 1, 30000 do indices[i] = i end
local scene = luar.scene{ camera = luar.camera{ eye = { 0, 1, 4 } }, render = { mode = "whitted" } }
local straw = luar.mesh{ positions = scattered(#indices), indices = indices }
scene:add(straw)
scene:add(straw:translate(1, 0, 0))
scene:add(luar.spheres{ centers = scattered(10000), radius = 0.01 }:translate(-1, 0, 0))

local crowd = luar.sphere{ radius = 0.01 }
for level = 1, 5 do
  local copies = {}
  for i = 1, 8 do copies[i] = crowd:translate(i * 3 ^ level / 1000, 0, 0):rotate(45 * i, { level, 1, 1 }) end
  crowd = luar.group(copies)
end
scene:add(crowd)

local lake = luar.fluid{
  min = { -4, -1.6, -4 }, max = { 4, -1, 4 }, spacing = 0.2, sleeps = false, threads = 3,
}
lake:step(0.01)
assert(lake:count() > 4096)
scene:add(lake:shape())
return scene
