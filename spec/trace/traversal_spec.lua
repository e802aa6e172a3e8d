--- Neighbouring pixels look in unrelated directions, so packets fall back to streams and to single rays.
--- Every ray is checked against every shape, by the textbook formulas in doubles.
local luar = require "luar"
local pictures = require "spec.support.pictures"

local vec3 = luar.vec3
local SIDE, COUNT, GRAZES = 24, 400, 1 -- floats may settle a graze the other way

local function aim(x, y)
  return { math.sin(37 * x + 11 * y), math.sin(23 * y - 17 * x), math.cos(29 * x + 41 * y) }
end

local function direction_of(x, y)
  return vec3(aim((2 * x + 1) / SIDE - 1, 1 - (2 * y + 1) / SIDE)):unit()
end

local function random_point(reach)
  return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * (2 * reach)
end

--- The roots of |from + t along| = radius.
local function roots(from, along, radius)
  local a, half_b = along:dot(along), from:dot(along)
  local root = math.sqrt(half_b ^ 2 - a * (from:dot(from) - radius ^ 2))
  return root > 0 and { (-half_b - root) / a, (-half_b + root) / a } or {}
end

--- Each makes a random part, and a function that lists where a line through the origin crosses it.
local function ball()
  local center, radius = random_point(5), 0.05 + 0.3 * math.random()
  return { center = center, radius = radius }, function(d) return roots(-center, d, radius) end
end

local function wire()
  local from, axis, length, radius = random_point(5), random_point(1):unit(), 3, 0.04
  return { from = from, to = from + axis * length, radius = radius, open = true }, function(d)
    local crossings = {}
    for _, t in ipairs(roots(axis:cross(-from), axis:cross(d), radius)) do
      local height = (d * t - from):dot(axis)
      if height > 0 and height < length then table.insert(crossings, t) end
    end
    return crossings
  end
end

local function test_of_triangle(a, b, c)
  local u, v = b - a, c - a
  local normal, for_u, for_v = u:cross(v), v:cross(a), a:cross(u)
  return function(d)
    local volume = d:dot(normal)
    local along_u, along_v = d:dot(for_u) / volume, d:dot(for_v) / volume
    return along_u > 0 and along_v > 0 and along_u + along_v < 1 and { a:dot(normal) / volume } or {}
  end
end

local function triangle(reach)
  local a = random_point(reach or 5)
  local corners = { a, a + random_point(1), a + random_point(1) }
  return corners, test_of_triangle(table.unpack(corners))
end

local function append(list, v)
  table.move({ v.x, v.y, v.z }, 1, 3, #list + 1, list)
end

local function group_of(constructor)
  return function(parts)
    local members = {}
    for i, part in ipairs(parts) do members[i] = constructor(part) end
    return luar.group(members)
  end
end

local function sphere_set_of(parts)
  local centers, radii = {}, {}
  for i, part in ipairs(parts) do
    append(centers, part.center)
    radii[i] = part.radius
  end
  return luar.spheres{ centers = centers, radii = radii }
end

local function mesh_of(parts)
  local positions, indices = {}, {}
  for _, corners in ipairs(parts) do
    for _, corner in ipairs(corners) do
      append(positions, corner)
      indices[#indices + 1] = #indices + 1
    end
  end
  return luar.mesh{ positions = positions, indices = indices }
end

local function scatter(make_part, join)
  return function()
    local parts, tests = {}, {}
    for i = 1, COUNT do parts[i], tests[i] = make_part() end
    return join(parts), tests
  end
end

local function forest()
  local parts, copies, tests = {}, {}, {}
  for i = 1, 30 do parts[i] = triangle(1) end
  local tree, transform = mesh_of(parts), luar.transform
  for i = 1, 25 do
    local place = transform.translate(random_point(5)) * transform.rotate(50 * i, random_point(1))
      * transform.scale(0.5 + math.random())
    copies[i] = tree:transform(place)
    for _, p in ipairs(parts) do
      table.insert(tests, test_of_triangle(place * p[1], place * p[2], place * p[3]))
    end
  end
  return luar.group(copies), tests
end

local CASES = {
  spheres = scatter(ball, group_of(luar.sphere)),
  wires = scatter(wire, group_of(luar.cylinder)),
  ["a sphere set"] = scatter(ball, sphere_set_of),
  ["a mesh"] = scatter(triangle, mesh_of),
  ["copies of a mesh"] = forest,
}

--- Gives the shape, and a function that lists in order where a ray from the origin crosses it.
local function build(case)
  math.randomseed(7)
  local shape, tests = case()
  return shape, function(direction)
    local ahead = {}
    for _, test in ipairs(tests) do
      for _, t in ipairs(test(direction)) do ahead[#ahead + 1] = t > 0 and t or nil end
    end
    table.sort(ahead)
    return ahead
  end
end

--- `expected` gives the brightness along a direction.
local function expect_on_every_build(contents, expected)
  local wanted, kinds = {}, {}
  for pixel = 0, SIDE * SIDE - 1 do
    wanted[pixel] = expected(direction_of(pixel % SIDE, pixel // SIDE))
    kinds[wanted[pixel]] = true
  end
  assert.is_not_nil(next(kinds, (next(kinds))), "every ray finds the same")
  for _, isa in ipairs(luar.isas()) do
    local wrong = 0
    local image = pictures.draw(contents, { size = { SIDE, SIDE }, exact = true, isa = isa })
    for x, y, color in pictures.pixels(image) do
      local want = wanted[y * SIDE + x]
      if math.abs(color.x - want) > 2e-3 * want + 1e-6 then wrong = wrong + 1 end
    end
    assert.is_true(wrong <= GRAZES, wrong .. " pixels are wrong")
  end
end

local camera = luar.camera{ eye = { 0, 0, 0 }, target = { 0, 0, -1 }, ray = aim }

--- It sees the shadows that a lamp at the origin throws on a dome, and not what throws them.
local DOME = 20
local near_the_dome = luar.camera{
  eye = { 0, 0, 0 }, target = { 0, 0, -1 },
  ray = function(x, y) return aim(x, y), vec3(aim(x, y)):unit() * (DOME - 1) end,
}

for name, case in pairs(CASES) do
  describe("among " .. name, function()
    local shape, crossings = build(case)

    it("scattered rays find the nearest surface", function()
      local by_distance = luar.material.matte{
        color = 0, emission = function(_, hit) return hit.position:length() end,
      }
      expect_on_every_build({ shape:with(by_distance), camera = camera },
        function(direction) return crossings(direction)[1] or 0 end)
    end)

    for _, opacity in ipairs{ 1, 0.25 } do
      it(("each surface of opacity %g dims a shadow ray once"):format(opacity), function()
        local contents = {
          shape:with(luar.material.matte{ color = 0, opacity = opacity }),
          luar.sphere{ radius = DOME, material = luar.material.matte{ color = 1 } },
          luar.light.point{ position = { 0, 0, 0 }, intensity = math.pi * DOME ^ 2 }, camera = near_the_dome,
        }
        expect_on_every_build(contents, function(direction) return (1 - opacity) ^ #crossings(direction) end)
      end)
    end
  end)
end
