local assert = require "luassert"
local expect = require "spec.support.expect"
local intervals = require "spec.support.intervals"
local luar = require "luar"
local random_solids = require "spec.support.random_solids"

local Q, INF = luar.quadric, math.huge
local X, Z = { 1, 0, 0 }, { 0, 0, 1 }

local function expect_bounds(min, max, shape, tolerance)
  for i, corner in ipairs{ shape:bounds() } do
    for j, axis in ipairs{ "x", "y", "z" } do
      local expected = (i == 1 and min or max)[j]
      assert(corner[axis] == expected or math.abs(corner[axis] - expected) <= (tolerance or 1e-8),
        ("%s %s is %.12g, not %.12g"):format(i == 1 and "min" or "max", axis, corner[axis], expected))
    end
  end
end

local function is_empty(shape)
  local min, max = shape:bounds()
  return min.x > max.x
end

describe("shape:bounds", function()
  it("is exact for turned primitives", function()
    local s = math.sqrt(0.5)
    expect_bounds({ -2 * s, -2 * s, -1 }, { 2 * s, 2 * s, 1 }, luar.box{ size = 2 }:rotate(45, Z))
    expect_bounds({ -s, -s, -1 }, { s, s, 1 }, luar.cone():rotate(45, Z))
    expect_bounds({ -s - 0.25, -s - 0.25, -1.25 }, { s + 0.25, s + 0.25, 1.25 }, luar.torus():rotate(45, Z))
    local reach = math.sqrt((9 + 1) / 2)
    expect_bounds({ -reach, -reach, -1 }, { reach, reach, 1 }, Q.sphere():scale(3, 1, 1):rotate(45, Z))
  end)

  it("is infinite only where the shape is", function()
    expect_bounds({ -INF, -INF, -INF }, { INF, 0, INF }, luar.plane())
    expect_bounds({ -1, -INF, -1 }, { 1, INF, 1 }, Q.cylinder())
    expect_bounds({ -INF, -INF, -1 }, { INF, INF, 1 }, Q.cylinder():rotate(30, Z), 1e-4)
    expect_bounds({ -INF, 0, -INF }, { INF, INF, INF }, Q.paraboloid())
    expect_bounds({ -INF, -1, -INF }, { INF, 1, INF }, Q.slab())
    expect_bounds({ -INF, -INF, -INF }, { INF, INF, INF }, ~luar.sphere())
  end)

  it("finds sheets that begin far from the origin", function()
    assert.is_false(is_empty(Q{ xx = 1, yy = -1e-12, zz = 1, c = 1 }))
  end)

  it("holds an upturned paraboloid cut by a cylinder", function()
    local can = luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 1, 0 } }
    expect_bounds({ -1, -1, -1 }, { 1, 1, 1 }, Q{ xx = 1, zz = 1, y = 1, c = -1 } & can)
  end)

  it("is finite where unbounded quadrics meet in something finite", function()
    local root2 = math.sqrt(2)
    expect_bounds({ -root2, -1, -root2 }, { root2, 1, root2 }, Q.hyperboloid():clip(Q.slab()))
    expect_bounds({ -1, -1, -1 }, { 1, 1, 1 }, Q.cylinder() & Q.cylinder():rotate(90, X))
    expect_bounds({ -1, -1, -1 }, { 1, 1, 1 }, Q.cylinder() - Q.cone() & Q.slab())
    -- x² + z² <= y <= 2x + 3 is over a disc of radius 2 about x = 1.
    local lid = luar.plane{ point = { 0, 3, 0 }, normal = { -2, 1, 0 } }
    expect_bounds({ -1, 0, -2 }, { 3, 9, 2 }, Q.paraboloid() & lid)
    local _, max = (Q.cylinder() & Q.cylinder():rotate(90, X)):rotate(50, { 1, 2, 3 }):bounds()
    assert.is_true(math.max(max.x, max.y, max.z) < 1.45) -- no point of it is further out than √2
  end)

  it("shrinks to what a boolean leaves", function()
    local lens = luar.sphere{ center = { -0.6, 0, 0 } } & luar.sphere{ center = { 0.6, 0, 0 } }
    expect_bounds({ -0.4, -0.8, -0.8 }, { 0.4, 0.8, 0.8 }, lens)
    local half = luar.box{ size = 2 } - luar.box{ center = { 0, 1, 0 }, size = 2 }
    expect_bounds({ -1, -1, -1 }, { 1, 0, 1 }, half)
    local min, max = luar.box{ center = { 0, -0.5, 0 }, size = { 2, 1, 2 } }:rotate(50, { 1, 2, 3 }):bounds()
    expect_bounds({ min:unpack() }, { max:unpack() }, half:rotate(50, { 1, 2, 3 }))
  end)

  it("is empty for what cancels or only touches", function()
    local shapes = { luar.sphere(), luar.box(), luar.cone(), luar.torus(), Q.hyperboloid(), luar.plane() }
    for _, shape in ipairs(shapes) do
      assert.is_true(is_empty((shape - shape):rotate(20, { 3, 1, 2 })))
    end
    assert.is_true(is_empty(luar.box() & luar.box():translate(1, 0, 0)))
    assert.is_true(is_empty(luar.group{}))
  end)
