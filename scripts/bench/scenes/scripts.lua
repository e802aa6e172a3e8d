--- The jobs of ../scripting.lua. Each prepares for a count, and gives the work to time.
local core = require "luar.core"
local harness = require "harness"
local luar = require "luar"

local UP = { 0, 1, 0 }
local WHITE = luar.material.matte{ color = 1 }
local BALL = luar.sphere{ radius = 0.3, material = WHITE }
local DIE = luar.box{ size = 2 } & luar.sphere{ radius = 1.35 }

---@type { name: string, count: integer, prepare: fun(count: integer): function }[]
local jobs = {}

local function job(name, count, prepare)
  jobs[#jobs + 1] = { name = name, count = count, prepare = prepare }
end

local function place(i) return i % 100, i // 100 % 100, i // 10000 end
local function tint(i) return { i % 97 / 97, i % 89 / 89, i % 1009 / 1009 } end

local function new_scene()
  local camera = luar.camera{ eye = { 50, 50, -150 }, target = { 50, 50, 50 }, fov = 53 }
  local scene = luar.scene{ camera = camera }
  scene:add(luar.light.sun{ direction = { 2, 3, -3 } })
  return scene
end

local function draw(scene)
  warn("@off") -- so few pixels may miss everything
  return scene:render{ size = { 16, 16 }, mode = "whitted", samples = 1, threads = 1 }
end

local function draw_shape(shape)
  local scene = new_scene()
  scene:add(shape)
  draw(scene)
end

local function drawn_copies(shape, count)
  local scene, nodes = new_scene(), {}
  for i = 1, count do nodes[i] = scene:add(shape:translate(place(i))) end
  draw(scene)
  return scene, nodes
end

local function plate(count)
  local side = math.floor(math.sqrt(count))
  local shape = luar.box{ center = { side / 2, side / 2, 0 }, size = { side + 2, side + 4, 1 } }
  for i = 0, count - 1 do
    local x, y = i % side, i // side
    shape = shape - luar.cylinder{ from = { x, y, -1 }, to = { x, y, 1 }, radius = 0.3 }
  end
  return shape
end

--- A loop that adds shapes, through to the picture.
local function adding(name, count, make)
  job(name, count, function(total)
    return function()
      local scene = new_scene()
      for i = 0, total - 1 do scene:add(make(i)) end
      draw(scene)
    end
  end)
end

--- `start` takes the count, and gives one step.
local function repeating(name, count, start)
  job(name, count, function(total)
    local step = start(total)
    return function()
      for i = 1, total do step(i) end
    end
  end)
end

--- The count is of moves, in ten frames.
local function moving(name, count, shape, move)
  job(name, count, function(total)
    local scene, nodes = drawn_copies(shape(), total // 10)
    return function()
      for _ = 1, 10 do
        for _, node in ipairs(nodes) do move(node) end
        draw(scene)
      end
    end
  end)
end

adding("spheres", 100000, function(i)
  return luar.sphere{ center = { i % 100, i // 100 % 100, i // 10000 }, radius = 0.3, material = WHITE }
end)
adding("colours", 100000, function(i)
  return luar.sphere{ center = { place(i) }, radius = 0.3, material = luar.material.matte{ color = tint(i) } }
end)
adding("copies", 100000, function(i) return BALL:translate(place(i)) end)
adding("boxes", 100000, function(i) return luar.box{ center = { place(i) }, size = 0.5 } end)
adding("turned-boxes", 100000, function(i)
  return luar.box{ size = 0.5 }:rotate(i, UP):translate(place(i))
end)
adding("cylinders", 100000, function(i)
  local x, y, z = place(i)
  return luar.cylinder{ from = { x, y, z }, to = { x + 0.1, y + 0.5, z }, radius = 0.2 }
end)
adding("dice", 10000, function(i) return DIE:scale(0.3):translate(place(i)) end)
adding("closures", 1000, function(i)
  local color = luar.vec3(tint(i))
  local function mottled(p) return color * (0.5 + 0.5 * luar.noise.perlin(p * 3)) end
  return BALL:translate(place(i)):with(luar.material.matte{ color = mottled })
end)

job("bulk", 100000, function(count)
  return function()
    local centers = {}
    for i = 0, count - 1 do centers[3 * i + 1], centers[3 * i + 2], centers[3 * i + 3] = place(i) end
    draw_shape(luar.spheres{ centers = centers, radius = 0.3 })
  end
end)

job("nff", 100000, function(count)
  local path = harness.path("spheres.nff")
  local file <close> = assert(io.open(path, "w"))
  file:write("v from 50 50 -150 at 50 50 50 up 0 1 0 angle 53 hither 1 resolution 16 16\nl 200 300 -300\n")
  for i = 0, count - 1 do file:write(("s %d %d %d 0.3\n"):format(place(i))) end
  return function() draw(luar.load_scene(assert(core.real_path(path)))) end
end)

job("union", 10000, function(count)
  return function()
    local shape = BALL
    for i = 1, count do shape = shape | luar.sphere{ center = { place(i) }, radius = 0.6 } end
    draw_shape(shape)
  end
end)

job("holes", 1000, function(count) return function() draw_shape(plate(count)) end end)

moving("moving-spheres", 50000, function() return BALL end, function(node) node:translate(0, 0.01, 0) end)
moving("moving-pawns", 20000, require("luar.chess").pawn, function(node) node:rotate(1, UP) end)

repeating("churn", 20000, function()
  local scene, nodes = drawn_copies(BALL, 10000)
  return function(i)
    nodes[i % 1000 + 1]:remove()
    nodes[i % 1000 + 1] = scene:add(BALL:translate(place(i % 1000)))
    if i % 100 == 0 then draw(scene) end
  end
end)

local function cast(scene, i) return scene:raycast({ i % 10 + 0.1, i % 7 * 0.1, -5 }, { 0, 0.001, 1 }) end

repeating("raycast-small", 100000, function()
  local scene = drawn_copies(BALL, 10)
  return function(i) cast(scene, i) end
end)
repeating("raycast-huge", 100000, function(count)
  local scene = drawn_copies(BALL, count)
  return function(i) cast(scene, i) end
end)
repeating("raycast-after-move", 10000, function(count)
  local scene, nodes = drawn_copies(BALL, count)
  return function(i)
    nodes[i * 7919 % count + 1]:translate(0, 0.001, 0)
    cast(scene, i)
  end
end)
repeating("raycast-after-add", 10000, function()
  local scene = new_scene()
  return function(i)
    scene:add(BALL:translate(place(i)))
    cast(scene, i)
  end
end)

local POINT, TURN = luar.vec3(1.1, 2.3, 4.5), luar.transform.rotate(1, UP)

local function calling(name, step)
  repeating(name, 50000, function() return step end)
end

calling("vector-operators", function() return POINT + POINT * 0.01 end)
calling("vector-methods", function() return POINT:cross(UP):unit():dot(POINT) end)
calling("transforms", function() return TURN * TURN * POINT end)
calling("perlin", function() return luar.noise.perlin(POINT) end)
calling("fbm", function() return luar.noise.fbm(POINT) end)
calling("bounds", function() return BALL:bounds() end)
calling("contains", function(i) return DIE:contains{ i % 3 * 0.6, 0.2, 0.3 } end)

repeating("marble", 20000, function()
  local marble = luar.pattern.marble()
  return function() return marble(POINT) end
end)
repeating("contains-large", 1000, function(count)
  local shape = plate(count)
  return function(i) return shape:contains{ i % 30 + 0.5, i % 29, 0 } end
end)
repeating("image-get", 100000, function()
  local image = draw(new_scene())
  return function(i) return image:get(i % 16, 3) end
end)

return jobs
