local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"

local function calm(options)
  options.swell = 0
  return luar.water(options)
end

--- The distance from the origin of the middle of a ring's energy along a bearing, and that energy.
local function ring_radius(pool, degrees)
  local dx, dz = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  local moment, total = 0, 0
  for r = 0, 7, 0.02 do
    local energy = r * pool:height(r * dx, r * dz) ^ 2
    moment, total = moment + r * energy, total + energy
  end
  return moment / total, total
end

local function roughest(pool, reach)
  local most = 0
  for x = -reach, reach, reach / 10 do
    for z = -reach, reach, reach / 10 do
      local height = pool:height(x, z)
      assert(height == height, "a height is NaN")
      most = math.max(most, math.abs(height))
    end
  end
  return most
end

describe("ripples", function()
  for _, case in ipairs{ { 256, 1.5 }, { 200, 3 }, { 256, 0.5 } } do
    local size, speed = table.unpack(case)
    it(("spread at a speed of %g on a grid of %d"):format(speed, size), function()
      local pool <close> = calm{ size = size, speed = speed, damping = 0, relaxation = 0 }
      pool:splash{ radius = 1.5 }
      pool:step(1 / speed)
      local before = ring_radius(pool, 0)
      pool:step(2.5 / speed)
      assert.is_near(2.5, ring_radius(pool, 0) - before, 0.06) -- a grid slows short waves a little
    end)
  end

  it("stay round", function()
    local pool <close> = calm{}
    pool:splash{ radius = 1 }
    pool:step(2)
    local height = pool:height(3.3, 1.2)
    assert(math.abs(height) > 1e-3)
    for _, mirrored in ipairs{ { -3.3, 1.2 }, { 3.3, -1.2 }, { 1.2, 3.3 }, { -1.2, -3.3 } } do
      assert.is_near(height, pool:height(table.unpack(mirrored)), 1e-6)
    end
    for _, degrees in ipairs{ 20, 45 } do
      assert.is_near(ring_radius(pool, 0), ring_radius(pool, degrees), 0.04) -- under a cell, in 60
    end
  end)

  it("decay at the rate of their damping", function()
    for _, damping in ipairs{ 0, 0.5 } do
      local pool <close> = calm{ damping = damping, relaxation = 0 }
      pool:splash{ radius = 1.5 }
      pool:step(1)
      local _, before = ring_radius(pool, 0)
      pool:step(1.5)
      local _, after = ring_radius(pool, 0)
      assert.is_near(-damping * 1.5, math.log(after / before) / 2, 0.03) -- energy goes with the square
    end
  end)

  it("leave by the edges, and hardly come back", function()
    local pool <close> = calm{ size = 128, damping = 0 }
    pool:splash{ radius = 1.5 }
    pool:step(3)
    local outgoing = roughest(pool, 6)
    pool:step(6)
    assert(roughest(pool, 6) < 0.1 * outgoing)
  end)

  it("die away to exactly nothing, and never to denormals", function()
    local pool <close> = calm{ size = 32, damping = 3, relaxation = 3 }
    pool:splash{ radius = 4 }
    pool:step(60)
    assert.are.equal(0, roughest(pool, 6))
  end)

  it("move water about, and add none", function()
    local pool <close> = calm{ relaxation = 0 }
    pool:splash{ radius = 2, depth = 1 }
    pool:step(1)
    assert.is_near(0, pool:mean_height(), 1e-4) -- a dent as wide and as deep would give -0.015
  end)

  it("relax to the level", function()
    local pool <close> = luar.water{ size = 2, heights = { 1, 0, 0, 0 } }
    assert.are.equal(0.25, pool:mean_height())
    pool:step(60)
    assert.is_near(0, pool:mean_height(), 1e-3)
  end)

  it("take heights in rows of rising x", function()
    local heights = {}
    for i = 0, 32 * 32 - 1 do heights[i + 1] = 0.01 * (i % 32 - 15.5) + 0.03 * (i // 32 - 15.5) end
    local pool <close> = calm{ size = 32, extent = 32, heights = heights }
    assert.is_near(0.01 * 2.3 - 0.03 * 4.1, pool:height(2.3, -4.1), 1e-6) -- a spline keeps a plane flat
    expect.vector(luar.vec3(-0.01, 1, -0.03):unit(), pool:normal(2.3, -4.1), 1e-6)
  end)

  it("do not depend on how time is cut up", function()
    local whole <close>, pieces = luar.water{ size = 64 }, luar.water{ size = 64 }
    for _, pool in ipairs{ whole, pieces } do pool:splash{ x = 1, radius = 2 } end
    whole:step(1.01)
    for _ = 1, 101 do pieces:step(0.01) end
    assert.is_near(whole:height(2.5, 1), pieces:height(2.5, 1), 1e-6)
  end)

  it("stay bounded through 100,000 steps of rain", function()
    local pool <close> = calm{ size = 32, speed = 11.25 } -- one tick a step, at the filter's fastest
    local landed = 0
    pool:rain(luar.scene(), { rate = 3, height = 0.01, on_drop = function() landed = landed + 1 end })
    for step = 1, 100000 do
      pool:step(1 / 30)
      if step % 10000 == 0 then assert(roughest(pool, 6) < 0.2) end -- a few drops' worth
    end
    assert.is_near(10000, landed, 2)
    assert.is_near(0, pool:mean_height(), 0.02)
  end)
end)

describe("the swell", function()
  it("has its height near and far, and moves", function()
    local pool <close> = luar.water{ swell = 0.05 }
    for _, offset in ipairs{ -8, 1000.3 } do
      local squares = 0
      for i = 0, 64 * 64 - 1 do squares = squares + pool:height(offset + i % 64 / 4, i // 64 / 4) ^ 2 end
      assert.is_near(0.05, math.sqrt(squares) / 64, 0.002)
    end
    local before = pool:height(1, 2)
    pool:step(0.5)
    assert(math.abs(pool:height(1, 2) - before) > 1e-3)
  end)

  it("joins the ripples with no seam, and its normals follow its slope", function()
    local pool <close> = luar.water{ size = 100 }
    pool:splash{ x = 7, radius = 2 }
    for x = 5, 9, 0.01 do
      local slope = (pool:height(x + 0.005, 0.3) - pool:height(x - 0.005, 0.3)) / 0.01
      local normal = pool:normal(x, 0.3)
      assert.is_near(slope, -normal.x / normal.y, 1e-3)
    end
  end)
end)

describe("a pool", function()
  it("keeps its ripples when its settings change, but for its size", function()
    local pool <close> = calm{ size = 64 }
    pool:splash{ radius = 2 }
    local height = pool:height(0, 0)
    assert(height < -0.1)
    pool:set{ damping = 2, caustics = false }
    assert.are.equal(height, pool:height(0, 0))
    pool:set{ size = 48 }
    assert.are.equal(0, pool:height(0, 0))
  end)

  it("takes splashes of any size, anywhere", function()
    local pool <close> = luar.water{ size = 16 }
    pool:splash{ x = 1e30, z = -1e30 }
    pool:splash{ radius = 1e30, depth = 1e30 }
    pool:step(1)
    assert(roughest(pool, 8) <= 4 + 1e-9)
    assert(math.abs(pool:height(3e38, -3e38)) < 1)
  end)

  it("names mistakes", function()
    local pool = luar.water{ size = 8 }
    expect.blame(function() luar.water{ szie = 8 } end, "unknown field 'szie'")
    expect.blame(function() luar.water{ size = 5000 } end, "size must be a whole number from 2 to 4096")
    expect.blame(function() luar.water{ size = 2, heights = { 1 } } end, "4 numbers, got 1")
    expect.blame(function() luar.water{ size = 2, heights = { 1, "x", 0, 0 } } end, "heights[2] must be")
    expect.blame(function() pool:set{ extent = 3 } end, "unknown field 'extent'")
    expect.blame(function() pool:step(-1) end, "pool:step: dt must be")
    expect.blame(function() pool:step(1e9) end, "more than 100000 ticks")
    expect.blame(function() pool:height(0 / 0, 0) end, "pool:height: x must be")
    expect.blame(function() pool.step(1) end, "call it with a colon")
    pool:close()
    expect.blame(function() pool:height(0, 0) end, "the water has been closed")
    expect.blame(function() pool:set{ size = 8 } end, "the water has been closed")
  end)
end)
