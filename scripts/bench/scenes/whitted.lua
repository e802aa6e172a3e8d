--- Seven scenes in the manner of Eric Haines's Standard Procedural Databases, with about as many shapes and
--- lights as theirs.
local Model = require "scenes.model"
local luar = require "luar"
local sphereflake = require "scenes.sphereflake"

local vec3, sin, cos, TURN = luar.vec3, math.sin, math.cos, 2 * math.pi
local UP = vec3(0, 1, 0)

local function stage(eye, target, ...)
  local model = Model.new{ eye = eye, target = target, fov = 45, sky = { 0.15, 0.3, 0.6 } }
  for _, position in ipairs{ ... } do model:light(position) end
  return model
end

local function opaque(color, specular)
  specular = specular or 0
  return { color = color, diffuse = 1 - specular, specular = specular, shine = 12, transmit = 0, ior = 1 }
end

local function glass(color, ior)
  return { color = color, diffuse = 0.1, specular = 0.1, shine = 80, transmit = 0.8, ior = ior }
end

local function hue(turns)
  local angle = TURN * turns
  return { 0.6 + 0.4 * cos(angle), 0.6 + 0.4 * cos(angle - 2), 0.6 + 0.4 * cos(angle - 4) }
end

local function round(angle, radius, height)
  return vec3(radius * cos(angle), height, -radius * sin(angle))
end

local function flake()
  local model = stage(vec3(4, 3.6, 2.8), vec3(0, 0, 0), vec3(9, 5, 5), vec3(1, 8, -8), vec3(-6, 10, 3))
  model:paint(opaque{ 0.8, 0.65, 0.4 })
  model:floor(-1, 40)
  model:paint(opaque({ 1, 0.9, 0.8 }, 0.5))
  sphereflake(4, function(center, radius) model:sphere(center, radius) end)
  return model
end

local function gear(model, center, phase)
  local top, bottom, corners = {}, {}, 144
  for i = 1, corners do
    top[i] = center + round(TURN * (i + phase) / corners, i % 4 < 2 and 0.53 or 0.46, 0)
    bottom[corners + 1 - i] = top[i] - UP * 0.1
  end
  model:polygon(top)
  model:polygon(bottom)
  for i = 1, corners do model:quad(top[i], UP * -0.1, top[i % corners + 1] - top[i]) end
end

local function gears()
  local model = stage(vec3(2.6, 6, 4.6), vec3(0, 0.9, 0),
    vec3(5, 9, -7), vec3(-5, 7, -8), vec3(6, 6, 4), vec3(-3, 5, 9), vec3(2.7, 6.2, 4.7))
  model:paint(opaque({ 1, 0.9, 0.75 }, 0.6))
  model:floor(0, 9)
  for i = 0, 63 do
    local x, z, y = i % 4, i // 4 % 4, i // 16
    model:paint(i % 5 == 2 and glass(hue(i / 23), 1.1) or opaque(hue(i / 23)))
    gear(model, vec3(x - 1.5, 0.2 + 0.6 * y, z - 1.5), 0.5 + (x + z) % 2 * 2)
  end
  return model
end

local function mountain()
  local model = stage(vec3(1.7, 1.6, 1.5), vec3(0, 0, 0), vec3(-60, 100, 110))
  local function ground(i, j)
    local p = vec3(i / 32 - 1, 0, j / 32 - 1)
    return p + UP * (0.6 / (1 + 5 * p:dot(p)) - 0.2 + 0.25 * luar.noise.fbm(p * 2.3 + UP / 2, 5))
  end
  model:paint(opaque{ 0.55, 0.5, 0.35 })
  for n = 0, 64 * 64 - 1 do
    local i, j = n % 64, n // 64
    model:polygon{ ground(i, j), ground(i, j + 1), ground(i + 1, j + 1) }
    model:polygon{ ground(i, j), ground(i + 1, j + 1), ground(i + 1, j) }
  end
  model:paint(glass({ 1, 1, 1 }, 1.5))
  model:sphere(vec3(0.85, 1.14, 0.75), 0.17)
  for i = 0, 2 do model:sphere(vec3(0.85, 0.85, 0.75) + round(TURN * i / 3 + 0.3, 0.2, 0), 0.17) end
  return model
end

--- Six pentagons of rods, each round an axis of an icosahedron.
local function tangle(model, center)
  for ring = 0, 5 do
    local axis = ring == 5 and UP or round(TURN * ring / 5, 2, 1):unit()
    local u = axis:cross{ 0.3, 0.1, 1 }:unit() * 0.5
    local function corner(i) return center + u * cos(TURN * i / 5) + axis:cross(u) * sin(TURN * i / 5) end
    model:paint(opaque(hue(ring / 6), 0.25))
    for i = 0, 4 do
      model:sphere(corner(i), 0.04)
      model:cone(corner(i), 0.04, corner(i + 1), 0.04)
    end
  end
