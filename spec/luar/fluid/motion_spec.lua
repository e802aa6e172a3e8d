local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local with = require("spec.support.pictures").with

local vec3, SPACING, TICK = luar.vec3, 0.15, 1 / 60

--- 16 x 16 x 5 particles.
local function tub(options)
  local fields = { min = { -1.2, -0.75, -1.2 }, max = { 1.2, 0, 1.2 }, spacing = SPACING, sleeps = false }
  return luar.fluid(with(fields, options or {}))
end

local function sea() return luar.fluid{ min = { -80, -3, -80 }, max = { 80, 0, 80 }, spacing = 0.2 } end

local function run(pool, seconds, each)
  for tick = 1, math.floor(seconds / TICK + 0.5) do
    if each then each(tick * TICK) end
    pool:step(TICK)
  end
end

local function churn(pool, seconds, speed)
  local body = pool:body{ position = { 0.6, 0, 0 }, radius = 0.3, height = 1.2 }
  run(pool, seconds, function(time)
    local turn = time * (speed or 3) / 0.6
    body:move{ 0.6 * math.cos(turn), 0, 0.6 * math.sin(turn) }
  end)
  body:remove()
end

local function mean(pool, measure)
  local sum, count = 0, 0
  for position, velocity, density in pool:particles() do
    local value = measure(position, velocity, density)
    if value then sum, count = sum + value, count + 1 end
  end
  return sum / count
end

local function height_of(position) return position.y end
local function speed_of(_, velocity) return velocity:length() end

local function highest(pool)
  local top = -math.huge
  for position in pool:particles() do top = math.max(top, position.y) end
  return top
end

