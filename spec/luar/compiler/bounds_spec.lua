--- Bounds over boxes must hold every value that the function takes in them, and not much more.
local luar = require "luar"
local program = require "luar.program"

local noise = luar.noise
local BOXES, STEPS = 45, 6 -- so many points along each side of a box

local function pack(list) return string.pack(("f"):rep(#list), table.unpack(list)) end

local function random_corners(width)
  local corners = { {}, {}, {}, {}, {}, {} }
  for i = 1, BOXES do
    for k = 1, 3 do
      corners[k][i] = math.random(-1200, 1200) / 1024
      corners[k + 3][i] = corners[k][i] + width
    end
  end
  return corners
end

local function range_of_points(compiled, corners, box)
  local columns = { {}, {}, {} }
  for i = 0, STEPS ^ 3 - 1 do
    for k, column in ipairs(columns) do
      local t = i // STEPS ^ (k - 1) % STEPS / (STEPS - 1)
      column[#column + 1] = corners[k][box] * (1 - t) + corners[k + 3][box] * t
    end
  end
  local floats = compiled:run(#columns[1], { pack(columns[1]), pack(columns[2]), pack(columns[3]) }, {})
  local values = { string.unpack(("f"):rep(#columns[1]), floats) }
  return math.min(table.unpack(values, 1, #values - 1)), math.max(table.unpack(values, 1, #values - 1))
end

--- Checks random boxes, and gives the mean distance from the greatest value found to the upper bound.
local function slack(fn, width)
  math.randomseed(18)
  local compiled, corners, inputs, sum = program.new(fn, "distance"), random_corners(width), {}, 0
  for k, list in ipairs(corners) do inputs[k] = pack(list) end
  local bounds = {}
  for i, isa in ipairs(luar.isas()) do
    bounds[i] = { compiled:run(BOXES, inputs, { isa = isa, boxes = true }) }
  end
  for box = 1, BOXES do
    local least, most = range_of_points(compiled, corners, box)
    for _, pair in ipairs(bounds) do
      local low, high = string.unpack("f", pair[1], 4 * box - 3), string.unpack("f", pair[2], 4 * box - 3)
      assert(low <= least + 1e-5 and high >= most - 1e-5,
        ("width %g: %g to %g is outside %g to %g"):format(width, least, most, low, high))
      sum = sum + high - most
    end
  end
  return sum / BOXES / #bounds
end

local function sampler(size)
  local grid = luar.grid{ size = size, values = function(p) return noise.fbm(p * 3) + 0.2 end }
  return function(p) return grid:sample(p) end
end

describe("the bounds of a compiled function over a box", function()
  local steps = { 0.1, 0.9, 0.3, 0.2, 0.8, 0.4, 0.7, 0.5 }
  for name, fn in pairs{
    perlin = function(p) return noise.perlin(p * 3) end,
    fbm = function(p) return noise.fbm(p * 2) end,
    ["varying octaves"] = function(p) return noise.fbm(p, 3 + p.x, 2 + 0.1 * p.y, 0.5 + 0.1 * p.z) end,
    turbulence = function(p) return noise.turbulence(p * 2, 3.5, 2.3, -0.6) end,
    worley = function(p) return noise.worley(p * 3) end,
    ["second distance"] = function(p) return (select(2, noise.cells(p * 3))) end,
    ["cell label"] = function(p) return (select(3, noise.cells(p * 2))) end,
    sines = function(p) return noise.sines(p * 10) end,
    hash = function(p) return noise.hash(p * 4) end,
    ["warped noise"] = function(p) return noise.perlin(p + noise.perlin(p * 2) * luar.vec3(1, 2, 0)) end,
    ["noise in a branch"] = function(p) return p.x > 0.2 and noise.perlin(p) or -0.5 end,
    modulo = function(p) return p.x * 3 % 0.7 + p.y % -0.4 + p.z % (2 + p.x * 0.1) end,
    angle = function(p) return math.atan(p.y, p.x) end,
    equality = function(p) return math.floor(p.x * 4) == 1 and 1 or 0 end,
    stripes = function(p) return math.floor(p.x * 4) % 2 end,
    ["a table"] = function(p) return steps[math.floor(p.x * 5) % 8 + 1] end,
    ["a quotient"] = function(p) return 1 / (p.x + 0.00013) end,
    ["integer bits"] = function(p) return math.floor(p.x * 40) & 5 end,
    ["a loop"] = function(p)
      local x, count = math.abs(p.x) + 0.1, 0
      while x < 4 do x, count = x * 2, count + 1 end
      return count
    end,
    ["a coarse grid"] = sampler{ 3, 5, 4 },
    ["a fine grid"] = sampler{ 131, 70, 97 },
  } do
    it("hold for " .. name, function()
      for _, width in ipairs{ 0, 1 / 128, 1 / 16, 1 / 4, 1, 3 } do slack(fn, width) end
    end)
  end

  -- Without looking at the box, five octaves could be as much as 1.94, and one of Worley's as 1.73.
  it("are tight for a cloud in 32^3 boxes", function()
    assert.is_true(slack(function(p) return noise.fbm(p * 2) end, 1 / 16) < 0.5)
    assert.is_true(slack(function(p) return noise.turbulence(p * 2) end, 1 / 16) < 0.5)
    assert.is_true(slack(function(p) return noise.worley(p * 2) end, 1 / 16) < 0.05)
  end)

  it("are tight for grids", function()
    assert.is_true(slack(sampler(4), 1 / 16) < 0.002)
    assert.is_true(slack(sampler(128), 1 / 16) < 0.05)
  end)
end)
