local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local pictures = require "spec.support.pictures"
local random_solids = require "spec.support.random_solids"

local M, vec3, random_vector = luar.material, luar.vec3, random_solids.vector
local DOWN = { 0, -1, 0 }

--- The least distance to any sphere of the sweep. It is convex along a segment, so thirds close in on it.
local function swept_distance(a, b, radius_a, radius_b, p)
  local x, y, z = (p - a):unpack()
  local dx, dy, dz = (b - a):unpack()
  local function at(t)
    local radius = radius_a + t * (radius_b - radius_a)
    return math.sqrt((x - t * dx) ^ 2 + (y - t * dy) ^ 2 + (z - t * dz) ^ 2) - radius
  end
  local low, high = 0, 1
  for _ = 1, 36 do
    local left, right = (2 * low + high) / 3, (low + 2 * high) / 3
    if at(left) < at(right) then high = right else low = left end
  end
  return at(low)
end

--- Some points are repeated, some radii are 0, and some spheres hold their neighbours.
local function random_path(count)
  local points, radii = { random_vector(0.5) }, { 0.2 }
  for i = 2, count do
    points[i] = points[i - 1] + random_vector(({ 0, 0.1, 0.8, 0.8 })[math.random(4)])
    radii[i] = ({ 0, radii[i - 1], 0.1 + 0.4 * math.random(), 0.3 })[math.random(4)]
  end
  return points, radii
end

local function circle(count, radius)
  local points = {}
  for i = 1, count do
    points[i] = vec3(math.cos(2 * math.pi * i / count), 0, math.sin(2 * math.pi * i / count)) * radius
  end
  return points
end

--- What a shape shows at one point, seen along a line.
local function seen(shape, eye, target, pass)
  local options = pass and { pass = pass } or { mode = "flat" }
  return pictures.radiance({ shape, camera = pictures.meter(eye, target) }, options)
end

local function shown(color) return M.emissive{ color = color } end

