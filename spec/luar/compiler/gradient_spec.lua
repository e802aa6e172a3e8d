local compiled = require "spec.support.compiled"
local luar = require "luar"

local noise, vec3 = luar.noise, luar.vec3
local AXES = { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) }

-- Off the grid, where the functions below have their creases.
local POINTS = {}
for i, point in ipairs(compiled.POINTS) do POINTS[i] = point + vec3(0.031, 0.057, 0.043) end

--- Compares with central differences. Noise is in floats, so it needs a longer step, and now and then that
--- crosses a crease.
local function matches_differences(fn, step, tolerance, allowed_misses)
  for _, isa in ipairs(luar.isas()) do
    local misses = 0
    for i, slopes in ipairs(compiled.run(fn, "gradient", POINTS, isa)) do
      for k, axis in ipairs(AXES) do
        local expected = (fn(POINTS[i] + axis * step) - fn(POINTS[i] - axis * step)) / (2 * step)
        if not compiled.is_near(expected, slopes[k], tolerance) then misses = misses + 1 end
      end
    end
    assert.is_true(misses <= (allowed_misses or 0), ("%d slopes are wrong on %s"):format(misses, isa))
  end
end

describe("a compiled gradient", function()
  it("matches differences for arithmetic and the math library", function()
    for _, fn in ipairs{
      function(p) return p.x * p.y / (p.z + 1) - p.x % (p.z + 1) + (p.z + 1) ^ p.y + p.x ^ 3 end,
      function(p) return math.sin(p.x) * math.cos(p.y) + math.exp(-p.z) * math.log(p:length()) end,
      function(p)
        return math.atan(p.y, p.x) + math.asin(p.x / 6) * math.acos(p.y / 4) + math.tan(p.z / 4)
      end,
      function(p)
        return math.max(math.abs(p.x), math.min(p.y, p.z, 1)) + (p.x > 0 and p.y or 2) * math.floor(p.z)
      end,
    } do
      matches_differences(fn, 1e-6, 1e-4)
    end
  end)

  it("matches differences through loops", function()
    matches_differences(function(p)
      local v, sum = p, 0
      while v.x < 7 do
        v = vec3(v.x + 1, v.z * 0.9, math.sin(v.y) + p.x)
        for i = 1, p.z do sum = sum + v.y / i end
      end
      return sum + v:length()
    end, 1e-6, 1e-4)
  end)

  it("matches differences for noise", function()
    matches_differences(function(p) return noise.perlin(p) + noise.sines(p * 3) end, 1e-3, 2e-3)
    matches_differences(function(p) return noise.fbm(p, 2.5) end, 1e-3, 2e-3)
    matches_differences(function(p) return noise.turbulence(p, 2) end, 1e-3, 2e-3, 8)
    matches_differences(function(p)
      local nearest, second = noise.cells(p)
      return 2 * second - nearest
    end, 1e-3, 2e-3, 8)
  end)

  it("is a box's normal on its face and inside it, where a square root has no slope", function()
    local function box(p)
      local x, y, z = math.abs(p.x) - 1, math.abs(p.y) - 1, math.abs(p.z) - 1
      return vec3(math.max(0, x), math.max(0, y), math.max(0, z)):length() + math.min(0, math.max(x, y, z))
    end
    local slopes = compiled.run(box, "gradient", { vec3(1, 0.5, 0), vec3(0, -0.75, 0.25), vec3(0, 0, 3) })
    assert.are.same({ { 1, 0, 0 }, { 0, -1, 0 }, { 0, 0, 1 } }, slopes)
  end)

  it("of a bump is taken along p, the position and uv", function()
    local function height(p, hit)
      return p.y * 2 + hit.position.z * 3 + hit.uv.u * 4 - hit.uv[2] + hit.time
    end
    assert.are.same({ 0, 2, 0, 0, 0, 3, 4, -1 }, compiled.run(height, "bump")[1])
  end)
end)
