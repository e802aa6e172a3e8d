local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"

local TINY = { size = { 2, 2 }, mode = "flat", samples = 1 }

local function draw(scene, frame, options)
  local chosen = { frame = frame }
  for name, value in pairs(options or TINY) do chosen[name] = value end
  return scene:render(chosen)
end

--- Gives the scene, and the list of its updates.
local function clockwork(animation)
  local calls = {}
  local scene = luar.scene{ animation = animation }
  function scene.update(_, dt, time) calls[#calls + 1] = { dt = dt, time = time } end
  scene:add(luar.sphere{ radius = 0.1 })
  scene:add(luar.sphere{ center = { 1, 0, 0 }, radius = 0.1 })
  scene.options = { transparent = true }
  return scene, calls
end

--- Much that depends on history: nodes that start, come and go, casts, random numbers, water and a far view.
local function busy_scene(camera)
  math.randomseed(1)
  local pool, glow, balls = luar.water{ size = 32 }, 0, {}
  local scene = luar.scene{ camera = camera, animation = { length = 1, fps = 12 } }
  local paint = luar.material.plastic{ color = function(p) return { glow, p.x % 1, 0.3 } end }
  scene:add(pool:shape():translate(0, -1, 0))
  scene:add(luar.plane{ point = { 0, -3, 0 } })
  scene:add(luar.light.sun())
  for i = 1, 400 do
    balls[i] = scene:add(luar.sphere{ center = { i % 20 - 10, 0, i // 20 - 10 }, radius = 0.6 }:with(paint))
  end
  pool:rain(scene)
  function scene.update(_, dt, time)
    pool:step(dt)
    glow = time
    for i = 1, math.floor(time * 500) do balls[i % 400 + 1]:translate(0, math.random() * dt, 0) end
    for _ = 1, 40 do scene:add(luar.box()):remove() end
    local hit = scene:raycast({ time, 9, 0.3 }, { 0, -1, 0 })
    scene:add(luar.sphere{ center = hit.position, radius = 0.2, material = luar.material.emissive() })
    if camera then scene.camera.target = time > 0.2 and time < 0.3 and { 0, 8.99, 12 } or { 0, 0, 0 } end
  end
  return scene
end

describe("an animation", function()
  it("has as many frames as fill its length", function()
    assert.are.equal(48, clockwork{ length = 2, fps = 24 }:frame_count())
    assert.are.equal(60, clockwork{ length = 2, loop = true }:frame_count())
    assert.is_nil(luar.scene():frame_count())
  end)

  it("reaches each frame in equal steps, at any frame rate", function()
    for fps, steps in pairs{ [24] = 3, [25] = 3, [29.97] = 2, [30] = 2, [60] = 1, [144] = 1 } do
      local scene, calls = clockwork{ length = 1, fps = fps }
      draw(scene, 11)
      assert.are.same({ dt = 0, time = 0 }, calls[1])
      assert.are.equal(10 * steps + 1, #calls)
      assert.is_near(10 / fps, scene.time, 1e-12)
      for i = 2, #calls do assert.is_near(1 / fps / steps, calls[i].dt, 1e-15) end
    end
  end)

  it("ends a loop one frame before it would begin again", function()
    local scene = clockwork{ length = 1.03, fps = 10, loop = true }
    draw(scene, scene:frame_count())
    assert.is_near(1.03 * 9 / 10, scene.time, 1e-12)
  end)

  it("starts from the time that the scene has reached", function()
    local scene = clockwork{ length = 1, fps = 10 }
    scene:step(5)
    draw(scene, 2)
    assert.is_near(5.1, scene.time, 1e-12)
  end)

  for name, camera in pairs{ ["its own camera"] = { eye = { 0, 9, 12.01 } }, ["no camera"] = false } do
    it("gives a frame the same bytes alone as in a run, with " .. name, function()
      local options = { size = { 32, 18 }, samples = 2, shutter = camera and 1 or 0, threads = 1 }
      local run, frames = busy_scene(camera or nil), {}
      for frame = 1, 9 do frames[frame] = draw(run, frame, options):pixels() end
      options.threads = 3
      for _, frame in ipairs{ 2, 5, 9 } do
        assert.is_true(frames[frame] == draw(busy_scene(camera or nil), frame, options):pixels(), frame)
      end
    end)
  end

  it("gives the same bytes alone with many closures of one function, and many copies of a solid", function()
    local source = [[
      local luar = require "luar"
      local scene = luar.scene{ camera = { eye = { 0, 0, 12 } }, animation = { fps = 10 } }
      local die, nodes, setters = luar.box() & luar.sphere{ radius = 0.7 }, {}, {}
      for i = 1, 40 do
        local a, b = 0.3, 0.7
        local function paint(p) return { a * p.x % 1, p.y / b % 1, p.z * b * 3.3 % b } end
        setters[i] = function(time) a, b = i / 47 + time / 7, time > 0.15 and i / 9 or 0.7 end
        nodes[i] = scene:add(die:with(luar.material.matte{ color = paint }))
        nodes[i]:translate(i % 8 - 4, i // 8 - 2, 0)
      end
      function scene.update(_, dt, time)
        for i = 1, math.min(math.floor(time * 100), 40) do nodes[i]:rotate(i * dt, { 1, 2, 3 }) end
        local blinks = time > 0.18 and time < 0.28
        for i, set in ipairs(setters) do set((i % 3 == 0 or blinks) and time or 0) end
      end
      return scene
    ]]
    local options, run = { size = { 48, 32 }, samples = 2, shutter = 0.5 }, load(source)()
    for frame = 1, 5 do
      local alone = draw(load(source)(), frame, options):pixels()
      assert.is_true(alone == draw(run, frame, options):pixels(), frame)
    end
  end)

  it("shows a boolean in motion as it would stand still", function()
    local options = { size = { 40, 40 }, samples = 1, pass = "depth" }
    local function shape_at(time)
      local bitten = luar.box{ size = 2 } - luar.sphere{ center = { 1, 1, 1 }, radius = 1 + time }
      return (bitten | luar.cone{ from = { 0, 1, 0 }, to = { 0, 2, 0 }, radius = 0.5 }):scale(1, 1 + time, 1)
    end
    local function motion_at(time)
      return luar.transform.translate(time, 0, 0) * luar.transform.rotate(400 * time, { 1, 2, 3 })
    end
    local scene = luar.scene{ camera = { eye = { 0, 0, 9 } }, animation = { fps = 10 } }
    local node = scene:add(shape_at(0))
    function scene.update(_, _, time)
      if math.floor(time * 10 + 1e-9) % 3 == 0 then node:replace(shape_at(time)) end
      node:place(motion_at(time))
      collectgarbage "step"
    end
    for frame = 1, 10 do
      local moving, still = draw(scene, frame, options), luar.scene{ camera = scene.camera }
      still:add(node:get())
      local expected = still:render(options)
      for i = 0, 1599 do
        assert.is_near(expected:get(i % 40, i // 40), (moving:get(i % 40, i // 40)), 1e-3)
      end
    end
  end)

  it("holds an automatic camera still while things move", function()
    local scene = luar.scene{ animation = { length = 1 } }
    scene:add(luar.sphere())
    local hidden = scene:add(luar.sphere{ radius = 0.1 })
    function scene.update(_, _, time) hidden:place(luar.transform.translate(0, time > 0 and 50 or 0, 0)) end
    local options = { size = { 16, 16 }, mode = "flat", samples = 1 }
    assert.is_true(draw(scene, 1, options):pixels() == draw(scene, 2, options):pixels())
  end)

  it("refuses frames that are past its end or behind it", function()
    local scene = clockwork{ length = 1 }
    draw(scene, 5)
    draw(scene, 5)
    expect.blame(function() scene:render{ frame = 31 } end, "there is no frame 31: the last is 30")
    expect.blame(function() scene:render{ frame = 4 } end, "cannot step back")
    expect.blame(function() luar.scene{ animation = { lenght = 1 } } end, "'length'")
  end)
end)

describe("luar.turntable", function()
  it("turns a shape about its middle, and keeps it all in view", function()
    local plank = luar.box{ center = { 50, 3, 0 }, size = { 8, 1, 1 } }
    local scene = luar.turntable(plank, { length = 1, fps = 8 })
    for frame = 1, 8 do
      local image = draw(scene, frame, { size = { 24, 24 }, mode = "flat", transparent = true })
      for y = 0, 23 do assert.are.equal(0, select(4, image:get(0, y)) + select(4, image:get(23, y))) end
      if frame == 3 then assert.is_near(4, scene:raycast({ 50, 3, 9 }, { 0, 0, -1 }).position.z, 1e-9) end
    end
  end)
end)