describe("luar.tube", function()
  it("has faces just where the swept spheres end, from inside and outside", function()
    for seed = 1, 24 do
      math.randomseed(seed)
      local points, radii = random_path(7)
      local closed = seed % 3 == 0
      local function distance(p)
        local least = math.huge
        for i = 1, closed and #points or #points - 1 do
          local j = i % #points + 1
          least = math.min(least, swept_distance(points[i], points[j], radii[i], radii[j], p))
        end
        return least
      end
      local shape = luar.tube{ points = points, radii = radii, closed = closed }
      local ray = cast(shape)
      for _ = 1, 12 do
        local origin = points[math.random(#points)] + random_vector(0.4)
        local direction = (points[math.random(#points)] + random_vector(0.3) - origin):unit()
        local hit, inside = ray(origin, direction), distance(origin) < 0
        assert.are.equal(inside, shape:contains(origin))
        assert(hit or not inside, seed)
        assert(not hit or math.abs(distance(hit.position)) < 2e-6, seed)
        assert(not hit or hit.normal:dot(direction) > 0 == inside, seed)
        for t = 0, hit and hit.distance - 1e-4 or 3, 1 / 32 do
          assert(shape:contains(origin + direction * t) == inside, seed)
        end
      end
    end
  end)

  it("has exact bounds", function()
    local tube = luar.tube{ points = { { 0, 0, 0 }, { 2, 0, 0 } }, radii = { 0.5, 0.25 } }
    local min, max = tube:rotate(90, { 0, 0, 1 }):bounds()
    expect.vector({ -0.5, -0.5, -0.5 }, min)
    expect.vector({ 0.5, 2.25, 0.5 }, max)
  end)

  it("is hit exactly when it is a million times as long as it is wide", function()
    local ray = cast(luar.tube{ points = { -50, 0, 0, 50, 0, 0 }, radius = 1e-4 })
    assert.is_near(1 - 0.8e-4, ray({ 37, 1, 0.6e-4 }, DOWN).distance, 1e-9)
    assert.is_nil(ray({ 37, 1, 1.2e-4 }, DOWN))
  end)

  it("passes through its points when it is smooth, and never grows past its radii", function()
    local points = { { 0, 0, 0 }, { 0.2, 0, 0 }, { 3, 0, 1 }, { 3, 0, 4 }, { -2, 0, 4 } }
    local tube = luar.tube{ points = points, radii = { 0.1, 0.1, 0.3, 0.3, 0 }, smooth = true }
    assert.is_near(0.3, select(2, tube:bounds()).y, 1e-12)
    for i = 1, 4 do assert.is_true(tube:contains(points[i])) end
    assert.is_near(0.7, cast(tube)({ 3, 1, 1 }, DOWN).distance, 1e-9)
  end)

  local ring, torus = luar.tube{ points = circle(24, 1), radius = 0.4, smooth = true, closed = true },
    luar.torus{ major = 1, minor = 0.4 }

  it("has the normals of a torus when it is a smooth ring, in a difference too", function()
    local block = luar.box{ center = { 0, -1, 0 }, size = { 4, 2, 4 } }
    for _, make in ipairs{
      function(shape) return shape:scale(1, 2, 1.5) end,
      function(shape) return block - shape end,
    } do
      for i = 1, 12 do
        local at = vec3(math.cos(i), 0, math.sin(i)) * (0.9 + i / 60)
        local eye = at + vec3(0, 3, 0)
        local difference = seen(make(ring), eye, at, "normal") - seen(make(torus), eye, at, "normal")
        assert.is_near(0, difference:length(), 0.004) -- facets would be up to 0.01 out
      end
    end
  end)

  it("takes a last point that repeats the first as the same ring", function()
    local points = circle(5, 1)
    local min = luar.tube{ points = points, smooth = true, closed = true }:bounds()
    points[6] = points[1]
    expect.vector(min, (luar.tube{ points = points, smooth = true, closed = true }:bounds()))
  end)

  for _, isa in ipairs(luar.isas()) do
    it("is one piece of glass, on " .. isa, function()
      local function mean(shape)
        local contents = { shape:with(M.glass{ absorption = { 0.2, 1, 2 } }), sky = 1 }
        contents.camera = pictures.meter({ 0, 2, 4 }, { 0, 0, 0 }, 3)
        return pictures.mean(pictures.draw(contents, { isa = isa, depth = 32, size = { 48, 48 } }))
      end
      pictures.expect(mean(torus), mean(ring), 0.005)
    end)

    it("casts the shadow of two faces when it is partly opaque, on " .. isa, function()
      local function floor_under(shapes)
        shapes.camera = pictures.meter({ 1, 0.5, 0 }, { 1, 0, 0 }, 0.4)
        table.move({ luar.plane(), luar.light.sun{ direction = { 0, 1, 0 } } }, 1, 2, #shapes + 1, shapes)
        return pictures.radiance(shapes, { isa = isa, size = { 32, 32 } })
      end
      local veil = ring:with(M.matte{ opacity = 0.5 }):translate(0, 2, 0)
      pictures.expect(floor_under{} / 4, floor_under{ veil }, 0.003)
    end)
  end

  it("lights a floor as a torus does when it is a lamp", function()
    local function brightness(lamp)
      local contents = { lamp:with(M.emissive()):translate(0, 1.5, 0), luar.plane() }
      contents.camera = pictures.meter({ 0, 0.5, 0 }, { 0, 0, 0 }, 2)
      return pictures.mean(pictures.draw(contents, { mode = "path", samples = 32, depth = 2 }))
    end
    pictures.expect(brightness(torus), brightness(ring), 0.03)
  end)

  it("lights a floor as a line source does, with little noise, when it is long and thin", function()
    -- A Lambertian cylinder gives 2 r L (a + sin a cos a) / h under its middle, if each end is at an angle a.
    local RADIUS, HEIGHT, ANGLE = 0.002, 1, math.atan(1)
    local expected = 2 * RADIUS * (ANGLE + math.sin(ANGLE) * math.cos(ANGLE)) / HEIGHT * 100 / math.pi
    local from, to = { -1, HEIGHT, 0 }, { 1, HEIGHT, 0 }
    for _, lamp in ipairs{
      luar.tube{ points = { from, to }, radius = RADIUS },
      luar.cylinder{ from = from, to = to, radius = RADIUS },
    } do
      local floor = luar.plane{ material = M.matte{ color = 1 } }
      local contents = { lamp:with(M.emissive{ color = 1, intensity = 100 }), floor }
      contents.camera = pictures.meter({ 0, 0.5, 0 }, { 0, 0, 0 })
      local image = pictures.draw(contents, { mode = "path", samples = 256, depth = 2, size = { 4, 4 } })
      pictures.expect(expected, pictures.mean(image), 0.02)
      pictures.expect_everywhere(expected, image, 0.1)
    end
  end)

  it("lights a floor alike whether its segments are long or short, stretched and near by", function()
    local function brightness(count)
      local points = {}
      for i = 0, count do points[i + 1] = { 2 * i / count - 1, 0.3, 0 } end
      local lamp = luar.tube{ points = points, radius = 0.1, material = M.emissive() }:scale(1, 1, 0.6)
      local contents = { lamp, luar.plane(), camera = pictures.meter({ 0.8, 0.1, 0 }, { 0.8, 0, 0 }, 2) }
      return pictures.mean(pictures.draw(contents, { mode = "path", samples = 32, depth = 2 }))
    end
    pictures.expect(brightness(30), brightness(1), 0.02)
  end)

  it("has u by length, a tangent along it, and a v that does not twist", function()
    local elbow = luar.tube{ points = { 0, 0, 0, 1, 0, 0, 1, 0, 3 }, radius = 0.1 }
    local uv = elbow:with(shown(function(_, hit) return vec3(hit.uv[1], hit.uv[2], 0) end))
    expect.vector({ 0.125, 0.5, 0 }, seen(uv, { 0.5, 1, 0 }, { 0.5, 0, 0 }), 1e-3)
    expect.vector({ 0.75, 0.5, 0 }, seen(uv, { 1, 1, 2 }, { 1, 0, 2 }), 1e-3)
    expect.vector({ 0.125, 0.25, 0 }, seen(uv, { 0.5, 0, 1 }, { 0.5, 0, 0 }), 1e-3)
    local tangent = elbow:with(shown(function(_, hit) return hit.tangent end))
    expect.vector({ 1, 0, 0 }, seen(tangent, { 0.5, 1, 0.05 }, { 0.5, 0, 0.05 }), 1e-3)
    expect.vector({ 0, 0, 1 }, seen(tangent, { 1.05, 1, 2 }, { 1.05, 0, 2 }), 1e-3)
  end)

  it("has a v that meets itself where a knot closes", function()
    local points = {}
    for i = 0, 59 do
      local t = 2 * math.pi * i / 60
      points[i + 1] =
        vec3(math.sin(t) + 2 * math.sin(2 * t), math.cos(t) - 2 * math.cos(2 * t), -math.sin(3 * t))
    end
    local knot = luar.tube{ points = points, radius = 0.2, smooth = true, closed = true }
      :with(shown(function(_, hit) return vec3(hit.uv[1], hit.uv[2], 0) end))
    local along, out = (points[2] - points[60]):unit() * 0.01, vec3(0, 0.3, 0)
    local before = seen(knot, points[1] - along + out, points[1] - along)
    local after = seen(knot, points[1] + along + out, points[1] + along)
    assert.is_near(1, before.x - after.x, 0.005)
    assert.is_near(0, (before.y - after.y + 0.5) % 1 - 0.5, 0.005)
  end)

  it("says what is wrong with its points", function()
    expect.blame(function() luar.tube{ points = { 0, 0, 0 } } end, "at least 2 entries, got 1")
    expect.blame(function() luar.tube{ points = circle(3, 1), radii = { 1, 1 } } end, "radii has 2 entries")
    expect.blame(function() luar.tube{ points = circle(2, 1), radii = { 1, -1 } } end, "radii[2] must be")
    expect.blame(function() luar.tube{ points = circle(2, 1e20) } end, "point 1 must be within")
  end)
end)

describe("luar.tubes", function()
  local function bulk_and_group(count, thinning)
    local fields, members = { points = {}, radii = {}, counts = {} }, {}
    for i = 1, count do
      local points, radii = random_path(math.random(2, 6))
      for k = 1, #radii do radii[k] = radii[k] * thinning end
      table.move(points, 1, #points, #fields.points + 1, fields.points)
      table.move(radii, 1, #radii, #fields.radii + 1, fields.radii)
      fields.counts[i], members[i] = #points, luar.tube{ points = points, radii = radii }
    end
    return luar.tubes(fields), luar.group(members)
  end

  before_each(function() math.randomseed(5) end)

  it("are one solid in a boolean", function()
    local bulk, group = bulk_and_group(12, 0.5)
    local block = luar.box{ size = 2 }
    local ray, reference = cast(block - bulk), cast(block - group)
    for _ = 1, 300 do
      local from, direction = random_vector(0.8), random_vector(1)
      local hit, expected = ray(from, direction), reference(from, direction)
      assert.is_near(expected and expected.distance or -1, hit and hit.distance or -1, 1e-6)
    end
  end)

  for _, isa in ipairs(luar.isas()) do
    it("are found by packets, streams and single rays as they are one by one, on " .. isa, function()
      local bulk, group = bulk_and_group(150, 0.05)
      local function scattered(x, y)
        return { math.sin(37 * x + 11 * y) / 3, math.sin(23 * y - 17 * x) / 3, -1 }
      end
      for _, camera in ipairs{ { eye = { 0, 0, 3 }, fov = 4 }, { eye = { 0, 0, 3 }, ray = scattered } } do
        local function depths(shape)
          return pictures.draw({ shape, camera = luar.camera(camera) }, { pass = "normal", isa = isa })
        end
        assert.same_picture(depths(group), depths(bulk), { tolerance = 0.01, strays = 2 })
      end
    end)
  end

  local POSTS = { 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 2, 0, 0, 2, 0, 1 }

  it("take radii and colours for each tube or for each point", function()
    local each = luar.tubes{
      points = POSTS, counts = 2, radii = { 0.1, 0.2, 0.3 }, colors = { "#f00", "#0f0", "#00f" },
    }
    for i = 0, 2 do
      assert.is_near(0.9 - 0.1 * i, cast(each)({ i, 1, 0.5 }, DOWN).distance, 1e-9)
      expect.vector(vec3(i == 0 and 1 or 0, i % 2, i // 2), seen(each, { i, 1, 0.5 }, { i, 0, 0.5 }), 1e-6)
    end
    local fading = luar.tubes{
      points = POSTS, counts = { 2, 4 }, smooth = true, colors = { "#f00", "#00f", 1, 1, 1, 1 },
    }
    expect.vector({ 0.75, 0, 0.25 }, seen(fading, { 0, 1, 0.25 }, { 0, 0, 0.25 }), 1e-3)
  end)

  it("take arrays, and keep floats alone when they are many", function()
    local strands = {}
    for i = 0, 39999 do strands[i + 1] = ("ffffff"):pack(i % 200, 0, i // 200, i % 200, 1, i // 200) end
    local field = luar.tubes{ points = luar.array("float", table.concat(strands)), counts = 2, radius = 0.25 }
    assert.is_near(0.75, cast(field)({ 123, 2, 45 }, DOWN).distance, 1e-6)
    assert.is_true(field:contains{ 7.2, 0.5, 199 })
    expect.vector({ 199.25, 1.25, 199.25 }, select(2, field:bounds()))
  end)

  it("look the same when there are so many that they are traced as single rays", function()
    local halves, floats = { {}, {} }, ("f"):rep(6)
    for i = 0, 519 do
      for k = 0, 511 do
        local x, y, z = i / 260 - 1, k / 256 - 1, math.random()
        table.insert(halves[i % 2 + 1], floats:pack(x, y, z, x + 0.01, y + 0.02, z + 0.01))
      end
    end
    local function straw(bytes)
      return luar.tubes{ points = luar.array("float", bytes), counts = 2, radius = 0.002 }
    end
    local function depths(shapes)
      shapes.camera = luar.camera{ eye = { 0, 0, -9 }, target = { 0, 0, 0 }, fov = 10 }
      return pictures.draw(shapes, { pass = "depth", size = { 12, 12 } })
    end
    local first, second = table.concat(halves[1]), table.concat(halves[2])
    pictures.expect_alike(depths{ straw(first), straw(second) }, depths{ straw(first .. second) }, 1e-3, 1)
  end)

  it("may be none", function()
    assert.is_nil(cast(luar.tubes{ points = {}, counts = {}, smooth = true })({ 0, 1, 0 }, DOWN))
  end)

  it("say what is wrong with their counts", function()
    for message, fields in pairs{
      ["counts adds up to 5, but points has 6"] = { counts = { 2, 3 } },
      ["counts[2] must be a number of points"] = { counts = { 5, 1 } },
      ["counts[1] must be a whole number"] = { counts = { 2.5, 3.5 } },
      ["not a multiple of counts"] = { counts = 4 },
      ["radii has 2 entries, but there are 3 tubes with 6 points"] = { counts = 2, radii = { 1, 1 } },
    } do
      fields.points = POSTS
      expect.blame(function() luar.tubes(fields) end, message)
    end
  end)
end)
