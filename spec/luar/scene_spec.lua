local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"

local TINY = { size = { 9, 9 }, samples = 1, mode = "flat" }

local function middle(scene, options)
  return { scene:render(options or TINY):get(4, 4) }
end

local function look_down(scene, x)
  return scene:raycast({ x, 10, 0 }, { 0, -2, 0 })
end

describe("a scene", function()
  it("gives the nearest hit of a ray, with the node that scene:add gave", function()
    local scene = luar.scene()
    local names = { [scene:add(luar.plane())] = "floor", [scene:add(luar.sphere())] = "ball" }
    collectgarbage()
    local hit = look_down(scene, 0)
    assert.is_near(9, hit.distance, 1e-9)
    expect.vector({ 0, 1, 0 }, hit.position)
    expect.vector({ 0, 1, 0 }, hit.normal)
    assert.are.equal("ball", names[hit.node])
    assert.are.equal("floor", names[look_down(scene, 3).node])
    assert.is_nil(scene:raycast({ 0, 10, 0 }, { 0, 1, 0 }))
  end)

  it("takes options from the call, then from its own", function()
    local scene = luar.scene{ sky = 1, render = { size = { 6, 4 }, transparent = true } }
    local image = scene:render()
    assert.are.same({ 6, 4, 0 }, { image.width, image.height, select(4, image:get(0, 0)) })
    image = scene:render{ size = { 3, 2 }, transparent = false }
    assert.are.same({ 3, 2, 1 }, { image.width, image.height, select(4, image:get(0, 0)) })
  end)

  it("checks what is assigned to it", function()
    local scene = luar.scene()
    scene.sky = { 0, 0.5, 1 }
    expect.vector({ 0, 0.5, 1 }, middle(scene), 1e-6)
    expect.blame(function() scene.sky = true end, "sky must be")
    expect.blame(function() scene.time = nil end, "time must be")
    scene.camera = luar.camera{ eye = { 0, 0, 5 } }
    expect.blame(function() scene.camera.eye = "far" end, "eye must be")
    expect.vector({ 0, 0.5, 1 }, middle(scene), 1e-6)
  end)

  it("blames a shape that is out of reach on the line that put it there", function()
    local far, near = luar.sphere{ center = { 2e15, 0, 0 } }, luar.sphere()
    for _, put in ipairs{
      function(scene) scene:add(far) end,
      function(scene) scene:add(luar.group{ luar.plane(), near:scale(1, 2, 3):scale(1e15) }) end,
      function(scene) scene:add(near):translate(0, 2e15, 0) end,
    } do
      local scene = luar.scene{ camera = { eye = { 0, 1, 5 } } }
      scene:add(near | luar.box())
      put(scene)
      scene:add(near - luar.box())
      local line = (":%d: a shape reaches more than"):format(debug.getinfo(put, "S").linedefined)
      assert.matches(line, select(2, pcall(scene.render, scene, TINY)), 1, true)
    end
  end)

  it("calls update at each step", function()
    local calls = {}
    local scene = luar.scene{ update = function(_, dt, time) calls[#calls + 1] = { dt, time } end }
    scene:step(0.5)
    scene:step(0.25)
    assert.are.same({ { 0.5, 0.5 }, { 0.25, 0.75 } }, calls)
  end)

  it("is lit by the studio only when it has no light, emitter or sky", function()
    local function backdrop(fields, item)
      local scene = luar.scene(fields)
      scene:add(luar.sphere())
      if item then scene:add(item) end
      return (scene:render{ size = { 16, 8 }, samples = 1 }:get(0, 0))
    end
    assert.is_true(backdrop() > 0)
    assert.are.equal(0, backdrop{ sky = 0 })
    assert.are.equal(0, backdrop({}, luar.light.sun()))
    assert.are.equal(0, backdrop({}, luar.sphere{ radius = 0.1, material = luar.material.emissive() }))
  end)

  it("has studio lamps so wide that a small ball, high up, casts no sharp shadow", function()
    local scene = luar.scene{ camera = { eye = { 0, 1, 0 }, orthographic = true, height = 10 } }
    scene:add(luar.plane())
    scene:add(luar.sphere{ center = { 0, 3, 0 }, radius = 0.2 })
    local function darkest(mode)
      local image, least = scene:render{ size = { 64, 64 }, mode = mode, samples = 32 }, math.huge
      for i = 0, 64 * 64 - 1 do least = math.min(least, (image:get(i % 64, i // 64))) end
      return least / image:get(0, 0)
    end
    assert.is_true(darkest "whitted" < 0.5)
    assert.is_true(darkest "path" > 0.7) -- the ball hides a tenth of the key light
  end)

  it("has a studio that burns out no white model, and lights the edge of a black one", function()
    local function brightest(material, columns)
      local scene = luar.scene{ camera = { eye = { 0, 0, 5 }, orthographic = true, height = 2 } }
      scene:add(luar.sphere{ material = material })
      local image, most = scene:render{ size = { 16, 16 }, samples = 64, transparent = true }, 0
      for i = 0, 16 * columns - 1 do
        local r, g, b, alpha = image:get(15 - i // 16, i % 16)
        most = math.max(most, alpha * math.max(r, g, b))
      end
      return most
    end
    assert.is_near(0.85, brightest(luar.material.matte{ color = 1 }, 16), 0.15)
    assert.is_near(0.85, brightest(luar.material.metal{ color = 1, roughness = 1 }, 16), 0.15)
    assert.is_true(brightest(luar.material.plastic{ color = 0 }, 3) > 0.1)
  end)

  it("keeps an image's coordinates in range", function()
    local image = luar.scene():render(TINY)
    expect.blame(function() image:get(9, 0) end, "x must be a whole number from 0 to 8, got 9")
    expect.blame(function() image:get(0, -1) end, "y must be")
  end)
end)

describe("a node", function()
  local scene, node
  before_each(function()
    scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 5 } } }
    node = scene:add(luar.sphere{ material = luar.material.matte{ color = { 1, 0, 0 } } })
    assert.is_near(9, look_down(scene, 0).distance, 1e-9)
  end)

  it("moves on from where it is", function()
    node:translate(1, 0, 0):scale(2):rotate(180, { 0, 1, 0 })
    assert.is_near(8, look_down(scene, -2).distance, 1e-9)
    assert.is_nil(look_down(scene, 0.5))
  end)

  it("is placed from where it was added", function()
    node:translate(5, 0, 0):place(luar.transform.translate(0, 1, 0))
    assert.is_near(8, look_down(scene, 0).distance, 1e-9)
  end)

  it("keeps its place when restyled or replaced", function()
    expect.vector({ 1, 0, 0 }, middle(scene), 1e-6)
    node:translate(0, 0.5, 0):restyle(luar.material.matte{ color = { 0, 1, 0 } })
    collectgarbage()
    expect.vector({ 0, 1, 0 }, middle(scene), 1e-6)
    node:replace(luar.box())
    assert.is_near(9, look_down(scene, 0).distance, 1e-9)
    assert.is_true(node:get():contains{ 0.4, 0.9, 0.4 })
  end)

  it("keeps its material alive for as long as it is in the scene, and no longer", function()
    local held = { luar.material.matte{ color = { 0, 0, 1 } } }
    local first = scene:add(luar.box{ size = 3, material = held[1] })
    setmetatable(held, { __mode = "v" })
    local second = scene:add(first:get())
    first:remove()
    collectgarbage()
    expect.vector({ 0, 0, 1 }, middle(scene), 1e-6)
    second:remove()
    collectgarbage()
    assert.is_nil(held[1])
  end)

  it("cannot be used once removed", function()
    node:remove()
    collectgarbage()
    assert.is_nil(look_down(scene, 0))
    scene:add(luar.box())
    expect.blame(function() node:translate(1, 0, 0) end, "has been removed")
    expect.blame(function() node:remove() end, "has been removed")
  end)

  it("keeps its place while thousands come and go, and they leave nothing behind", function()
    local doomed = scene:add(luar.box{ center = { 9, 0, 0 } })
    local moved = scene:add(luar.box()):translate(-3, 0, 0)
    doomed:remove()
    for _ = 1, 5000 do scene:add(luar.box()):remove() end
    assert.are.equal(moved, look_down(scene, -3).node)
    moved:place(luar.transform.translate(3, 0, 0))
    assert.are.same({ true, true }, { look_down(scene, 3).node == moved, look_down(scene, 0).node == node })
    assert.is_true(scene.world:count() < 1100)
    expect.blame(function() doomed:get() end, "has been removed")
  end)

  it("does not pretend to have fields", function()
    expect.blame(function() node.position = { 1, 0, 0 } end, "a node has no field 'position'")
  end)

  it("may hold a light", function()
    local options = { size = { 9, 9 }, samples = 1, mode = "whitted" }
    local lamp = scene:add(luar.light.point{ position = { 0, 0, 2 } })
    local near = middle(scene, options)[1]
    lamp:translate(0, 0, 1)
    assert.is_near(near / 4, middle(scene, options)[1], 1e-4)
  end)
end)

describe("a progress function", function()
  local scene
  before_each(function()
    scene = luar.scene()
    scene:add(luar.sphere())
  end)

  local function render(progress)
    return scene:render{ size = { 256, 256 }, samples = 1, mode = "flat", threads = 1, progress = progress }
  end

  it("is given fractions that rise to one", function()
    local last = 0
    render(function(done)
      assert.is_true(done >= last)
      last = done
    end)
    assert.are.equal(1, last)
  end)

  it("stops the render by giving false", function()
    assert.is_true(select(2, render(function() return false end)).stopped)
  end)

  it("cannot change the scene or start another render, and leaves it usable", function()
    assert.error_matches(function() render(function() scene:add(luar.box()) end) end, "being rendered")
    assert.error_matches(function() render(function() luar.scene():render(TINY) end) end, "under way")
    assert.is_false(select(2, render()).stopped)
  end)
end)

describe("a blank picture", function()
  local function warning(eye, target, ...)
    local scene = luar.scene{ camera = luar.camera{ eye = eye, target = target } }
    for _, item in ipairs{ ... } do scene:add(item) end
    return select(2, scene:render{ size = { 16, 16 }, samples = 1 }).warning
  end
  local origin, outside = { 0, 0, 0 }, { 0, 0, 5 }

  it("is told apart from a view of only the sky", function()
    local scene = luar.scene{ camera = { eye = outside, target = { 0, 0, 9 } }, sky = luar.daylight() }
    scene:add(luar.sphere())
    local _, report = scene:render{ size = { 8, 8 }, samples = 1 }
    assert.matches("^the picture is all sky: nothing is in the camera's view", report.warning)
  end)

  it("is explained", function()
    assert.matches("no shapes", warning(outside, origin))
    assert.matches("camera is inside a solid", warning(outside, origin, luar.sphere{ radius = 9 }))
    assert.matches("camera is inside a solid", warning(origin, outside, luar.box(), luar.light.sun()))
    assert.matches("nothing is in the camera's view", warning(outside, { 0, 0, 9 }, luar.sphere()))
    assert.matches("every light is inside a solid", warning(outside, origin, luar.box(), luar.light.point()))
    local behind = luar.light.sun{ direction = { 0, 0, -1 } }
    assert.matches("facing away", warning(outside, origin, luar.box(), behind))
  end)

  it("is not what an ordinary scene or a lit room is taken for", function()
    assert.is_nil(warning(outside, origin, luar.sphere()))
    assert.is_nil(warning(outside, origin, luar.box{ size = 20 }, luar.light.point{ intensity = 100 }))
  end)
end)
