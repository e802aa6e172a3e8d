--- The viewer's memory over an hour's worth of frames, and over a thousand reloads of which some fail.
--- Usage: make bench BENCH="soak [FRAMES] [RELOADS] [SCENE]"
local harness = require "harness"
local view = require "luar.viewers.scene"

local FRAMES, RELOADS = math.tointeger(arg[1]) or 60 * 60 * 60, math.tointeger(arg[2]) or 1000
local SCENE = assert(require("luar.core").real_path(arg[3] or "scenes/chess.lua"))
local READINGS = 10

--- Prints the most that was resident in each tenth of the run.
local function soak(name, count, act)
  io.write(("%7d %-8s MB:"):format(count, name))
  local most = 0
  for i = 1, count do
    act(i)
    if i % (count // 1000 + 1) == 0 then most = math.max(most, harness.mebibytes("VmRSS")) end
    if i % (count // READINGS) == 0 then
      io.write((" %.1f"):format(most)):flush()
      most = 0
    end
  end
  print()
end

local stem = os.tmpname()
local path = stem .. ".lua"
local function save(ending)
  harness.write(path, ("local luar = require 'luar' luar.param('spare', 1, { 0, 2 })\n"
    .. "local scene = luar.load_scene(%q) %s"):format(SCENE, ending))
end

save("return scene")
local app = view(path)
local driver <close> = app:headless{ cells = true, size = { 48, 12 } }
app.rays = 1
driver:send{ type = "keydown", key = "left", scancode = "left" }
soak("frames", FRAMES, function() driver:frames() end)
assert(driver.loop.frames >= FRAMES)

soak("reloads", RELOADS, function(i)
  local scene, fails = app.scene, i % 10 == 5
  save(fails and "error('on purpose')" or "return scene -- " .. i)
  repeat driver:frames() until fails and app.problem or app.scene ~= scene
end)
os.remove(path)
os.remove(stem)
