--- Neighbouring pixels look in unrelated directions, so beams give way to streams, and streams to strays.
--- Every ray is checked against every shape, by the textbook formulas in doubles.
local luar = require "luar"
local pictures = require "spec.support.pictures"

local vec3 = luar.vec3
local SIDE, COUNT, GRAZES = 24, 400, 2 -- floats may settle a graze the other way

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

local function triangle()
  local a, u, v = random_point(5), random_point(1), random_point(1)
  return { a, a + u, a + v }, function(d)
    local volume = d:dot(u:cross(v))
    local along_u, along_v = d:dot(v:cross(a)) / volume, d:dot(a:cross(u)) / volume
    return along_u > 0 and along_v > 0 and along_u + along_v < 1 and { a:dot(u:cross(v)) / volume } or {}
  end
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

local function cloud_of(parts)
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

local THICKETS = {
  spheres = { ball, group_of(luar.sphere) },
  wires = { wire, group_of(luar.cylinder) },
  ["a cloud"] = { ball, cloud_of },
  ["a mesh"] = { triangle, mesh_of },
}

local function grow(make_part, join)
  math.randomseed(7)
  local parts, tests = {}, {}
  for i = 1, COUNT do parts[i], tests[i] = make_part() end
  return join(parts), function(direction)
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

for name, thicket in pairs(THICKETS) do
  describe("among " .. name, function()
    local shape, crossings = grow(table.unpack(thicket))

    it("scattered rays find the nearest surface", function()
      local by_distance = luar.material.matte{
        color = 0, emission = function(_, hit) return hit.position:length() end,
      }
      expect_on_every_build({ shape:with(by_distance), camera = camera },
        function(direction) return crossings(direction)[1] or 0 end)
    end)

    it("each veil dims a shadow ray once", function()
      -- The eye sees a white dome through the veils, and a lamp at the eye lights it through them too.
      local veil, dome = luar.material.matte{ color = 0, opacity = 0.25 }, 20
      local contents = {
        shape:with(veil), luar.sphere{ radius = dome, material = luar.material.matte{ color = 1 } },
        luar.light.point{ position = { 0, 0, 0 }, intensity = math.pi * dome ^ 2 }, camera = camera,
      }
      expect_on_every_build(contents, function(direction) return 0.75 ^ (2 * #crossings(direction)) end)
    end)
  end)
end