end)

describe("random solids", function()
  it("contain what an independent intersector says, within their bounds", function()
    for seed = 1, 120 do
      local shape, solid = random_solids.make(seed)
      local min, max = shape:bounds()
      for _ = 1, 8 do
        local origin, direction = random_solids.vector(1.5), random_solids.vector(1):unit()
        local line = solid(origin, direction)
        assert.are.equal(select(2, intervals.first(line)), shape:contains(origin), "seed " .. seed)
        for _, crossing in ipairs(line) do
          local p = origin + direction * crossing.t
          for _, axis in ipairs{ "x", "y", "z" } do
            assert(p[axis] >= min[axis] - 1e-7 and p[axis] <= max[axis] + 1e-7, "seed " .. seed)
          end
        end
      end
    end
  end)
end)

describe("making shapes", function()
  it("takes long chains of one operator, either way round", function()
    local left, right, plate = luar.sphere(), luar.sphere(), luar.box{ size = { 5000, 1, 1 } }
    for i = 1, 2000 do
      local ball = luar.sphere{ center = { i, 0, 0 }, radius = 0.25 }
      left, right, plate = left | ball, ball | right, plate - ball
    end
    expect_bounds({ -1, -1, -1 }, { 2000.25, 1, 1 }, left)
    expect_bounds({ -1, -1, -1 }, { 2000.25, 1, 1 }, right)
    assert.is_true(left:contains{ 7, 0, 0 } and right:contains{ 7, 0, 0 } and plate:contains{ 7.5, 0, 0 })
    assert.is_false(plate:contains{ 7, 0, 0 })
  end)

  it("merges runs of moves", function()
    local ball = luar.sphere()
    for _ = 1, 5000 do ball = ball:translate(1, 0, 0) end
    expect_bounds({ 4999, -1, -1 }, { 5001, 1, 1 }, ball)
  end)

  it("refuses what is too deep, or would expand too far", function()
    local s, t = luar.sphere(), luar.group{}
    expect.blame(function() for _ = 1, 1001 do s = ~s end end, "nested more than 1000 deep")
    expect.blame(function() for _ = 1, 60 do t = luar.group{ t, t } end end, "more than 100000000 faces")
    s = luar.sphere()
    expect.blame(function() for _ = 1, 60 do s = s | s end end, "more than 2000000 faces")
  end)

  it("refuses a boolean or a clipper that has no inside", function()
    local triangle = luar.mesh{ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } }
    expect.blame(function() return luar.sphere() & luar.quad() end, "operand 2 is not a solid")
    expect.blame(function() return luar.group{ triangle:scale(2) } - luar.box() end, "operand 1 is not")
    expect.blame(function() return luar.box():clip(luar.cylinder{ open = true }) end, "clipper 1 is not")
  end)

  it("refuses shapes with no size", function()
    expect.blame(function() return luar.sphere():scale(1, 0, 1) end, "zero")
    expect.blame(function() return luar.quad{ u = X, v = { 2, 0, 0 } } end, "parallel")
    expect.blame(function() return luar.cone{ from = X, to = X } end, "different points")
    expect.blame(function() return Q{ c = 1 } end, "a term other than c")
  end)
end)

describe("a large shape that is asked about again and again", function()
  it("contains the points that its definition does", function()
    local slab = luar.sdf{ distance = function(p) return math.abs(p.y) - 0.3 end, bounds = { -20, 20 } }
    local plate = luar.box{ center = { 4.5, 0, 4.5 }, size = { 10, 1, 10 } }
    for i = 0, 99 do plate = plate - luar.sphere{ center = { i % 10, 0, i // 10 }, radius = 0.4 } end
    local sheet = luar.quad{}:clip(luar.sphere{})
    local function in_plate(p)
      local off = luar.vec3((p.x + 0.5) % 1 - 0.5, p.y, (p.z + 0.5) % 1 - 0.5)
      return math.max(math.abs(p.x - 4.5), math.abs(p.z - 4.5), 10 * math.abs(p.y)) < 5 and off:length() > 0.4
    end
    math.randomseed(3)
    for shape, holds in pairs{
      [plate] = in_plate,
      [luar.group{ plate, sheet, luar.group{} }] = in_plate,
      [(~plate):scale(-1)] = function(p) return not in_plate(-p) end,
      [plate & slab] = function(p) return in_plate(p) and math.abs(p.y) < 0.3 end,
    } do
      for _ = 1, 1000 do
        local p = luar.vec3(24 * math.random() - 12, 1.2 * math.random() - 0.6, 24 * math.random() - 12)
        assert.equal(holds(p), shape:contains(p))
      end
    end
  end)
end)
