local compiled = require "spec.support.compiled"
local expect = require "spec.support.expect"
local luar = require "luar"

local noise, vec3 = luar.noise, luar.vec3

local function scattered(count)
  math.randomseed(7)
  local points = {}
  for i = 1, count do points[i] = vec3(math.random(), math.random(), math.random()) * 200 - 100 end
  return points
end

local function mean_and_deviation(fn, points)
  local sum, squares = 0, 0
  for _, row in ipairs(compiled.run(fn, "number", points)) do
    sum, squares = sum + row[1], squares + row[1] ^ 2
  end
  return sum / #points, math.sqrt(squares / #points - (sum / #points) ^ 2)
end

describe("luar.noise", function()
  local points = scattered(10000)

  it("has perlin centred on zero, within -1 to 1, zero on the lattice, and smooth across cells", function()
    local mean, deviation = mean_and_deviation(noise.perlin, points)
    assert.is_near(0, mean, 0.01) -- four standard errors
    assert.is_true(deviation > 0.2)
    for _, row in ipairs(compiled.run(noise.perlin, "number", points)) do assert(math.abs(row[1]) <= 1) end
    assert.are.equal(0, noise.perlin{ 3, -7, 12 })
    assert.is_near(noise.perlin(0.9999, 0.3, 0.6), noise.perlin(1.0001, 0.3, 0.6), 1e-3)
  end)

  it("sums octaves for fbm and turbulence", function()
    local p = vec3(0.375, 1.625, -2.25)
    local first, second, third = noise.perlin(p), noise.perlin(p * 3), noise.perlin(p * 9)
    assert.is_near(first + 0.25 * second + 0.5 * 0.0625 * third, noise.fbm(p, 2.5, 3, 0.25), 1e-6)
    assert.is_near(math.abs(first) + 0.25 * math.abs(second), noise.turbulence(p, 2, 3, 0.25), 1e-6)
  end)

  it("does not mistake loose coordinates for fbm's octaves and lacunarity", function()
    expect.blame(function() noise.fbm(0.1, 0.2, 0.3) end, "one {x, y, z}")
  end)

  it("has worley as a distance: it changes no faster than the point moves", function()
    for i = 1, 300 do
      local nearest, second = noise.cells(points[i])
      assert(0 <= nearest and nearest <= second and nearest <= math.sqrt(3))
      assert(math.abs(noise.worley(points[i] + { 0.06, 0.08, 0 }) - nearest) <= 0.1001)
    end
  end)

  it("has a hash that is one uniform sample for each cell", function()
    local mean, deviation = mean_and_deviation(noise.hash, points)
    assert.is_near(0.5, mean, 0.012) -- four standard errors
    assert.is_near(math.sqrt(1 / 12), deviation, 0.006)
    local _, apart = mean_and_deviation(function(p)
      return noise.hash(p) - noise.hash(p + { 1, 0, 0 })
    end, points)
    assert.is_near(math.sqrt(2 / 12), apart, 0.01) -- as for independent draws
    assert.are.equal(noise.hash{ 0, -1, 5 }, noise.hash{ 1 - 1e-12, -0.01, 5.5 })
  end)

  it("has sines as its definition, worked out in doubles", function()
    local p, x, y, z, sum = vec3(1.5, -2.25, 7), 0x0625DF73, 0xD1B84B45, 0x152AD8D0, 0
    local function rotated(word) return (word << 1 | word >> 31) & 0xFFFFFFFF end
    for _ = 1, 32 do
      sum = sum + math.sin(p:dot{ x, y, z } / 0xFFFFFFFF)
      x, y, z = rotated(x), rotated(y), rotated(z)
    end
    assert.is_near(sum / 64 + 0.5, noise.sines(p), 1e-6)
  end)
end)
