local assert = require "luassert"
local luar = require "luar"

local move, WHITE = luar.transform.translate, luar.material.emissive()

--- One unit is one pixel, and the origin is at the picture's centre. A frame lasts a second.
local function stage(height, animation)
  return luar.scene{
    camera = luar.camera{ eye = { 0, 0, 500 }, orthographic = true, height = height },
    sky = 0,
    render = { filter = "box" },
    animation = animation or { fps = 1, steps = 2 },
  }
end

local function bar(left, width)
  return luar.quad{ corner = { left, -500, 0 }, u = { width, 0, 0 }, v = { 0, 1000, 0 }, material = WHITE }
end

local function column_means(image)
  local means = {}
  for x = 0, image.width - 1 do
    means[x] = 0
    for y = 0, image.height - 1 do means[x] = means[x] + image:get(x, y) / image.height end
  end
  return means
end

--- The share of the time for which a bar from `left`, going `distance`, covers the middle of pixel x.
local function coverage(x, left, width, distance)
  local along = x + 0.5 - left
  return math.max(math.min(along, distance) - math.max(along - width, 0), 0) / distance
end

describe("motion blur", function()
  local ways = {
    ["a node that is moved"] = function(_, node, x) node:place(move(x, 0, 0)) end,
    ["a node that is replaced"] = function(_, node, x) node:replace(bar(x - 30, 30)) end,
    ["a camera"] = function(scene, _, x)
      scene.camera.eye, scene.camera.target = { -x, 0, 500 }, { -x, 0, 0 }
    end,
  }
  for name, shift in pairs(ways) do
    it("ramps a bar's edges over the distance that it goes, for " .. name, function()
      local scene = stage(16)
      local node = scene:add(bar(-30, 30))
      function scene.update(_, _, time) shift(scene, node, 40 * (time - 1)) end
      local means = column_means((scene:render{ size = { 64, 16 }, frame = 2, shutter = 0.4 }))
      for x = 0, 63 do assert.is_near(coverage(x, 2, 30, 16), means[x], 0.015, x) end
    end)
  end

  it("leaves no ghosts of a thin, fast bar", function()
    local scene = stage(256)
    local node = scene:add(bar(-100, 2))
    function scene.update(_, _, time) node:place(move(200 * time, 0, 0)) end
    local means = column_means((scene:render{ size = { 200, 256 }, frame = 1, shutter = 1, samples = 32 }))
    -- 32 instants alone would leave columns of 1/32 with black between them. A column's noise is 9%.
    for x = 4, 195 do assert.is_near(0.01, means[x], 0.004, x) end
  end)

  it("takes what turns along its arc, even within one step", function()
    local scene = stage(64, { fps = 1, steps = 1 })
    local node = scene:add(luar.sphere{ center = { 24, 0, 0 }, radius = 4, material = WHITE })
    function scene.update(_, _, time) node:place(luar.transform.rotate(120 * time, { 0, 0, 1 })) end
    local image = scene:render{ size = { 64, 64 }, frame = 1, shutter = 1, samples = 256 }
    local function at(radius, degrees)
      local x, y = radius * math.cos(math.rad(degrees)), radius * math.sin(math.rad(degrees))
      return (image:get(math.floor(32 + x), math.floor(32 - y)))
    end
    local share = math.deg(4 * math.asin(4 / 48)) / 120 -- of the arc, that the ball covers at once
    for degrees = 20, 100, 20 do assert.is_near(share, at(24, degrees), 0.015) end
    assert.are.same({ 0, 0 }, { at(12, 60), at(24, 140) })
  end)

  it("does not smear a jump", function()
    local scene = stage(16)
    local node = scene:add(bar(-30, 10))
    function scene.update(_, _, time) node:place(move(time > 1 and 40 or 0, 0, 0)) end
    local means = column_means((scene:render{ size = { 64, 16 }, frame = 2, shutter = 0.5 }))
    assert.are.same({ 1, 0 }, { means[6], means[25] })
  end)

  it("gives the mean of the stills, with a moving lamp, shadow and caustic", function()
    local function lens(fps)
      local scene = luar.scene{ camera = { eye = { 0, 5, 7 } }, sky = 0, render = { filter = "box" } }
      scene.animation = { fps = fps, steps = 1 }
      scene:add(luar.plane())
      local ball = scene:add(luar.sphere{ center = { -1, 2, 0 }, material = luar.material.glass() })
      local lamp = scene:add(luar.light.point{ position = { 0, 9, 0 }, intensity = 100 })
      function scene.update(_, dt)
        ball:translate(2 * dt, 0, 0)
        lamp:translate(-2 * dt, 0, 0)
      end
      return scene
    end
    local size, slow, sum = { 24, 16 }, lens(32), {}
    for frame = 1, 33 do
      local means = column_means((slow:render{ size = size, frame = frame, samples = 4, seed = frame }))
      for x = 0, 23 do sum[x] = (sum[x] or 0) + means[x] / (frame % 32 == 1 and 64 or 32) end
    end
    local blurred = column_means((lens(1):render{ size = size, frame = 1, shutter = 1, samples = 128 }))
    for x = 0, 23 do assert.is_near(sum[x], blurred[x], 0.05 * sum[x], x) end
  end)

  it("leaves the scene where its last step did, and other modes sharp", function()
    local scene = stage(16)
    local node = scene:add(bar(-30, 10))
    function scene.update(_, dt) node:translate(8 * dt, 0, 0) end
    scene:render{ size = { 64, 16 }, frame = 1, shutter = 1, samples = 4 }
    assert.is_near(-22, node:get():bounds().x, 1e-9)
    local means = column_means((scene:render{ size = { 64, 16 }, frame = 2, shutter = 1, mode = "whitted" }))
    assert.are.same({ 0, 1 }, { means[9], means[10] })
  end)
end)
