--- Animations that show a thing from every side.
local check = require "luar.check"
local core = require "luar.core"
local new_scene = require("luar.scene").new
local tables = require "luar.tables"
local timing = require "luar.animation.timing"
local vec3 = require "luar.vec3"

local UP, LENGTH, SIDES = vec3(0, 1, 0), 6, 16

--- The cylinder that the shape sweeps out, to within 2%.
local function sweep(shape)
  local radius, min, max = 0, nil, nil
  for side = 0, SIDES / 4 - 1 do
    min, max = shape:rotate(side * 360 / SIDES, UP):bounds()
    radius = math.max(radius, max.x, max.z, -min.x, -min.z)
  end
  radius = radius / math.cos(math.pi / SIDES)
  local top = math.max(max.y, min.y + radius / 100)
  return core.cylinder{ from = { 0, min.y, 0 }, to = { 0, top, 0 }, radius = radius }
end

local turntable = {}

--- A scene in which a shape turns once round the upright line through its middle.
---@param shape luar.Shape
---@param options? luar.Animation
---@return luar.Scene
function turntable.new(shape, options)
  local min, max = check.value("luar.turntable", "the first argument", check.shape, shape):bounds()
  if not (min.x <= max.x and (max - min):length() < math.huge) then
    check.raise("luar.turntable: the shape must be neither empty nor endless")
  end
  local middle = (min + max) / 2
  shape = shape:translate(-middle)
  local animation = check.fields("luar.turntable", options, timing.schema)
  animation.length, animation.loop = animation.length or LENGTH, animation.loop ~= false
  local scene = new_scene{ animation = animation, studio = true }
  local node = scene:add(shape):translate(middle)
  rawset(scene, "subject", sweep(shape):translate(middle))
  function scene.update(_, _, time)
    node:place(core.transform.rotate(360 * time / scene.animation.length, UP)):translate(middle)
  end
  return scene
end

local function circle(scene)
  local start, update = scene:settings().camera --[[@as luar.Camera]], scene.update
  local target = start.target or vec3()
  scene.animation = scene.animation or { loop = not update or nil }
  scene.animation.length = scene.animation.length or LENGTH
  function scene.update(_, dt, time)
    if update then update(scene, dt, time) end
    local turn = core.transform.rotate(-360 * time / scene.animation.length, start.up or UP)
    scene.camera.eye = target + turn * (start.eye - target)
  end
  return scene
end

--- A scene's own camera circles its target. With none, its shapes go on a turntable.
---@param scene luar.Scene
---@return luar.Scene
function turntable.around(scene)
  local seen_by, shapes = scene:settings().camera or {}, {}
  if seen_by.top_left then check.raise("--turntable cannot move a camera that is given by its corners") end
  if seen_by.eye then return circle(scene) end
  for slot = 1, scene.world:count() do shapes[#shapes + 1] = scene.world:get(slot) or nil end
  local turning = turntable.new(core.group(shapes))
  turning.options = scene.options
  if scene.studio then return turning end
  for _, slot in ipairs(tables.sorted_keys(scene.lights)) do turning:add(scene.lights[slot]) end
  turning.sky, turning.ambient, turning.studio = scene.sky, scene.ambient, nil
  return turning
end

return turntable
