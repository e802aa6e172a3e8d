local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"

--- Gives a function(y) that gives the outer radius there, and the normal.
local function outline(profile)
  local ray = cast(luar.lathe{ profile = profile })
  return function(y)
    local hit = ray({ 3, y, 0 }, { -1, 0, 0 })
    return hit.position.x, hit.normal
  end
end

local VASE = { { 0.5, 0 }, { 0.9, 0.3 }, { 1, 0.8 }, { 0.3, 1.4 }, { 0.25, 2 }, { 0.6, 2.3 } }

describe("luar.lathe", function()
  it("passes through every point", function()
    local radius = outline(VASE)
    for i = 2, #VASE - 1 do assert.is_near(VASE[i][1], radius(VASE[i][2]), 1e-6) end
  end)

  it("has no crease, at its points or between them", function()
    local function sharpest_turn(steps)
      local radius, sharpest, last = outline(VASE), 0, nil
      for i = 1, steps - 1 do
        local _, normal = radius(2.3 * i / steps)
        sharpest, last = math.max(sharpest, last and (normal - last):length() or 0), normal
      end
      return sharpest
    end
    -- A crease would turn the normal as much in a short step as in a long one.
    assert.is_true(sharpest_turn(8000) < sharpest_turn(1000) / 6)
  end)

  it("never swings beyond the radii at the ends of a span", function()
    math.randomseed(5)
    for _ = 1, 20 do
      local profile = { { 1, 0 } }
      for i = 2, 7 do
        profile[i] = { 0.05 + 2 * math.random() ^ 2, profile[i - 1][2] + 0.02 + math.random() ^ 3 }
      end
      local radius = outline(profile)
      for i = 2, #profile do
        local from, to = profile[i - 1], profile[i]
        for step = 1, 9 do
          local r = radius(from[2] + (to[2] - from[2]) * step / 10)
          assert.is_true(r >= math.min(from[1], to[1]) - 1e-9 and r <= math.max(from[1], to[1]) + 1e-9)
        end
      end
    end
  end)

  it("makes true cones and spheres", function()
    assert.is_near(0.75, outline{ { 0, 0 }, { 0.5, 1 }, { 1.5, 3 } }(1.5), 1e-9)
    assert.is_near(0.8, outline{ { 0, -1 }, { 1, 0 }, { 0, 1 } }(0.6), 1e-9)
  end)

  it("turns a corner at a repeated point", function()
    local radius = outline{ { 1, 0 }, { 2, 1 }, { 2, 1 }, { 1, 2 } }
    expect.vector(luar.vec3(1, -1, 0):unit(), select(2, radius(0.999)))
    expect.vector(luar.vec3(1, 1, 0):unit(), select(2, radius(1.001)))
  end)

  it("is capped, with flat steps, whichever way it is listed", function()
    local up = { { 2, 0 }, { 2, 1 }, { 1, 1 }, { 1, 2 } }
    for _, profile in ipairs{ up, { up[4], up[3], up[2], up[1] } } do
      local ray = cast(luar.lathe{ profile = profile })
      for x, y in pairs{ [0.5] = 2, [1.5] = 1 } do
        expect.vector({ x, y, 0 }, ray({ x, 5, 0 }, { 0, -1, 0 }).position)
        expect.vector({ 0, 1, 0 }, ray({ x, 5, 0 }, { 0, -1, 0 }).normal)
      end
      expect.vector({ 0, -1, 0 }, ray({ 1.5, -5, 0 }, { 0, 1, 0 }).normal)
    end
  end)

  it("is hollow where the profile turns back", function()
    local cup = luar.lathe{ profile = { { 1, 0 }, { 1, 2 }, { 0.8, 2 }, { 0.8, 0.5 } } }
    assert.is_true(cup:contains{ 0.9, 1, 0 } and cup:contains{ 0, 0.25, 0 })
    assert.is_false(cup:contains{ 0.5, 1, 0 })
    expect.vector({ -1, 0, 0 }, cast(cup)({ 0, 1, 0 }, { 1, 0, 0 }).normal)
    local tube = luar.lathe{ profile = { { 1, 0 }, { 1, 2 }, { 0.8, 2 }, { 0.8, 0 } } }
    assert.is_nil(cast(tube)({ 0.5, 5, 0 }, { 0, -1, 0 }))
  end)

  it("refuses a profile that makes no solid", function()
    expect.blame(function() luar.lathe{ profile = { { 1, 0 }, { -1, 1 } } } end, "point 2")
    expect.blame(function() luar.lathe{ profile = { { 1, 0 }, { 2, 0 } } } end, "encloses nothing")
    local bow = { { 1, 0 }, { 2, 2 }, { 1, 2 }, { 2, 1 } }
    expect.blame(function() luar.lathe{ profile = bow } end, "crosses itself")
  end)
end)
