local compiled = require "spec.support.compiled"
local luar = require "luar"

local BOUNDS = { { -4, -2, 0.5 }, { 4, 2, 3.5 } }

--- Trilinear interpolation reproduces this exactly.
local function multilinear(p) return 1 + 2 * p.x - p.y + 0.5 * p.z + p.x * p.y - 0.25 * p.x * p.y * p.z end

local function is_within(p)
  return math.abs(p.x) <= 4 and math.abs(p.y) <= 2 and p.z >= 0.5 and p.z <= 3.5
end

describe("luar.grid", function()
  it("takes a list with x running fastest, from the first corner to the last", function()
    local values = {}
    for i = 1, 24 do values[i] = i * i end
    local grid = luar.grid{ size = { 4, 3, 2 }, values = values, bounds = { { 1, 1, 1 }, { 4, 3, 2 } } }
    for i = 0, 23 do assert.are.equal(values[i + 1], grid:sample(1 + i % 4, 1 + i // 4 % 3, 1 + i // 12)) end
    assert.are.same({ 4, 3, 2 }, { grid:size() })
    assert.are.same({ 1, 576 }, { grid:range() })
    assert.are.same({ luar.vec3(1, 1, 1), luar.vec3(4, 3, 2) }, { grid:bounds() })
  end)

  it("interpolates trilinearly, and is 0 outside", function()
    local grid = luar.grid{ size = { 300, 5, 7 }, values = multilinear, bounds = BOUNDS }
    for _, p in ipairs(compiled.POINTS) do
      assert.is_near(is_within(p) and multilinear(p) or 0, grid:sample(p), 1e-4)
    end
  end)

  it("has cubic cells by default", function()
    local min, max = luar.grid{ size = { 9, 5, 3 }, values = multilinear }:bounds()
    assert.are.same({ luar.vec3(-1, -0.5, -0.25), luar.vec3(1, 0.5, 0.25) }, { min, max })
  end)

  it("compiles, with its other methods and a choice of grids", function()
    local a = luar.grid{ size = 9, values = luar.noise.perlin, bounds = BOUNDS }
    local b = luar.grid{ size = 2, values = multilinear, bounds = BOUNDS }
    compiled.agrees(function(p) return a:sample(p), b:sample(p.y, p.x, p.z), b:sample{ p.x, 0, 1 } end)
    compiled.agrees(function(p) return (p.x > 0 and a or b):sample(p) end)
    compiled.agrees(function(p)
      local _, most = b:range()
      return b:sample(p) / most, a:size() * p.x, (p - a:bounds()).z
    end)
    compiled.fails(function(p) return a.sample(p) end, "with a colon")
  end)

  it("is sampled anew when a function's grid is replaced", function()
    local grid
    local function fn(p) return grid:sample(p) end
    for value = 1, 2 do
      grid = luar.grid{ size = 2, values = function() return value end }
      collectgarbage()
      assert.are.equal(value, compiled.run(fn, "number", { luar.vec3() })[1][1])
    end
  end)

  it("has a gradient, up to its sides", function()
    local grid = luar.grid{ size = { 9, 6, 4 }, values = multilinear, bounds = BOUNDS }
    for i, row in ipairs(compiled.run(function(p) return grid:sample(p) end, "gradient")) do
      local p = compiled.POINTS[i]
      local x, y, z = p:unpack()
      local expected = luar.vec3(2 + y - 0.25 * y * z, x - 1 - 0.25 * x * z, 0.5 - 0.25 * x * y)
      assert.is_near(0, (luar.vec3(row) - expected * (is_within(p) and 1 or 0)):length(), 1e-4)
    end
  end)

  it("holds only finite numbers", function()
    local grid = luar.grid{ size = 3, values = function(p) return math.sqrt(p.x) + math.abs(1 / p.y) end }
    assert.are.equal(0, grid:sample(-1, 1, 0))
    assert.is_near(1, select(2, grid:range()) / 1e30, 1e-6)
  end)

  it("says what is wrong", function()
    for message, fields in pairs{
      ["values has 3 numbers, but size calls for 8"] = { size = 2, values = { 1, 2, 3 } },
      ["values[3] must be a finite number"] = { size = 2, values = { 1, 2, "x", 4, 5, 6, 7, 8 } },
      ["but has 1 along y"] = { size = { 2, 1, 2 }, values = multilinear },
      ["may have 1073741824 samples"] = { size = 1025, values = multilinear },
      ["less than their max"] = { size = 2, values = multilinear, bounds = { { 0, 0, 0 }, { 1, 0, 1 } } },
      ["too thin"] = { size = 2, values = multilinear, bounds = { 1e9, 1e9 + 1 } },
      ["no good"] = { size = 2, values = function(p) return p.x > 0 and error("no good") or 0 end },
    } do
      assert.error_matches(function() luar.grid(fields) end, message, 1, true)
    end
  end)
end)
