local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"

local function run(pool, seconds, each_step)
  for step = 1, seconds * 60 do
    pool:step(1 / 60)
    if each_step then each_step(step / 60) end
  end
end

describe("a floating body", function()
  it("falls, splashes once, dives and settles level", function()
    local pool <close>, scene = luar.water{ size = 96, swell = 0 }, luar.scene()
    local speeds, lowest, roughest = {}, 0, 0
    local body = pool:float(scene:add(luar.box{ size = { 2, 0.2, 2 } }), {
      position = { 1, 5, -1 }, up = { 1, 2, 0 }, radius = 1,
      on_splash = function(_, speed) speeds[#speeds + 1] = speed end,
    })
    run(pool, 15, function()
      lowest, roughest = math.min(lowest, body.position.y), math.max(roughest, pool:height(4, -1))
    end)
    assert.are.equal(1, #speeds)
    assert.is_near(math.sqrt(2 * 9.8 * 5), speeds[1], 0.1) -- what gravity adds in a substep
    assert(lowest < -0.1 and roughest > 0.01)
    expect.vector({ 1, 0, -1 }, body.position, 1e-3)
    for _, corner in ipairs{ { 0.1, 3, -1.9 }, { 1.9, 3, -0.1 }, { 0.1, 3, -0.1 } } do
      assert.is_near(0.1, scene:raycast(corner, { 0, -1, 0 }).position.y, 1e-3)
    end
  end)

  it("rises and tilts with the swell, a little late", function()
    local pool <close> = luar.water{ size = 64, swell = 0.1, wavelength = 16, speed = 2 }
    local body = pool:float(luar.scene():add(luar.sphere()), { radius = 0.1, lag = 0.3 })
    local heights, tilts = { water = {}, body = {} }, { water = {}, body = {} }
    run(pool, 20, function()
      table.insert(heights.water, pool:height(0, 0))
      table.insert(heights.body, body.position.y)
      table.insert(tilts.water, pool:normal(0, 0).x)
      table.insert(tilts.body, body.up.x)
    end)
    for _, track in ipairs{ heights, tilts } do
      local function mismatch(delay)
        local sum, total = 0, 0
        for i = 120, #track.body do
          sum, total = sum + (track.body[i] - track.water[i - delay]) ^ 2, total + track.water[i] ^ 2
        end
        return sum / total
      end
      assert(mismatch(11) < 0.02 and mismatch(11) < mismatch(0) / 2 and mismatch(11) < mismatch(40) / 2)
    end
  end)

  it("may be removed, by itself or by its node, even as it lands", function()
    local pool <close>, scene = luar.water{ size = 16 }, luar.scene()
    local body = pool:float(scene:add(luar.sphere()), { position = { 0, 1, 0 } })
    body.node:remove()
    pool:float(scene:add(luar.sphere()), { position = { 0, 1, 0 }, on_splash = body.remove })
    run(pool, 1)
    assert.is_nil(scene:raycast({ 0, 9, 0 }, { 0, -1, 0 }))
    expect.blame(function() pool:float(luar.sphere()) end, "must be a node")
  end)
end)

describe("rain", function()
  it("is seen to fall to where it makes a ripple", function()
    local pool <close>, scene = luar.water{ swell = 0 }, luar.scene()
    local landed
    local function on_drop(x, z) landed = { x, z } end
    pool:rain(scene, { rate = 1, area = 0, height = 5, velocity = { 0, -10, 0 }, on_drop = on_drop })
    pool:step(1.2) -- the first drop left at 1 s, and its head is now at 3
    assert.is_truthy(scene:raycast({ 5, 3.1, 0 }, { -1, 0, 0 }))
    assert.is_nil(scene:raycast({ 5, 2.9, 0 }, { -1, 0, 0 }))
    assert.are.equal(0, pool:height(0, 0))
    pool:step(0.31)
    assert.are.same({ 0, 0 }, landed)
    assert(pool:height(0, 0) < -0.005)
    assert.is_nil(scene:raycast({ 5, 0.1, 0 }, { -1, 0, 0 }))
  end)

  it("covers its area at its rate, until it is stopped", function()
    local pool <close>, scene = luar.water{ size = 16 }, luar.scene()
    local count, east = 0, 0
    local rain = pool:rain(scene, { rate = 100, area = 4, on_drop = function(x, z)
      assert(math.max(math.abs(x), math.abs(z)) <= 2)
      count, east = count + 1, east + (x > 1 and 1 or 0)
    end })
    run(pool, 4)
    rain.rate = 0
    run(pool, 1)
    assert.is_near(400, count, 1)
    assert.is_near(100, east, 30) -- 3.5 standard deviations
    rain.rate = 1e9
    expect.blame(function() pool:step(0.1) end, "more than 100000 drops")
    rain:remove()
    pool:step(0.1)
    expect.blame(function() pool:rain(scene, { velocity = { 0, 1, 0 } }) end, "points downwards")
  end)
end)
