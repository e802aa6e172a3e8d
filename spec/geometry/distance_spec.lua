local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local intervals = require "spec.support.intervals"
local luar = require "luar"
local program = require "luar.program"
local random_solids = require "spec.support.random_solids"

local vec3, any_vector = luar.vec3, random_solids.vector

local function gradient(shape, p)
  local function slope(step) return (shape:distance(p + step) - shape:distance(p - step)) / 2e-6 end
  return vec3(slope(vec3(1e-6, 0, 0)), slope(vec3(0, 1e-6, 0)), slope(vec3(0, 0, 1e-6)))
end

local function compiled(fn, points, isa)
  local inputs = { "", "", "" }
  for _, p in ipairs(points) do
    for i, value in ipairs{ p.x, p.y, p.z } do inputs[i] = inputs[i] .. ("f"):pack(value) end
  end
  return { (("f"):rep(#points)):unpack((program.new(fn, "distance"):run(#points, inputs, { isa = isa }))) }
end

local function finite(x) return math.max(-1e9, math.min(x, 1e9)) end

local function helix(count)
  local points = {}
  for i = 1, count do
    points[i] = vec3(math.cos(12 * i / count), 2 * i / count - 1, math.sin(12 * i / count))
  end
  return points
end

describe("shape:distance", function()
  it("is the length of a ray to the surface, and no ray is shorter, for simple shapes", function()
    local vase = { { 0.5, -1 }, { 0.9, -0.5 }, { 0.3, 0.4 }, { 0.5, 0.8 }, { 0.4, 0.8 }, { 0.1, 0.5 } }
    local shapes = {
      luar.sphere{ center = { 0.1, 0.2, 0.3 } },
      luar.sphere():scale(1.5, 0.3, 0.8),
      luar.box{ size = { 1, 2, 3 } }:scale(2, 1, 0.5),
      luar.box{ size = { 1, 2, 3 }, round = 0.3 },
      luar.plane{ normal = { 1, 2, 3 } }:scale(1, 3, 1),
      luar.cone{ from = { 0, -1, 0 }, radius = 1.2, top_radius = 0.3 }:scale(1, 1.3, 1),
      luar.cone{ from = { 0, -1, 0.2 }, radius = 1.4, round = 0.2 },
      luar.torus{ minor = 0.5 },
      luar.quadric.cylinder(),
      luar.quadric{ xx = 1, yy = 2, zz = 3, xy = 1, x = 0.5, c = -1 },
      luar.lathe{ profile = vase }:scale(1.5, 1.2, 1.5),
      luar.lathe{ profile = { { 0, -1 }, { 1, 0 }, { 0, 1 } } },
      luar.lathe{ profile = { { 1, 0 }, { 1.4, 0.3 }, { 1, 0.9 }, { 0.6, 0.5 }, { 0.8, 0 } } },
      luar.mesh{ positions = { 1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1 },
        indices = { 1, 2, 3, 1, 4, 2, 1, 3, 4, 2, 4, 3 } },
      luar.tube{ points = { { -1, 0, 0 }, { 1, 0.5, 0 } }, radii = { 0.8, 0.3 } },
    }
    math.randomseed(1)
    for i, shape in ipairs(shapes) do
      shape = shape:rotate(40, { 1, 2, 3 })
      local ray = cast(shape)
      for _ = 1, 25 do
        local p = any_vector(1.5)
        local distance = shape:distance(p)
        assert.are.equal(shape:contains(p), distance < 0, i)
        local foot = p - gradient(shape, p) * distance
        assert.is_near(0, shape:distance(foot), 1e-8, i)
        assert.is_near(math.abs(distance), (foot - p):length(), 1e-8, i)
        local hit = ray(p, any_vector(1))
        assert(not hit or hit.distance >= math.abs(distance) - 1e-9, i)
        assert(not hit or math.abs(shape:distance(hit.position)) < 1e-9, i)
      end
    end
  end)

  it("has the right sign and is never too large, for random solids", function()
    for seed = 3001, 3064 do
      local shape, solid = random_solids.make(seed)
      for _ = 1, 6 do
        local p, direction = any_vector(2), any_vector(1):unit()
        local line, distance = solid(p, direction), shape:distance(p)
        assert.are.equal(select(2, intervals.first(line)), distance < 0, "seed " .. seed)
        for _, crossing in ipairs(line) do
          assert(math.abs(distance) <= math.abs(crossing.t) + 1e-9, "seed " .. seed)
        end
        assert(distance == shape:distance(p + direction * 0.1)
          or math.abs(shape:distance(p + direction * 0.1) - distance) <= 0.1 + 1e-9, "seed " .. seed)
      end
    end
  end)

  it("is the same for large sets, which search a BVH, as for their items", function()
    local points = helix(400)
    local balls = luar.spheres{ centers = points, radius = 0.2 }
    local tube = luar.tube{ points = points, radius = 0.2 }
    math.randomseed(2)
    for _ = 1, 20 do
      local p, to_point, to_line = any_vector(1.3), math.huge, math.huge
      for i, point in ipairs(points) do
        local span = (points[i + 1] or points[i - 1]) - point
        local share = math.max(0, math.min(1, (p - point):dot(span) / span:dot(span)))
        to_point = math.min(to_point, (p - point):length())
        to_line = math.min(to_line, (p - point - span * share):length())
      end
      assert.is_near(to_point - 0.2, balls:distance(p), 1e-12)
      assert.is_near(to_line - 0.2, tube:distance(p), 1e-12)
    end
  end)

  it("stays useful far from the surface of a grid that levels off", function()
    local grid = luar.grid{ size = 33, values = function(p) return p:length() < 0.3 and 1 or 0 end }
    local distance = luar.isosurface{ grid = grid, level = 0.5 }:distance(0.9, 0, 0)
    assert.is_near(0.6 - 1 / 16, distance, 1 / 16) -- short by up to two cells
  end)

  it("is the same when compiled, on each instruction set", function()
    for seed = 4001, 4040 do
      local shape, points = random_solids.make(seed), {}
      for i = 1, 20 do points[i] = any_vector(2) end
      local function distance(p) return shape:distance(p) end
      for _, isa in ipairs(luar.isas()) do
        local values = compiled(distance, points, isa)
        for i, p in ipairs(points) do
          assert.is_near(finite(distance(p)), finite(values[i]), 2e-5, ("seed %d, %s"):format(seed, isa))
        end
      end
    end
  end)

  it("gives a field its surface and its normals", function()
    local box = luar.box()
    local ray = cast(luar.sdf{ distance = function(p) return box:distance(p) - 0.5 end, bounds = { -2, 2 } })
    local hit = ray({ 2, 2, 0.1 }, { -1, -1, 0 })
    assert.is_near(1.5 * math.sqrt(2) - 0.5, hit.distance, 1e-4)
    expect.vector(vec3(1, 1, 0):unit(), hit.normal, 1e-3)
  end)

  it("follows a field that changes, also from within another function", function()
    local radius = 1
    local ball = luar.sdf{ distance = function(p) return p:length() - radius end, bounds = { -3, 3 } }
      :scale(2)
    local function distance(p) return ball:distance(p) end
    for _, size in ipairs{ 1, 2 } do
      radius = size
      assert.is_near(5 - 2 * size, compiled(distance, { vec3(5, 0, 0) })[1], 1e-5)
      assert.is_near(5 - 2 * size, ball:distance(0, 5, 0), 1e-5)
    end
  end)

  it("is infinite for nothing, and names what it cannot measure", function()
    assert.are.equal(math.huge, luar.group{}:distance(0, 0, 0))
    expect.blame(function() luar.quad():distance(0, 0, 0) end, "not a solid")
    local quad, circular = luar.quad(), nil
    assert.error_matches(function() compiled(function(p) return quad:distance(p) end, { vec3(0) }) end,
      "the shape is not a solid")
    circular = luar.sdf{ distance = function(p) return circular:distance(p) end, bounds = { -1, 1 } }
    expect.blame(function() circular:distance(0, 0, 0) end, "in a circle")
  end)
end)
