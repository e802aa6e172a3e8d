--- What more lamps cost in path mode: one room, with the same power divided among more and more.
--- Usage: make bench BENCH=lamps
local harness = require "harness"
local luar = require "luar"

for _, count in ipairs{ 10, 100, 1000, 10000 } do
  math.randomseed(1)
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 4, 14 }, target = { 0, 1, 0 } }, sky = 0 }
  scene:add(luar.plane())
  scene:add(luar.torus{ center = { 0, 0.6, 0 }, major = 2, minor = 0.6 })
  local glow = luar.material.emissive{ intensity = 20000 / count }
  for _ = 1, count do
    local center = { 16 * math.random() - 8, 2 + 3 * math.random(), 16 * math.random() - 8 }
    scene:add(luar.sphere{ center = center, radius = 0.03, material = glow })
  end
  local least = harness.least(3, function()
    local _, report = scene:render{ size = { 320, 180 }, mode = "path", samples = 32, threads = 1 }
    return report.render_seconds
  end)
  print(("%5d lamps %6.3f s"):format(count, least))
end
