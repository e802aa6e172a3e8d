--- Scenes for path tracers, of matte, mirror and glass alone, which all of them define alike.
local Model = require "scenes.model"
local knot = require "scenes.knot"
local rooms = require "scenes.rooms"
local vec3 = require("luar").vec3

local GLASS = { kind = "glass", color = { 1, 1, 1 }, ior = 1.5 }

local function matte(r, g, b) return { kind = "matte", color = { r, g or r, b or r } } end
local function mirror(r, g, b) return { kind = "mirror", color = { r, g, b } } end

--- A Cornell box, with a block and two balls.
local function room(left, right)
  local model = Model.new{ eye = vec3(0, 1, 3.7), target = vec3(0, 1, 0), fov = 40 }
  local corner, x, y, z = vec3(-1, 0, -1), vec3(2, 0, 0), vec3(0, 2, 0), vec3(0, 0, 2)
  model:lamp(vec3(-0.3, 1.99, -0.2), vec3(0.6, 0, 0), vec3(0, 0, 0.4), { 16, 15, 13 })
  model:paint(matte(0.6, 0.08, 0.06))
  model:quad(corner, y, z)
  model:paint(matte(0.1, 0.4, 0.15))
  model:quad(corner + x, z, y)
  model:paint(matte(0.7))
  model:quad(corner, z, x)
  model:quad(corner + y, x, z)
  model:quad(corner, x, y)
  local foot, u, v, up = vec3(0.2, 0, -0.8), vec3(0.55, 0, 0.2), vec3(-0.2, 0, 0.55), vec3(0, 1.1, 0)
  model:quad(foot + up, v, u)
  for _, edge in ipairs{ v, u, -v, -u } do
    model:quad(foot, edge, up)
    foot = foot + edge
  end
  model:paint(left)
  model:sphere(vec3(-0.5, 0.385, -0.15), 0.38)
  model:paint(right)
  model:sphere(vec3(0.35, 0.325, 0.5), 0.32)
  return model
end

local function field()
  local model = Model.new{ eye = vec3(10, 4.5, 8), target = vec3(2, 0, 1.5), fov = 40, sky = { 0.8, 0.9, 1 } }
  local random = math.random
  math.randomseed(1)
  model:paint(matte(0.5))
  model:floor(0, 200)
  local materials = { GLASS, GLASS, mirror(0.9, 0.9, 0.9), mirror(0.9, 0.7, 0.4) }
  for i = 5, 14 do materials[i] = matte(0.1 + 0.7 * random(), 0.1 + 0.7 * random(), 0.1 + 0.7 * random()) end
  for _, material in ipairs(materials) do model:paint(material) end
  for i = 1, 500 do
    local angle, distance, radius = 2.39996 * i, 0.55 * math.sqrt(i), 0.2 + 0.12 * random()
    model:sphere(vec3(distance * math.cos(angle), radius + 0.005, distance * math.sin(angle)), radius)
    model.spheres[i].material = 1 + random(#materials)
  end
  return model
end

local function sculpture()
  local model = Model.new{ eye = vec3(3, 7, 7), target = vec3(0, -0.6, 0), fov = 42, sky = { 0.3, 0.3, 0.4 } }
  model:lamp(vec3(-6, 7, 1), vec3(3, 0, 0), vec3(0, 0, 3), { 22, 20, 17 })
  model:paint(matte(0.5))
  model:floor(-1.62, 200)
  model:paint(matte(0.7, 0.45, 0.3))
  model:mesh(knot(2000, 125))
  return model
end

---@type { name: string, make: (fun(): bench.Model), caustics?: boolean }[]
return {
  { name = "room", title = "A matte Cornell box", make = function() return room(matte(0.7), matte(0.7)) end },
  {
    name = "caustics", title = "The same, with a mirror and glass", caustics = true,
    make = function() return room(mirror(0.9, 0.9, 0.9), GLASS) end,
  },
  { name = "spheres", title = "500 spheres under a sky", make = field },
  { name = "mesh", title = "500,000 triangles", make = sculpture },
  { name = "sunlit", title = "A room in the sun, behind a pane", make = rooms.sunlit },
  { name = "door", title = "A room lit through a door ajar", make = rooms.door },
  { name = "offices", title = "80 offices with 320 lamps", make = rooms.offices },
}
