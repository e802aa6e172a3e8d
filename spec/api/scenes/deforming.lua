-- Shapes that take new values: from the host's array `particles`, from lists, and while a shutter is open.
local luar = require "luar"

local function host_array() return rawget(_G, "particles") end

local count = #host_array() // 3
local SHEET = { -1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0.2, -1 }
local POINTS = { 0, 0, 0, 0, 1, 0, 1, 1, 0 }

local function add_small_shapes(scene)
  local sheet = scene:add(luar.mesh{ positions = SHEET, indices = { 1, 2, 3, 1, 3, 4 }, smooth = 60 })
  local wire = scene:add(luar.tube{ points = POINTS, smooth = true, colors = POINTS })
  local balls = luar.spheres{ centers = POINTS, radii = { 0.1, 0.2, 0.1 } }
  local lamps = scene:add(balls:clip(luar.box{ size = 3 }):with(luar.material.emissive()))
  return function(time)
    sheet:update{ positions = { -1, time, table.unpack(SHEET, 3) } }
    sheet:update{ colors = luar.array("uint8", ("abc"):rep(4)) }
    wire:update{ radius = 0.1 + time }
    lamps:update{ centers = { time, table.unpack(POINTS, 2) } }
  end
end

local CAMERA = { eye = { 0, 2, 4 } }
local blurred = luar.scene{ camera = CAMERA, animation = { steps = 1 } }
local move_blurred = add_small_shapes(blurred)
function blurred.update(_, _, time) move_blurred(time) end
local picture = blurred:render{ size = { 2, 2 }, samples = 1, frame = 2, shutter = 1, threads = 1 }

local scene = luar.scene{ camera = CAMERA, render = { mode = "whitted" }, sky = picture:get(0, 0) + 0.5 }
local move = add_small_shapes(scene)
local dust = scene:add(luar.spheres{ centers = host_array(), radius = 0.2 / count ^ (1 / 3) })
local bytes = {}
for i = 1, count // 3 do bytes[i] = string.pack("fffffffff", i, 0, 0, i + 1, 0, 0, i, 1, 0) end
local teeth = luar.array("float", table.concat(bytes))
local saw = scene:add(luar.mesh{ positions = teeth }:scale(3 / count, 1, 1))
local first = host_array()
function scene.update(_, _, time)
  move(time)
  for _, values in ipairs{ first, first, host_array() } do dust:update{ centers = values } end
  saw:update{ positions = teeth }
end
return scene
