--- A camera of one's own: a fisheye lens that takes in 200 degrees, from the middle of a ring of columns.
local luar = require "luar"
local material, pattern = luar.material, luar.pattern

local FIELD, COLUMNS, RADIUS, HEIGHT = math.rad(200), 14, 5, 5.5

--- The angle from the axis grows evenly with the distance from the picture's centre.
local function fisheye(x, y)
  local radius = math.sqrt(x * x + y * y)
  if radius > 1 then return nil end
  local off_axis, around = radius * FIELD / 2, math.atan(y, x)
  return { math.sin(off_axis) * math.cos(around), math.sin(off_axis) * math.sin(around), -math.cos(off_axis) }
end

local clear_sky = pattern.ramp{ { 0, "#f1e6d4" }, { 0.2, "#a6c6ec" }, { 1, "#3a6fc4" } }

local function sky(direction)
  local clouds = luar.noise.fbm(direction / (math.abs(direction.y) + 0.25) * { 1.4, 0, 1.4 } + 2.5, 6)
  return pattern.mix(clear_sky(direction.y), 1, pattern.smoothstep(0.05, 0.6, clouds))
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 1.7, 2.4 }, target = { 0, 3.4, 0 }, ray = fisheye },
  sky = sky,
  render = { size = { 900, 900 } },
}

local stone = material.plastic{ color = pattern.marble{ color = "#eadfcd", vein = "#8a6f52" } }
local column = luar.cylinder{ from = { 0, 0, 0 }, to = { 0, HEIGHT, 0 }, radius = 0.32 }
  | luar.box{ center = { 0, 0.15, 0 }, size = { 0.95, 0.3, 0.95 } }
  | luar.box{ center = { 0, HEIGHT - 0.12, 0 }, size = { 0.9, 0.24, 0.9 } }
for i = 1, COLUMNS do
  scene:add(column:translate(RADIUS, 0, 0):rotate(360 * i / COLUMNS, { 0, 1, 0 }):with(stone))
end

local function drum(radius)
  return luar.cylinder{ from = { 0, HEIGHT, 0 }, to = { 0, HEIGHT + 0.7, 0 }, radius = radius }
end
scene:add((drum(RADIUS + 0.55) - drum(RADIUS - 0.55)):with(stone))
scene:add(luar.sphere{ center = { 0, 1, -0.4 }, material = material.gold() })
scene:add(luar.plane{ material = material.plastic{ color = pattern.checker{ odd = "#7a3b2c" } } })
scene:add(luar.light.sun{ direction = { 1, 1.4, 1.2 }, intensity = 2.6, angle = 2 })
return scene
