--- The stock stages of luar.pipeline beside flat mode, on the stock ball and on a picture full of shapes.
--- Usage: make bench BENCH="pipeline [THREADS]"
local harness = require "harness"
local luar = require "luar"

local THREADS, ROUNDS = math.tointeger(arg[1]), 25

local function crowd()
  local scene = luar.scene{ sky = "#999999" }
  scene:add(luar.plane{ material = luar.material.matte{ color = luar.pattern.checker() } })
  math.randomseed(1)
  for i = 0, 2499 do
    local look = luar.material.matte{ color = { math.random(), math.random(), math.random() } }
    scene:add(luar.sphere{ center = { i % 50 - 25, 0.4, i // 50 - 25 }, radius = 0.4, material = look })
  end
  return { scene = scene, camera = luar.camera{ eye = { 0, 14, 22 } } }
end

local function milliseconds(action)
  collectgarbage()
  return 1000 * harness.seconds(action)
end

local function compare(name, setting, width, height)
  local stages = luar.pipeline.stages()
  table.insert(stages, 4, function() return setting end)
  local cast, arguments = luar.pipeline(stages), { width = width, height = height, threads = THREADS }
  local results = cast(arguments)
  local options = { size = { width, height }, mode = "flat", samples = 1, threads = THREADS }
  results.scene.camera = results.camera
  local staged, flat = math.huge, math.huge
  for _ = 1, ROUNDS do
    staged = math.min(staged, milliseconds(function() cast(arguments) end))
    flat = math.min(flat, milliseconds(function() results.scene:render(options) end))
  end
  print(("%-6s %4d x %-4d  pipeline %6.2f ms, flat %6.2f ms, ratio %.2f")
    :format(name, width, height, staged, flat, staged / flat))
end

for _, size in ipairs{ { 640, 480 }, { 1280, 720 }, { 3840, 2160 } } do
  compare("ball", nil, table.unpack(size))
  compare("crowd", crowd(), table.unpack(size))
end
