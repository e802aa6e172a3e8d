local assert = require "luassert"
local compiled = require "spec.support.compiled"
local compiler = require "luar.compiler"
local luar = require "luar"

local POINTS = { table.unpack(compiled.POINTS, 30, 40) }
local MEMBERS = 60

--- Checks each closure that `make` gives against plain Lua, and says how often the compiler ran.
local function compilations(make)
  local try, count = compiler.try, 0
  compiler.try = function(...)
    count = count + 1
    return try(...)
  end
  local closures = {}
  local ran, message = pcall(function()
    for i = 1, MEMBERS do
      closures[i] = make(i)
      compiled.agrees(closures[i], 1e-4, POINTS)
    end
  end)
  compiler.try = try
  assert(ran, message)
  return count, closures
end

describe("many closures of one function", function()
  it("share a compilation when they differ in numbers", function()
    assert.is_true(25 > compilations(function(i)
      local tint, shift = luar.vec3(i / 60, 0.5, i % 3 / 2), { i, i % 2, 0 }
      local function grain(p) return luar.noise.perlin(p + shift) end
      return function(p) return tint * grain(p) + (math.floor(p.x) + i) % 4 end
    end))
  end)

  it("share one for stock patterns", function()
    assert.is_true(25 > compilations(function(i)
      return luar.pattern.checker{ even = { i / 60, 0.5, 0.25 }, size = 1 + i / 16 }
    end))
  end)

  it("keep doubles for what is the same at every point", function()
    assert.is_true(25 > compilations(function(i)
      return function(p)
        return p.x + math.sin(i * 12.9898) * 43758.5453 % 1 + (i * 0x9E3779B97F4A7C15 >> 60)
      end
    end))
  end)

  it("stay right where their numbers decide what is run", function()
    local shades = { 0.25, 0.5, 0.75 }
    compilations(function(i)
      local almost_one = 1 + (i % 2) * 1e-12
      return function(p) return almost_one > 1 and p.x or p.y end
    end)
    compilations(function(i) return function(p) return p.x * shades[i % 3 + 1] end end)
    compilations(function(i)
      return function(p)
        local sum = 0
        for k = 1, i % 4 do sum = sum + k * p.x end
        return sum
      end
    end)
    compilations(function(i)
      local either = i % 3 == 0 and i or i + 0.5
      return function(p) return math.type(either) == "integer" and p.x or either end
    end)
  end)

  it("stay right where they differ in which tables are the same one", function()
    for _, phase in ipairs{ 0, 1, 2 } do
      local chosen, weights = {}, {}
      local make = load([[
        local chosen, weights, own = ...
        return function(p) return (rawequal(own, chosen) and p.x or p.y) + (weights[own] or 0) + own[1] end
      ]], "=family " .. phase)
      chosen[1] = 7
      compilations(function(i)
        local own = i % 3 == phase and chosen or { i }
        if i % 5 == phase then weights[own] = i end
        return make(chosen, weights, own)
      end)
    end
  end)

  it("follow changes to their own values and to shared ones", function()
    local gain, levels = 1.5, {}
    local _, closures = compilations(function(i)
      local level = { i / 8 }
      levels[i] = level
      return function(p) return p.x * gain + level[1] end
    end)
    for _, change in ipairs{
      function() levels[50][1] = -3.0 end,
      function() gain = 2.5 end,
      function() for _, level in ipairs(levels) do level[1] = level[1] + 1 end end,
    } do
      change()
      for _, fn in ipairs(closures) do compiled.agrees(fn, 1e-4, POINTS) end
    end
  end)
end)
