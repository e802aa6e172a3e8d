--- For specs of apps: small scenes, and reading colours off a screen.
local luar = require "luar"

local live = {}

--- A scene file: a glowing unit ball at the origin on a blue sky, seen from +z. `color` is Lua source.
function live.ball_file(color, prelude)
  return ([[
local luar = require "luar"
%s
local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 8 } }, sky = { 0, 0, 1 } }
scene.options.samples = 4
scene:add(luar.sphere{ material = luar.material.emissive{ color = %s } })
return scene
]]):format(prelude or "", color)
end

function live.ball_scene()
  return load(live.ball_file("{ 1, 0, 0 }"))()
end

function live.ball_app(fields)
  fields.scene = live.ball_scene()
  return luar.app(fields)
end

--- The colour at a place from 0 to 1, by default the middle, of a frame or of cells.
function live.color(driver, u, v)
  local width, height = driver:screen():size()
  local pixel, _, background = driver:screen():get(width * (u or 0.5) // 1, height * (v or 0.5) // 1)
  return background or pixel
end

--- Waits for a real program to do something, and gives what `probe` then gave.
function live.eventually(what, probe)
  local deadline = luar.clock() + 30
  repeat
    local found = { probe() }
    if found[1] then return table.unpack(found) end
    os.execute("sleep 0.02")
  until luar.clock() > deadline
  error("never happened: " .. what, 2)
end

return live
