--- A scene orbiting in `luar view`, on a real screen, and the time from saving it to its first new frame.
--- Usage: make bench BENCH="live window|terminal [SCENE] [SECONDS]"
--- A window is 1280 x 720, on a screen of at least 1440 x 800. For the terminal, make it 200 x 50 first.
local harness = require "harness"
local luar = require "luar"
local view = require "luar.viewers.scene"

local TERMINAL, SCENE, SECONDS = arg[1] == "terminal", arg[2] or "scenes/chess.lua", tonumber(arg[3]) or 5
local WARM_UP_SECONDS, SAVES = 1, 20

--- Calls `after` once `owner[name]` has run, with the seconds that it took.
local function time(owner, name, after)
  local original = owner[name]
  owner[name] = function(...)
    local start = luar.clock()
    local result = original(...)
    after(luar.clock() - start)
    return result
  end
end

local function orbit(name, rays)
  local app, frames, busy, presenting, scales, ray_counts = view(SCENE), 0, 0, 0, {}, {}
  local start, counting
  local function count_presenting(seconds) presenting = presenting + (counting and seconds or 0) end
  time(app, "load", function()
    local loop = assert(app.loop)
    app.rays, start = rays, luar.clock() + WARM_UP_SECONDS
    loop.input:follow({ type = "keydown", key = "kp0", scancode = "left" }, false)
    time(getmetatable(loop.picture), "expose", count_presenting)
    time(loop.backend, "present", count_presenting)
    function loop.chrome.time_frame(chrome, seconds)
      getmetatable(chrome).time_frame(chrome, seconds)
      if counting then frames, busy = frames + 1, busy + seconds end
      table.insert(scales, loop.picture.scale)
      table.insert(ray_counts, loop.picture.rays)
      counting = luar.clock() >= start
      if luar.clock() >= start + SECONDS then app:quit() end
    end
  end)
  app:run{ terminal = TERMINAL }
  counting = false
  print(("%-16s %5.1f frames a second, %5.2f ms each, of which %4.1f%% presenting; %d rays at %.0f%%")
    :format(name, frames / SECONDS, 1000 * busy / frames, 100 * presenting / busy,
      harness.quantile(ray_counts, 0.5), 100 * harness.quantile(scales, 0.5)))
end

--- Each save comes from another process, as an editor's would, at some moment of the refining.
local function reload()
  local stem = os.tmpname()
  local path, delays = stem .. ".lua", {}
  local scene = require("luar.core").real_path(SCENE)
  harness.write(path, ("return require('luar').load_scene(%q)"):format(scene))
  local app, offset, saver, shown = view(path), io.popen("date +%s.%N"):read("n") - luar.clock(), nil, nil
  local function on_frame()
    if app.scene == shown then return end
    if saver then delays[#delays + 1] = luar.clock() + offset - saver:read("n") end
    if saver then saver:close() end
    if #delays == SAVES then return app:quit() end
    shown = app.scene
    saver = io.popen(("sleep %.3f; date +%%s.%%N; echo >>%s"):format(0.3 + 0.017 * #delays, path))
  end
  time(app, "load", function() time(app.loop.backend, "present", on_frame) end)
  app:run{ terminal = TERMINAL }
  os.remove(stem)
  os.remove(path)
  print(("%-16s %5.1f ms at the median, %5.1f at worst")
    :format("save to frame", 1000 * harness.quantile(delays, 0.5), 1000 * harness.quantile(delays, 1)))
end

orbit(TERMINAL and "four rays" or "full resolution", TERMINAL and 4 or 1)
orbit("under the budget")
reload()
