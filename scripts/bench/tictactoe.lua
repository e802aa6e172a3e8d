--- The game's frame rate at a fixed 1280x720, sampled over a whole game. It should be 30 on two cores.
--- A frame is all that the app does but hand the pixels to a window.
--- Usage: make bench BENCH="tictactoe [THREADS]"
local harness = require "harness"
local luar = require "luar"
local new_app = require "luar.tictactoe.app"
local settings = require("luar.tictactoe.settings").read()

local THREADS = math.tointeger(arg[1]) or 2
local STEPS_A_FRAME, STEPS_SKIPPED = 2, 14

settings.Game.Volume = 0

local function time_game(name, tilt)
  math.randomseed(1)
  local app = new_app(settings)
  app.rays, app.scene.options.threads = 1, THREADS
  app.game.view.tilt = tilt or app.game.view.tilt
  local driver <close> = app:headless{ size = { 1280, 720 } }
  local times, total, cpu = {}, 0, 0
  while not app.game.headline do
    for _ = 1, STEPS_SKIPPED do app.game:step(app.step) end
    local start, cpu_start = luar.clock(), os.clock()
    driver.backend.time = driver.backend.time + (STEPS_A_FRAME - 1) * app.step
    driver:frames()
    times[#times + 1] = 1000 * (luar.clock() - start)
    total, cpu = total + times[#times], cpu + 1000 * (os.clock() - cpu_start)
  end
  print(("%-11s %5.1f frames a second; ms a frame: median %.1f, 95th percentile %.1f, of CPU %.1f")
    :format(name, 1000 * #times / total, harness.quantile(times, 0.5), harness.quantile(times, 0.95),
      cpu / #times))
end

time_game("usual view")
time_game("lowest view", -settings.Game.MinPhi)
