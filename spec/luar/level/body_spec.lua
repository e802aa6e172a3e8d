local Body = require "luar.level.body"
local assert = require "luassert"
local levels = require "luar.level"
local luar = require "luar"
local stages = require "luar.level.stage"

local vec3 = luar.vec3
local DT, AHEAD = 1 / 60, vec3(0, 0, 1)
local SKIN = 2e-4 -- a body stops this near to a solid, at most

local function box(position, half, yaw) return levels.block{ position = position, half = half, yaw = yaw } end
local function floor() return levels.block{ shape = "plane" } end
local function ledge(height) return box({ 0, height / 2, 12 }, { 50, height / 2, 10 }) end
local function water(level)
  return { x0 = -50, z0 = -50, x1 = 50, z1 = 50, level = level, spacing = 2, heat = 0 }
end

local function body_among(blocks, pool, feet)
  local level = levels.new()
  level.blocks, level.water = blocks, pool
  return Body.new(stages.new(level), feet or vec3())
end

local function run(body, seconds, wish, jumping)
  for _ = 1, seconds / DT // 1 do body:step(DT, wish, jumping) end
  return body
end

describe("a body", function()
  it("reaches 6 units a second, no faster on a diagonal, and stops when let go", function()
    for _, wish in ipairs{ AHEAD, vec3(1, 0, 1) } do
      local body = run(body_among{ floor() }, 1, wish)
      assert.is_near(6, body.velocity:length(), 1e-9)
      assert.equal(0, run(body, 0.5).velocity:length())
    end
  end)

  it("jumps v² / 2g high at any step, and lands", function()
    for _, dt in ipairs{ 1 / 30, 1 / 240 } do
      local body, highest = body_among{ floor() }, 0
      for step = 1, 1 / dt do
        body:step(dt, nil, step == 1)
        highest = math.max(highest, body.position.y)
      end
      assert.is_near(6.7 ^ 2 / 36, highest, 9 * (dt / 2) ^ 2 + SKIN) -- the top may fall between two steps
      assert.is_near(0, body.position.y, SKIN)
    end
  end)

  it("cannot jump from the air, and steers there more weakly than on the ground", function()
    local flying = run(body_among({ floor() }, nil, { 0, 50, 0 }), 0.2, AHEAD, true)
    assert.is_near(-18 * 0.2, flying.velocity.y, 18 * DT + 1e-9)
    assert.is_true(flying.velocity.z > 1 and flying.velocity.z < 3)
  end)

  it("takes a step of 0.42 automatically, and no higher", function()
    local climbed = run(body_among{ floor(), ledge(0.42) }, 1, AHEAD)
    assert.is_near(0.42, climbed.position.y, SKIN)
    assert.is_near(6, climbed.velocity.z, 1e-9)
    local stopped = run(body_among{ floor(), ledge(0.43) }, 1, AHEAD)
    assert.is_near(0, stopped.position.y, SKIN)
    assert.is_near(2 - 0.3, stopped.position.z, SKIN)
  end)

  it("jumps onto a ledge of 1.2, and not one of 1.3", function()
    local function end_z(height)
      return run(body_among{ floor(), ledge(height) }, 4, AHEAD, true).position.z
    end
    assert.is_true(end_z(1.2) > 3)
    assert.is_near(1.7, end_z(1.3), SKIN)
  end)

  it("keeps its feet on stairs that go down, and its eye from jerking", function()
    local blocks = { floor() }
    for i = 1, 5 do blocks[i + 1] = box({ 0, 0, 0 }, { 5, 0.3 * (6 - i), 0.5 * i }) end
    local body = body_among(blocks, nil, { 0, 1.5, 0 })
    for _ = 1, 60 do
      local eye = body:eye().y
      assert.is_truthy(run(body, DT, AHEAD).ground)
      assert.is_true(eye - body:eye().y < 0.15)
    end
    assert.is_near(0, body.position.y, SKIN)
  end)

  it("passes under a lintel at 1.71, and not at 1.69", function()
    local function end_z(gap)
      return run(body_among{ floor(), box({ 0, gap + 1, 3 }, { 5, 1, 1 }) }, 1, AHEAD).position.z
    end
    assert.is_true(end_z(1.71) > 5)
    assert.is_near(1.7, end_z(1.69), SKIN)
  end)

  it("slides along a turned wall, and over the seams of flush blocks", function()
    local yaw, blocks = 1.1, {}
    local along, normal = vec3(-math.cos(yaw), 0, math.sin(yaw)), -vec3(math.sin(yaw), 0, math.cos(yaw))
    for i = -2, 30 do
      table.insert(blocks, box({ (along * i - normal):unpack() }, { 0.5, 3, 0.1 }, yaw))
      table.insert(blocks, box({ 0, -1, i }, { 30, 1, 0.5 }))
    end
    local body = run(body_among(blocks), 1, AHEAD)
    for _ = 1, 100 do
      assert.is_near(-0.6, run(body, DT, AHEAD).position:dot(normal), SKIN)
      assert.is_true(body.velocity:dot(along) > 5)
    end
  end)

  it("walks up a gentle slope, and not a steep one", function()
    local function height(rise)
      local slope = levels.block{ shape = "plane", position = { 0, 0, 2 }, axis = { 0, 1, -rise } }
      return run(body_among{ floor(), slope }, 2, AHEAD).position.y
    end
    assert.is_true(height(0.5) > 3)
    assert.is_true(height(2) < 0.1)
  end)

  it("never passes through a thin wall, however fast", function()
    for _, speed in ipairs{ 50, 1e3, 1e6 } do
      local body = body_among{ floor(), box({ 0, 0, 5 }, { 50, 50, 0 }) }
      body.velocity = AHEAD * speed
      assert.is_near(4.7, run(body, 1, AHEAD).position.z, SKIN)
    end
  end)

  it("is never inside anything as it moves at random", function()
    math.randomseed(3)
    local function any(most) return (2 * math.random() - 1) * most end
    local blocks, shapes = { floor() }, {}
    for i = 2, 60 do
      blocks[i] =
        box({ any(7), 1 + any(2), any(7) }, { 0.6 + any(0.6), 0.6 + any(0.6), 0.6 + any(0.6) }, any(3))
      blocks[i].shape = i % 4 == 0 and "sphere" or "box"
    end
    local body, travelled = body_among(blocks), 0
    for i, block in ipairs(blocks) do shapes[i] = body.surroundings:shape(block) end
    for _ = 1, 150 do
      local before = body.position
      run(body, 0.25, vec3(any(1), 0, any(1)) - before / 10, math.random(3) == 1)
      travelled = travelled + (body.position - before):length()
      for _ = 1, 8 do
        local turn = any(math.pi)
        local point =
          body.position + vec3(0.3 * math.sin(turn), 0.85 * math.random(0, 2), 0.3 * math.cos(turn))
        for _, shape in ipairs(shapes) do assert(not shape:contains(point)) end
      end
    end
    assert.is_true(travelled > 40)
  end)

  it("gets out of a solid that it is put in", function()
    assert.is_near(1, body_among{ box({ 0, -1, 0 }, { 9, 2, 9 }) }.position.y, SKIN)
    local wedged =
      body_among{ floor(), box({ 0.6, 0, 0 }, { 0.5, 9, 9 }), box({ -0.6, 0, 0 }, { 0.5, 9, 9 }) }
    assert.is_near(9, run(wedged, 1).position.y, SKIN)
  end)

  it("wades slower the deeper it is", function()
    local function speed(depth) return run(body_among({ floor() }, water(depth)), 1, AHEAD).velocity.z end
    assert.is_true(speed(0.3) < 5.5 and speed(0.3) > speed(0.9))
    assert.is_near(2.7, speed(0.9), 1e-9)
  end)

  it("floats with its eye above deep water, and climbs out at a bank", function()
    local body = run(body_among({ box({ 0, 0, 12 }, { 50, 1, 10 }) }, water(0), { 0, 3, 0 }), 5)
    assert.is_near(0.35, body:eye().y, 0.05)
    assert.is_near(1, run(run(body, 2, AHEAD, true), 1).position.y, SKIN)
  end)
end)
