--- The ripple filter beside a copy of its buffers, and frames of water.
--- Usage: make bench BENCH=water
local harness = require "harness"
local luar = require "luar"

local function time_filter()
  local copy = harness.figures{ harness.program("water_copy") }
  print(("%-44s %7.3f ms"):format("copying both buffers of 1024 x 1024", 1000 * copy))
  local pool <close> = luar.water{ size = 1024, damping = 4 }
  local tick = pool.field:tick_seconds()
  local function report(name)
    local seconds = harness.least_seconds(30, function() pool:step(10 * tick) end) / 10
    print(("%-44s %7.3f ms, %.2f times the copy"):format(name, 1000 * seconds, seconds / copy))
  end
  for _ = 1, 300 do pool:splash{ x = 16 * math.random() - 8, z = 16 * math.random() - 8 } end
  report("a tick, rippling")
  pool:step(17) -- by now e^-90, where denormals would be
  report("a tick, once the ripples have died away")
end

local function time_frames()
  local scene = luar.load_scene("scenes/water.lua")
  local step = harness.least_seconds(30, function() scene:step(1 / 30) end)
  local frame = harness.least_seconds(30, function()
    scene:step(1 / 30)
    scene:render{ size = { 1280, 720 }, mode = "whitted", samples = 1 }
  end)
  print(("%-44s %7.3f ms"):format("a step of scenes/water.lua", 1000 * step))
  print(("%-44s %7.3f ms, %.0f a second"):format("a step and a frame of 1280 x 720", 1000 * frame, 1 / frame))
end

math.randomseed(1)
time_filter()
time_frames()