end

local function rings()
  local model = stage(vec3(0, 0, 1.7), vec3(0, 0, 0), vec3(3, 2, 2), vec3(-3, 0.5, 2), vec3(1.5, -3, 2))
  model:paint(opaque{ 1, 1, 1 })
  model:quad(vec3(-6, -6, -9), vec3(12, 0, 0), vec3(0, 12, 0))
  for side = 1, 7 do
    for i = 0, side * side - 1 do
      tangle(model, vec3(i % side - (side - 1) / 2, i // side - (side - 1) / 2, 1 - side) * 1.1)
    end
  end
  return model
end

local function vase_point(around, along)
  local fluting = 1 + 0.04 * sin(8 * TURN * around + 9 * along)
  local radius = fluting * (1.35 + 0.75 * sin(5.6 * along) - 0.1 * along)
  return round(TURN * around, radius, 3.6 * along)
end

local function vase()
  local model = stage(vec3(5, 6.5, 7), vec3(0, 0.7, 0), vec3(-4, 12, 9), vec3(11, 9, 4))
  for parity = 0, 1 do
    model:paint(opaque({ 1 - parity / 2, 1 - parity / 2, 1 - parity / 2 }, 0.5))
    for i = 0, 143 do
      local corner = vec3(i % 12 - 6, 0, i // 12 - 6) * 0.7
      if (i + i // 12) % 2 == parity then model:quad(corner, vec3(0, 0, 0.7), vec3(0.7, 0, 0)) end
    end
  end
  model:paint(opaque({ 0.9, 0.4, 0.15 }, 0.25))
  local function corner(i, j)
    local a, b = i / 96, j / 48
    local p = vase_point(a, b)
    return p, (vase_point(a + 1e-5, b) - p):cross(vase_point(a, b + 1e-5) - p):unit()
  end
  for n = 0, 96 * 48 - 1 do
    for half = 0, 1 do
      local i, j, points, normals = n % 96, n // 96, {}, {}
      points[1], normals[1] = corner(i, j)
      points[2], normals[2] = corner(i + 1, j + half)
      points[3], normals[3] = corner(i + 1 - half, j + 1)
      model:polygon(points, normals)
    end
  end
  return model
end

local function sierpinski(model, corners, depth)
  for i, corner in ipairs(corners) do
    local halfway = {}
    for k, other in ipairs(corners) do halfway[k] = (corner + other) / 2 end
    if depth > 0 then
      sierpinski(model, halfway, depth - 1)
    else
      model:polygon{ corners[i % 4 + 1], corners[(i + 1) % 4 + 1], corners[(i + 2) % 4 + 1] }
    end
  end
end

local function pyramid()
  local model = stage(vec3(1.5, 1.6, 4.2), vec3(0, 0.8, 0), vec3(9, 12, 14))
  model:paint(opaque{ 1, 0.3, 0.2 })
  sierpinski(model, { vec3(0, 2.26, 0), round(0.5, 1.6, 0), round(0.5 + TURN / 3, 1.6, 0),
    round(0.5 - TURN / 3, 1.6, 0) }, 5)
  return model
end

local function branch(model, from, along, aside, radius, depth)
  model:cone(from, radius, from + along, 0.67 * radius)
  model:sphere(from + along, 0.67 * radius)
  for _, fork in ipairs(depth > 0 and { { 0.45, 0.82 }, { -0.75, 0.68 } } or {}) do
    local onwards = (along * cos(fork[1]) + aside * (along:length() * sin(fork[1]))) * fork[2]
    branch(model, from + along, onwards, onwards:cross(aside):unit(), 0.67 * radius, depth - 1)
  end
end

local function tree()
  local model = stage(vec3(4.6, 2.1, 2), vec3(0, 1.7, 0))
  for i = 1, 7 do model:light(round(2.4 * i, 8 * i, 50 - 5 * i)) end
  model:paint(opaque{ 0.25, 0.65, 0.2 })
  model:floor(0, 100)
  model:paint(opaque{ 0.6, 0.4, 0.25 })
  branch(model, vec3(0, 0, 0), UP * 0.9, vec3(0.6, 0, 0.8), 0.14, 11)
  return model
end

---@type { name: string, make: fun(): bench.Model }[]
return {
  { name = "flake", make = flake },
  { name = "gears", make = gears },
  { name = "mountain", make = mountain },
  { name = "rings", make = rings },
  { name = "vase", make = vase },
  { name = "pyramid", make = pyramid },
  { name = "tree", make = tree },
}
