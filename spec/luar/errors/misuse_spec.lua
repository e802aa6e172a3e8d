local assert = require "luassert"
local blame = require("spec.support.expect").blame
local luar = require "luar"

local TINY = { size = { 8, 8 }, samples = 1 }

local function ball(i) return luar.sphere{ center = { 3 * (i % 100), 3 * (i // 100), 0 } } end

local function grown(count, grow)
  local shape = ball(0)
  for i = 1, count do shape = grow(shape, i) end
  return shape
end

describe("an assignment", function()
  it("to a misspelt field is refused", function()
    local scene, pool, app = luar.scene{ camera = {} }, luar.water{ size = 8 }, luar.app()
    local body, rain, fluid = pool:float(scene:add(luar.box())), pool:rain(scene), luar.fluid()
    blame(function() scene.camra = {} end, "did you mean 'camera'?")
    blame(function() scene.camera.fvo = 30 end, "did you mean 'fov'?")
    blame(function() scene:add(luar.box()).position = 1 end, "a node has no field 'position'")
    blame(function() luar.sphere().radius = 2 end, "no field 'radius' to assign: make a new one")
    blame(function() pool.speed = 3 end, "pool:set")
    blame(function() body.postion = { 0, 0, 0 } end, "did you mean 'position'?")
    blame(function() rain.rat = 3 end, "did you mean 'rate'?")
    blame(function() fluid.heat = 3 end, "fixed when it is made")
    blame(function() fluid:body().position = 3 end, "body:move")
    blame(function() function app.keypresed() end end, "did you mean 'keypressed'?")
    blame(function() function app.key_pressed() end end, "did you mean 'keypressed'?")
  end)

  it("of the wrong kind is refused at its line", function()
    local scene, app = luar.scene(), luar.app{ step = 0.1 }
    blame(function() scene.camera = 5 end, "camera must be a camera")
    blame(function() app.step = 0 end, "step must be at least")
  end)

  it("of an app's own data is not", function()
    local app = luar.app()
    for _, name in ipairs{ "score", "scenes", "state", "reload", "steps", "closed", "pause" } do
      app[name] = 1
      assert.are.equal(1, app[name])
    end
  end)
end)

describe("a common mistake", function()
  it("of leaving a constructor uncalled is named", function()
    blame(function() luar.material.matte{ color = luar.pattern.marble } end, "add () to call it")
    blame(function() luar.scene{ sky = luar.night_sky } end, "add () to call it")
  end)

  it("of adding shapes gets the operator", function()
    blame(function() return luar.sphere() + luar.box() end, "shapes join with |")
  end)
end)

describe("a shape that a loop builds", function()
  it("may be a run of 10,000 of one operator, or of moves", function()
    for _, grow in ipairs{
      function(shape, i) return shape | ball(i) end,
      function(shape, i) return ball(i) | shape end,
      function(shape, i) return shape - ball(i) end,
      function(shape) return shape:rotate(1, { 0, 1, 0 }) end,
    } do
      local scene = luar.scene()
      scene:add(grown(10000, grow))
      assert.is_near(4, scene:raycast({ 0, 0, 5 }, { 0, 0, -1 }).distance, 1e-6)
    end
  end)

  it("can be asked about a point however long the run", function()
    local far = luar.sphere{ center = { 9, 0, 0 } }
    assert.is_true(grown(300000, function(shape) return shape | far end):contains{ 0, 0, 0 })
  end)

  it("may nest 1,000 deep and no deeper", function()
    for _, grow in ipairs{
      function(shape) return luar.group{ shape } end,
      function(shape) return ~shape end,
      function(shape, i) return i % 2 == 0 and shape | ball(i) or shape - ball(i) end,
    } do
      local scene = luar.scene()
      scene:add(grown(1000, grow))
      assert.is_near(4, scene:raycast({ 0, 0, 5 }, { 0, 0, -1 }).distance, 1e-6)
      assert.matches("misuse_spec.lua:%d+: .* more than 1000 deep", select(2, pcall(grown, 1010, grow)))
    end
  end)

  it("is refused as soon as doubling makes it too large", function()
    blame(function() grown(99, function(a) return luar.group{ a, a } end) end, "more than 100000000 faces")
    blame(function() grown(99, function(a) return a | a:translate(1, 0, 0) end) end, "than 2000000 faces")
  end)
end)

describe("in mid-render", function()
  local scene, node, pool, fluid
  before_each(function()
    scene, pool, fluid = luar.scene{ camera = { eye = { 0, 3, 6 } } }, luar.water{ size = 8 }, luar.fluid()
    node = scene:add(luar.sphere())
    scene:add(pool:shape())
    scene:add(fluid:shape())
  end)

  local function render(progress)
    return scene:render{ size = TINY.size, samples = TINY.samples, progress = progress }
  end

  it("nothing that rays meet can change, and the scene is unharmed", function()
    local before = render():pixels()
    for _, meddle in ipairs{
      function() scene:add(luar.box()) end,
      function() node:translate(1, 0, 0) end,
      function() node:remove() end,
      function() luar.scene():render(TINY) end,
      function() pool:step(1) end,
      function() pool:set{ size = 64 } end,
      function() pool:close() end,
      function() fluid:clear() end,
      function() fluid:close() end,
    } do
      local line = debug.getinfo(meddle, "S").linedefined
      assert.matches(("misuse_spec.lua:%d: .*render"):format(line), select(2, pcall(render, meddle)))
    end
    assert.are.equal(before, render():pixels())
  end)

  it("all that is in use survives being dropped and collected", function()
    scene.sky = render()
    local before = render():pixels()
    assert.are.equal(before, render(function()
      if scene then scene.sky = nil end
      scene, node, pool, fluid = nil, nil, nil, nil
      collectgarbage()
    end):pixels())
  end)

  it("a yield is an error that says so", function()
    local function pause() coroutine.yield() end
    local _, message = coroutine.resume(coroutine.create(render), pause)
    local line = debug.getinfo(pause, "S").linedefined
    assert.matches(("misuse_spec.lua:%d: progress may not yield"):format(line), message)
    assert.are.equal(8, render().width)
  end)
end)

describe("what has been removed or closed", function()
  it("says so when it is used", function()
    local scene, pool, fluid = luar.scene(), luar.water{ size = 8 }, luar.fluid()
    local node = scene:add(luar.box())
    scene:add(pool:shape())
    node:remove()
    pool:close()
    fluid:close()
    blame(function() node:translate(1, 0, 0) end, "has been removed")
    blame(function() pool:height(0, 0) end, "has been closed")
    blame(function() scene:render(TINY) end, "has been closed")
    blame(function() fluid:step(1) end, "has been closed")
  end)
end)

describe("a model whose up is not +y", function()
  it("stands up", function()
    local path = "assets/boxels/fox.boxels"
    local min, max = luar.load(path):bounds()
    for _, axis in ipairs{ "x", "y", "z" } do
      assert.is_near(max[axis], select(2, luar.load(path, { up = axis }):bounds()).y, 1e-9)
      assert.is_near(-min[axis], select(2, luar.load(path, { up = "-" .. axis }):bounds()).y, 1e-9)
    end
  end)
end)
