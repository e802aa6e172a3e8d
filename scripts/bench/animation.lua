--- What an animation costs beyond its pictures, in processor time on one thread.
--- Usage: make bench BENCH=animation
local harness = require "harness"
local luar = require "luar"

local FRAMES = 30

local function crowd()
  local scene = luar.scene{ camera = { eye = { 0, 30, 60 } }, animation = { length = 10 } }
  for i = 1, 300000 do
    scene:add(luar.sphere{ center = { i % 70, i // 70 % 70, -i // 4900 }, radius = 0.3 })
  end
  local ball = scene:add(luar.sphere())
  function scene.update(_, dt) ball:translate(dt, 0, 0) end
  return scene
end

--- A ball that crosses `reach` of the picture's width while the shutter is open.
local function shot(reach)
  local scene = luar.scene{ camera = { eye = { 0, 2, 8 }, target = { 0, 1, 0 } }, sky = "#bcd4ee" }
  scene:add(luar.plane{ material = luar.material.matte{ color = luar.pattern.checker() } })
  scene:add(luar.light.sun())
  local paint = luar.material.plastic{ color = "#e03010" }
  local ball = scene:add(luar.sphere{ center = { -5 * reach, 1, 0 }, material = paint })
  function scene.update(_, dt) ball:translate(600 * reach * dt, 0, 0) end
  return scene
end

local function example(name)
  return function() return luar.load_scene(("scenes/%s.lua"):format(name)) end
end

print("Stepping, building and setting up a frame of 16x9")
for _, case in ipairs{
  { "turntable", example "turntable" }, { "opera", example "opera" }, { "rain", example "rain" },
  { "300,000 still spheres", crowd },
} do
  local scene = case[2]()
  local function draw(frame)
    scene:render{ size = { 16, 9 }, mode = "whitted", samples = 1, threads = 1, frame = frame }
  end
  draw(30)
  local taken = harness.processor_seconds(function()
    for frame = 31, 30 + FRAMES do draw(frame) end
  end)
  print(("  %-24s %6.2f ms"):format(case[1], 1000 * taken / FRAMES))
end

print("A frame of 640x360 in path mode, sharp and with a shutter of 0.5")
for _, case in ipairs{
  { "turntable", example "turntable", 10 }, { "opera", example "opera", 690 },
  { "a ball, 3% of the width", function() return shot(0.03) end, 1 },
  { "a ball, half the width", function() return shot(0.5) end, 1 },
} do
  local function time(shutter)
    local scene = case[2]()
    local options = { size = { 640, 360 }, mode = "path", threads = 1, frame = case[3], shutter = shutter }
    return harness.processor_seconds(function() scene:render(options) end)
  end
  local sharp, blurred = time(0), time(0.5)
  print(("  %-24s %6.2f s %6.2f s  %.2fx"):format(case[1], sharp, blurred, blurred / sharp))
end
