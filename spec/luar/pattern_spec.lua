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
