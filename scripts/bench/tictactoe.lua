--- The game's frame rate at a fixed 1280x720, over a whole game in the rain. It should be 30 on two cores.
--- A frame is all that the app does but hand the pixels to a window.
--- Usage: build/luar run scripts/bench/tictactoe.lua [THREADS]
local luar = require "luar"
local new_app = require "luar.tictactoe.app"
local settings = require("luar.tictactoe.settings").read()

local THREADS, STEPS_A_FRAME = math.tointeger(arg[1]) or 2, 2

settings.Game.Volume = 0

local function time_game(name, tilt)
  math.randomseed(1)
  local app = new_app(settings)
  app.rays, app.scene.options.threads = 1, THREADS
  app.game.view.tilt = tilt or app.game.view.tilt
  local driver <close> = app:headless{ size = { 1280, 720 } }
  local times, began, cpu_began = {}, luar.clock(), os.clock()
  while not app.game.headline do
    local start = luar.clock()
    driver.backend.time = driver.backend.time + (STEPS_A_FRAME - 1) * app.step
    driver:frames()
    times[#times + 1] = 1000 * (luar.clock() - start)
  end
  local rate, cpu = #times / (luar.clock() - began), 1000 * (os.clock() - cpu_began) / #times
  table.sort(times)
  print(("%-11s %5.1f frames a second; ms a frame: median %.1f, 95th percentile %.1f, of CPU %.1f")
    :format(name, rate, times[#times // 2], times[#times * 95 // 100], cpu))
end

time_game("usual view")
time_game("lowest view", -settings.Game.MinPhi)
