local compiled = require "spec.support.compiled"
local expect = require "spec.support.expect"
local luar = require "luar"

local pattern = luar.pattern

describe("luar.pattern", function()
  it("mixes numbers, and colours in any form", function()
    assert.are.equal(3, pattern.mix(2, 6, 0.25))
    expect.vector({ 0.75, 0.25, 0.25 }, pattern.mix("#ff0000", { 0.5, 0.5, 0.5 }, 0.5))
    expect.vector({ 0.5, 1, 1.5 }, pattern.mix(0, { 1, 2, 3 }, 0.5))
  end)

  it("reaches both ends of a mix or a ramp, however far apart they are", function()
    local ramp = pattern.ramp{ 1e9, 0.7 }
    assert.are.equal(0.7, pattern.mix(1e20, 0.7, 1))
    for _, fn in ipairs{
      function(p) return pattern.mix(1e9, 0.7 + p.x * 0, 1 + p.x * 0) end,
      function(p) return pattern.mix(0.7, { 1e9, 1e20, 1 }, p.x * 0) end,
      function(p) return pattern.mix({ 1e9, 1e20, 1 }, 0.7, 1 + p.x * 0) end,
      function(p) return ramp(1 + p.x * 0) end,
    } do
      for _, value in ipairs(compiled.run(fn, "color")[1]) do assert.near(0.7, value, 1e-7) end
    end
  end)

  it("blames the caller for a wrong argument, called or compiled", function()
    local gold, ramp, wood = luar.material.gold(), pattern.ramp{ 0, 1 }, pattern.wood()
    local checker = pattern.checker{ even = function() return gold end }
    for text, mistake in pairs{
      ["a must be a number or a colour, got a luar.material"] = function() pattern.mix(gold, gold, 0.5) end,
      ["mix: b must be a number or a colour"] = function() pattern.mix(1, "rde", 0.5) end,
      ["mix: t must be a number"] = function() pattern.mix(1, 2) end,
      ["clamp: high must be a number or a vector"] = function() pattern.clamp(1, 0, gold) end,
      ["smoothstep: x must be a number"] = function() pattern.smoothstep(0, 1, { 1, 2, 3 }) end,
      ["ramp: the place must be a number"] = function() ramp(gold) end,
      ["wood: the point must be"] = function() wood(gold) end,
      ["must return a colour"] = function() checker{ 0, 0, 0 } end,
      ["noise: expected a point"] = function() luar.noise.worley(gold) end,
      ["noise: octaves must be a number"] = function() luar.noise.fbm({ 1, 2, 3 }, gold) end,
    } do
      expect.blame(mistake, text)
      compiled.fails(mistake, text)
    end
  end)

  it("clamps and eases", function()
    assert.are.same({ 0, 1, 3 }, { pattern.clamp(-2), pattern.clamp(2), pattern.clamp(9, 2, 3) })
    assert.are.equal(luar.vec3(0, 0.5, 3), pattern.clamp({ -1, 0.5, 9 }, 0, { 1, 2, 3 }))
    assert.are.same({ 0, 5 / 32, 27 / 32, 1 },
      {
        pattern.smoothstep(1, 5, 0), pattern.smoothstep(1, 5, 2),
        pattern.smoothstep(5, 1, 2), pattern.smoothstep(1, 1, 2),
      })
  end)

  it("ramps through stops, holds the ends, and has an edge where two stops meet", function()
    local ramp = pattern.ramp{ { -1, { 1, 0, 0 } }, { 1, { 0, 1, 0 } }, { 1, 0.5 }, { 2, "#ffffff" } }
    expect.vector({ 1, 0, 0 }, ramp(-5))
    expect.vector({ 0.25, 0.75, 0 }, ramp(0.5))
    expect.vector(0.5, ramp(1))
    expect.vector(1, ramp(9))
    expect.vector(0.5, pattern.ramp{ 0, 1, 0 }(0.75))
    compiled.agrees(function(p) return ramp(p.x) end)
    expect.blame(function() pattern.ramp{ { 1, 0 }, { 0, 1 } } end, "stop 2 comes before stop 1")
  end)

  it("has a checker that does not speckle on a face between its cubes", function()
    local checker = pattern.checker{ even = 1, odd = function(p) return p end, size = 2 }
    expect.vector(1, checker{ 1, 1e-6, 1 })
    expect.vector(1, checker{ 1, -1e-6, 1 })
    expect.vector({ -1, 0, 1 }, checker{ -1, 0, 1 })
  end)

  it("has stones and wood that compile to what they give when called", function()
    for _, name in ipairs{ "checker", "marble", "wood", "granite" } do
      compiled.agrees(pattern[name]{ size = 2 }, 1e-3) -- thin veins and rings magnify rounding
    end
    expect.blame(function() pattern.marble{ veins = 0 } end, "did you mean 'vein'")
  end)
end)