describe("particle water", function()
  it("wakes in balance", function()
    local pool = tub()
    run(pool, 0.5)
    assert.equal(16 * 16 * 5, pool:count())
    assert.is_true(mean(pool, speed_of) < 0.05 * math.sqrt(2 * 9.8 * SPACING))
    assert.is_near(0, pool:height(0, 0), SPACING / 8)
  end)

  it("settles near its rest density and its level after a churning", function()
    local pool = tub()
    pool:step(TICK)
    churn(pool, 1)
    assert.is_true(mean(pool, speed_of) > 0.4)
    run(pool, 12)
    assert.is_true(mean(pool, speed_of) < 0.04)
    assert.is_near(1, mean(pool, function(p, _, density) return p.y < -SPACING and density end), 0.01)
    assert.is_near(-0.375, mean(pool, height_of), 0.03)
  end)

  it("loses no particle, however hard it is churned", function()
    local pool = tub{ drag = 0 }
    pool:step(TICK)
    churn(pool, 1.5, 25)
    assert.equal(16 * 16 * 5, pool:count())
    for p in pool:particles() do
      assert.is_true(math.abs(p.x) < 1.2 and math.abs(p.z) < 1.2 and p.y > -0.75)
    end
  end)

  it("runs the same on any number of threads", function()
    local function state(threads)
      local pool = tub{ min = { -3, -0.75, -3 }, max = { 3, 0, 3 }, sleeps = true, threads = threads }
      pool:spout{ position = { 1, 0.5, 1 } }
      churn(pool, 0.5)
      assert.is_true(pool:count() > 6144) -- enough for three
      local words = {}
      for p, v in pool:particles() do
        words[#words + 1] = string.pack("dddddd", p.x, p.y, p.z, v.x, v.y, v.z)
      end
      return table.concat(words)
    end
    assert.is_true(state(1) == state(3))
  end)

  it("calms sooner with more drag", function()
    local lively, syrupy = tub{ drag = 0 }, tub{ drag = 1 }
    for _, pool in ipairs{ lively, syrupy } do
      churn(pool, 0.5)
      run(pool, 2)
    end
    assert.is_true(mean(syrupy, speed_of) < 0.6 * mean(lively, speed_of))
  end)

  it("sloshes with the period of a standing wave", function()
    local length, depth = 4.8, 0.9
    local pool = tub{ min = { 0, -depth, 0 }, max = { length, 0, 0.9 }, drag = 0 }
    local plunger = pool:body{ position = { 0.3, 0.6, 0.45 }, radius = 0.5 }
    run(pool, 0.8, function(time) plunger:move{ 0.3, 0.6 - 0.9 * math.sin(time / 0.8 * math.pi), 0.45 } end)
    plunger:remove()
    local crossings, was = {}, nil
    run(pool, 6, function(time)
      local side = mean(pool, function(p) return p.x end) > length / 2
      if was ~= nil and side ~= was then crossings[#crossings + 1] = time end
      was = side
    end)
    local k = math.pi / length
    local period = 2 * math.pi / math.sqrt(9.8 * k * (1 - 2 / (math.exp(2 * k * depth) + 1)))
    assert.is_near(period, crossings[3] - crossings[1], 0.1 * period)
  end)

  it("rises by what a body displaces", function()
    local pool = tub()
    local ball = pool:body{ position = { 0, 0.6, 0 }, radius = 0.6 }
    run(pool, 2, function(time) ball:move{ 0, 0.6 - 0.35 * time, 0 } end)
    run(pool, 5)
    local rise = 0
    for i = 1, 24 do rise = rise + pool:height(math.cos(i), math.sin(i)) / 24 end
    local under = 0.7 + rise -- the height of the cap that is wet
    assert.is_near(math.pi * under ^ 2 * (0.6 - under / 3) / 2.4 ^ 2, rise, 0.04)
  end)

  it("keeps out of turned boxes, balls and planes", function()
    local pool = tub()
    local box = { center = { 0.6, 0, 0.6 }, size = { 1, 3, 0.3 } }
    local ball = { center = { -0.7, -0.3, 0 }, radius = 0.3 }
    local plane = { point = { 0, -0.6, -0.9 }, normal = { 0, 1, 1 } }
    for _, solid in ipairs{ with(box, { turn = 30 }), ball, plane } do pool:obstacle(solid) end
    churn(pool, 1)
    run(pool, 0.5)
    local turned = luar.box{ size = box.size }:rotate(30, { 0, 1, 0 }):translate(box.center)
    local solids = turned | luar.sphere(ball) | luar.plane(plane)
    for p in pool:particles() do assert.is_false(solids:contains(p)) end
  end)

  it("is splashed by a body, but not by one that is put somewhere else", function()
    local splashed, spared = sea(), sea()
    local diver, leaper = splashed:body{ position = { 0, 1.5, 0 } }, spared:body{ position = { -50, 0, 0 } }
    run(splashed, 0.5, function(time) diver:move{ 0, math.max(1.5 - 6 * time, -0.4), 0 } end)
    assert.is_true(highest(splashed) > 0.2)
    leaper:move{ 50, 0, 0 }
    run(spared, 0.1)
    assert.equal(0, spared:count())
  end)

  it("pours drops that fall freely, and holds no more for it", function()
    local pool = tub()
    pool:spout{ position = { -1, 2, 0 }, velocity = { 2, 0, 0 }, flow = 10 * SPACING ^ 3 }
    run(pool, 3)
    local falling = 0
    for p in pool:particles() do
      if p.y > 0.6 then
        falling = falling + 1
        assert.is_near(2 - 4.9 * ((p.x + 1) / 2) ^ 2, p.y, 0.08)
      end
    end
    assert.is_near(10 * math.sqrt(1.4 / 4.9), falling, 1)
    assert.equal(16 * 16 * 5, pool:count())
  end)

  it("wakes only near what stirs it, and sleeps again", function()
    local pool = sea()
    pool:body{ position = { 30, 0, 30 } }
    run(pool, 0.2)
    assert.equal(0, pool:count())
    churn(pool, 0.3)
    assert.is_true(pool:count() > 0)
    for p in pool:particles() do assert.is_true(vec3(p.x, 0, p.z):length() < 6) end
    run(pool, 6)
    assert.equal(0, pool:count())
    assert.is_near(0, pool:height(0, 0), 1e-5)
  end)

  it("stays bounded under a spout that never stops", function()
    local pool = luar.fluid{ min = { -9, -0.3, -9 }, max = { 9, 0, 9 }, spacing = 0.15, reach = 1.8 }
    pool:spout{ position = { 0, 1, 0 }, flow = 1 }
    pool:step(TICK)
    local count = pool:count()
    run(pool, 8)
    assert.is_near(count, pool:count(), 10)
  end)

  it("says how much of a body is wet", function()
    local body = tub():body{ position = { 0, 0.25, 0 }, radius = 0.2, height = 1 }
    assert.is_near(0.25, body:immersion(), 1e-12)
    body:move{ 2, 0, 0 }
    assert.equal(0, body:immersion())
  end)

  it("forgets its spouts when cleared", function()
    local pool = sea()
    pool:spout{ position = { 0, 1, 0 } }
    run(pool, 0.1)
    pool:clear()
    run(pool, 0.1)
    assert.equal(0, pool:count())
  end)

  it("is unaffected by things that are absurdly large, small or far", function()
    local pool = tub{ min = { 0, -0.01, 0 }, max = { 0.01, 0, 1 }, sleeps = true }
    pool:obstacle{ center = { 1e14, 0, 0 }, size = { 1e14, 1, 1e-300 } }
    pool:spout{ position = { 1e14, -1e14, 0 }, velocity = { 1e14, 0, 1e14 }, flow = 1e14 }
    pool:spout{ position = { 0, 1, 0 } }
    run(pool, 0.1)
    local giant = pool:body{ position = { 0, 1e14, 0 }, radius = 1e15 }
    run(pool, 0.1, function(time) giant:move{ time, 0, 0 } end)
    pool:step(1e-300)
    for p in pool:particles() do assert.is_true(p:length() < 100) end
    assert.is_number(pool:height(1e14, 0))
  end)

  it("names the line and the cause of a mistake", function()
    local pool = tub()
    expect.blame(function() luar.fluid{ max = { 1, -1, 1 } } end, "max must be greater than min")
    expect.blame(function() luar.fluid{ spacing = 1e-4 } end, "spacing must be at least 0.0005")
    expect.blame(function() luar.fluid{ spacing = 1e-3, sleeps = false } end, "at most 4000000 particles")
    expect.blame(function() pool:obstacle{ center = { 0, 0, 0 } } end, "a box's size, a ball's radius")
    expect.blame(function() pool:spout{} end, "position")
    expect.blame(function() pool:step(1e9) end, "dt may be at most")
    pool:close()
    expect.blame(function() pool:step(1) end, "has been closed")
  end)
end)
