local luar = require "luar"

local M, vec3 = luar.material, luar.vec3
local CAMERA = { eye = { 0.5, 1.5, 5 }, target = { 0, 0, 0 } }

local function floats(list)
  local parts = {}
  for i, number in ipairs(list) do parts[i] = string.pack("f", number) end
  return luar.array("float", table.concat(parts))
end

local function randoms(count, low, high)
  local list = {}
  for i = 1, count do list[i] = low + (high - low) * math.random() end
  return list
end

local function jittered(list, by)
  local moved = {}
  for i, number in ipairs(list) do moved[i] = number + by * (2 * math.random() - 1) end
  return moved
end

--- A closed mesh whose distance from the origin is `radius(direction)`. It has a seam, and its poles repeat.
local function globe(radius, rings)
  local positions, indices, columns = {}, {}, 2 * rings + 1
  for ring = 0, rings do
    for column = 0, columns - 1 do
      local down, round = math.pi * ring / rings, math.pi * (column % (columns - 1)) / rings
      local sine = ring % rings == 0 and 0 or math.sin(down)
      local direction = vec3(sine * math.cos(round), math.cos(down), sine * math.sin(round))
      table.insert(positions, direction * radius(direction))
      local at = #positions
      if ring < rings and column < columns - 1 then
        table.insert(indices, { at, at + 1, at + columns })
        table.insert(indices, { at + 1, at + columns + 1, at + columns })
      end
    end
  end
  return positions, indices
end

local function round() return 1 end
local function lumpy(direction) return 1 + 0.3 * math.sin(4 * direction.x + 3 * direction.y) end

local function stage(shape)
  local scene = luar.scene{ camera = CAMERA, sky = 0.5 }
  scene:add(luar.plane{ point = { 0, -1.5, 0 } })
  scene:add(luar.light.point{ position = { 2, 5, 3 }, intensity = 20 })
  return scene, scene:add(shape)
end

local function draw(scene, options)
  options = options or {}
  options.size, options.samples, options.caustics = options.size or { 32, 32 }, options.samples or 2, false
  options.threads = options.threads or 1
  return scene:render(options)
end

--- Traversals round in ways of their own, so a path or two may go another way in another BVH.
local function expect_alike(a, b, what)
  local differing = 0
  for y = 0, a.height - 1 do
    for x = 0, a.width - 1 do
      if math.abs(a:get(x, y) - b:get(x, y)) > 1e-3 then differing = differing + 1 end
    end
  end
  assert(differing <= 2, ("%s: %d pixels differ"):format(what, differing))
end

describe("node:update", function()
  before_each(function() math.randomseed(1) end)

  local function kinds()
    local positions, indices = globe(round, 12)
    local centers, points = randoms(900, -1, 1), randoms(180, -1, 1)
    return {
      mesh = {
        luar.mesh, { positions = positions, indices = indices },
        { positions = globe(lumpy, 12), colors = randoms(3 * #positions, 0, 1) },
      },
      ["smoothed mesh"] = {
        luar.mesh, { positions = positions, indices = indices, smooth = 180 },
        { positions = globe(lumpy, 12) },
      },
      spheres = {
        luar.spheres, { centers = centers, radii = randoms(300, 0.1, 0.2) },
        { centers = floats(jittered(centers, 0.05)), colors = floats(randoms(900, 0, 1)) },
      },
      ["scattered spheres"] = {
        luar.spheres, { centers = centers, radius = 0.1 }, { centers = randoms(900, -1.2, 1.2) },
      },
      ["growing spheres"] = {
        luar.spheres, { centers = centers, radii = randoms(300, 0.1, 0.2) },
        { radii = randoms(300, 0.1, 0.3) },
      },
      tubes = {
        luar.tubes, { points = points, counts = 3, radii = randoms(20, 0.05, 0.1) },
        { points = jittered(points, 0.1), colors = randoms(60, 0, 1) },
      },
      spline = {
        luar.tube, { points = randoms(15, -1, 1), smooth = true, closed = true, colors = randoms(15, 0, 1) },
        { points = randoms(15, -1, 1), radii = randoms(5, 0.1, 0.2) },
      },
    }
  end

  local DRESSES = {
    plain = function(shape) return shape end,
    glass = function(shape) return shape:with(M.glass{ color = { 1, 0.5, 0.5 } }) end,
    lamp = function(shape) return shape:with(M.emissive{ intensity = 3 }) end,
    moved = function(shape) return shape:rotate(30, { 1, 1, 0 }):scale(1, 0.6, 1):translate(0.3, 0, 0) end,
    cut = function(shape) return luar.group{ luar.box{ size = 1.5 } - shape, luar.torus() }:scale(1.2) end,
  }

  it("gives the picture of a shape that was made with the new values", function()
    for kind, case in pairs(kinds()) do
      local make, before, changes = table.unpack(case)
      for name, dress in pairs(DRESSES) do
        local scene, node = stage(dress(make(before)))
        draw(scene)
        assert.are.equal(node, node:update(changes))
        local fresh = stage(dress(make(require("luar.tables").merged(before, changes))))
        expect_alike(draw(fresh), draw(scene), name .. " " .. kind)
      end
    end
  end)

  it("keeps every sphere within reach of rays, through refits and rebuilds", function()
    for _, count in ipairs{ 0, 1, 9, 70, 3000 } do
      local centers = randoms(3 * count, -1, 1)
      local scene = luar.scene()
      local node = scene:add(luar.spheres{ centers = centers, radius = 0.002 })
      for step = 1, 8 do
        centers = jittered(centers, step % 4 == 0 and 1 or 0.01)
        if step == 4 and count > 1 then centers[1] = 2000 end -- all the rest are then in one cell
        node:update{ centers = centers }
        for i = 1, 3 * count, 3 do
          local hit = scene:raycast({ table.unpack(centers, i, i + 2) }, { 0, 1, 0 })
          assert(hit and hit.distance < 0.00201)
        end
      end
    end
  end)

  it("copes with items that all fall on one point", function()
    local scene, node = stage(luar.spheres{ centers = randoms(600, -1, 1), radius = 0.1 })
    local soup = scene:add(luar.mesh{ positions = randoms(900, 0, 0) })
    node:update{ centers = randoms(600, 0, 0) }
    soup:update{ positions = randoms(900, 5, 6) }
    assert.is_near(2.9, scene:raycast({ 0, 3, 0 }, { 0, -1, 0 }).distance, 1e-9)
    assert.are.equal(soup, scene:raycast({ 5.5, 9, 5.5 }, { 0, -1, 0 }).node)
  end)

  it("keeps the node's moves, its bounds and doubles, and leaves other nodes as they were", function()
    local ball = luar.spheres{ centers = { 0, 0, 0 } }
    local scene = luar.scene()
    local first, second = scene:add(ball):translate(0, 5, 0), scene:add(ball)
    local function depth(x, y) return (scene:raycast({ x, y, 9 }, { 0, 0, -1 }) or {}).distance end
    assert.are.same({ 8, 8 }, { depth(0, 5), depth(0, 0) })
    local snapshot = first:update{ centers = { 0, 0, 2 }, radius = 2 }:get()
    assert.are.same({ 5, 8 }, { depth(0, 5), depth(0, 0) })
    first:place(luar.transform.translate(0, 9, 0)):update{ centers = { 1e9 + 0.5, 0, 0 } }
    assert.are.equal(vec3(1e9 - 1.5, 7, -2), (first:get():bounds()))
    second:replace(snapshot)
    collectgarbage()
    assert.are.equal(5, depth(0, 5))
    local mesh = scene:add(luar.mesh{ positions = randoms(12, 0, 1), indices = { 1, 2, 3 } })
    mesh:update{ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0, 7, 7, 7 } }
    assert.are.equal(vec3(1, 1, 0), select(2, mesh:get():bounds()))
  end)

  it("turns a smooth mesh's normals with it, across seams, and keeps sharp edges", function()
    local positions, indices = globe(round, 24)
    local side_view = { eye = { 5, 0, 0 }, target = { 0, 0, 0 }, orthographic = true, height = 4 }
    local scene = luar.scene{ camera = side_view }
    local node = scene:add(luar.mesh{ positions = positions, indices = indices, normals = positions })
    local stretched = {}
    for i, p in ipairs(positions) do stretched[i] = p * { 1, 2, 1 } end
    node:update{ positions = stretched }
    local normals = draw(scene, { pass = "normal", size = { 33, 33 }, samples = 32, filter = "box" })
    for _, pixel in ipairs{ { 16, 16 }, { 16, 6 }, { 17, 10 }, { 20, 22 } } do -- the seam is column 16
      local y, z = (16 - pixel[2]) * 4 / 33, (16 - pixel[1]) * 4 / 33
      local expected = vec3(math.sqrt(1 - y * y / 4 - z * z), y / 4, z):unit() -- the ellipsoid's gradient
      local r, g, b = normals:get(table.unpack(pixel))
      assert.is_true((vec3(r, g, b) - expected):length() < 0.025)
    end

    local roof = { 0, 0, -1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1, 0 }
    local up, out = { 0, 1, 0 }, { 1, 0, 0 }
    node:replace(luar.mesh{ positions = roof, normals = { up, up, up, out, out, out } })
    roof[8] = -2
    node:update{ positions = roof }
    assert.is_near(1, draw(scene, { pass = "normal", size = { 33, 33 } }):get(16, 14), 1e-4)
  end)

  it("shows the later of two items that coincide, in any BVH", function()
    local centers, colors = randoms(600, -1, 1), {}
    for i = 1, 200 do colors[i] = i > 100 and { 0, 1, 0 } or { 1, 0, 0 } end
    local scene = luar.scene{ camera = CAMERA, sky = 0 }
    local node = scene:add(luar.spheres{ centers = centers, radius = 0.1, colors = colors })
    node:update{ centers = table.move(centers, 1, 300, 301) }
    local albedo, red, green = draw(scene, { pass = "albedo" }), 0, 0
    for i = 0, 32 * 32 - 1 do
      local r, g = albedo:get(i % 32, i // 32)
      red, green = red + r, green + g
    end
    assert.is_true(red == 0 and green > 20)
  end)

  it("refuses what is wrong, and leaves the scene as it was", function()
    local positions, indices = globe(round, 4)
    local scene, mesh = stage(luar.mesh{ positions = positions, indices = indices } & luar.box{ size = 1.5 })
    local balls = scene:add(luar.spheres{ centers = { 1, 1, 1, -1, 1, 1 }, radius = 0.3 })
    local tube = scene:add(luar.tube{ points = { 0, 1, 0, 0, 2, 0 } })
    local before, far = draw(scene):pixels(), table.move(positions, 2, #positions, 2, { { 1e20, 0, 0 } })
    for _, case in ipairs{
      { mesh, { positions = { 0, 0, 0 } }, "positions has 1 entries, but the node has 45 vertices" },
      { mesh, { positions = randoms(135, 0, 1) }, "operand 1 is not a solid" },
      { mesh, { positions = far }, "position of vertex 1 must be" },
      { mesh, { centers = {} }, "unknown field 'centers'" },
      { balls, { centers = floats{ 0, 0, 0, 0, 0 / 0, 0 } }, "centers%[5%] must be .*, got NaN" },
      { balls, { centers = { 0, 0, 0, 0, 1e20, 0 } }, "centre of sphere 2 must be" },
      { balls, { centers = randoms(6, 0, 1), radii = { 1, 0 } }, "radii%[2%] must be .* above 0" },
      { balls, { radii = { 1, 1 }, radius = 1 }, "not both" },
      { balls, 3, "its argument must be a table" },
      { tube, { centers = { 0, 0, 0 } }, "the node has 2 points" },
      { tube, { radii = { 1, 1, 1 } }, "radii has 3 entries" },
      { scene:node(1), {}, "holds no mesh" },
      { scene:node(2), {}, "holds no mesh" },
    } do
      assert.error_matches(function() case[1]:update(case[2]) end, "node:update: .*" .. case[3])
    end
    assert.is_true(before == draw(scene):pixels())
    local both = scene:add(luar.group{ balls:get(), tube:get() })
    assert.error_matches(function() both:update{} end, "holds several")
  end)

  describe("in an animation", function()
    it("gives the same bytes whichever frames were drawn, on any number of threads", function()
      local function animation()
        math.randomseed(2)
        local centers, soup = randoms(9000, -1, 1), randoms(450, -0.5, 0.5)
        local scene, balls = stage(luar.spheres{ centers = centers, radius = 0.04, material = M.glass() })
        local shards = scene:add(luar.mesh{ positions = soup, material = M.emissive() })
        function scene.update()
          centers, soup = jittered(centers, 0.08), jittered(soup, 0.2)
          balls:update{ centers = centers }
          shards:update{ positions = soup }
        end
        return scene
      end
      local played, last = animation(), nil
      for frame = 1, 5 do last = draw(played, { frame = frame, shutter = 1, size = { 12, 12 } }) end
      local alone = draw(animation(), { frame = 5, shutter = 1, size = { 12, 12 }, threads = 3 })
      assert.is_true(last:pixels() == alone:pixels())
    end)

    it("leaves no streak where one particle is put back at the source", function()
      local scene = luar.scene{
        camera = { eye = { 0, 0, 5 }, target = { 0, 0, 0 }, orthographic = true, height = 9 },
        sky = 0, animation = { fps = 1, steps = 1 },
      }
      local node = scene:add(luar.spheres{ centers = { 3, 0, 0, 0, 3, 0 } }:with(M.emissive{ intensity = 1 }))
      function scene.update(_, _, time)
        node:update{ centers = { time < 1.5 and 3 + time / 10 or -3, 0, 0, 0, 3 + time / 2, 0 } }
      end
      local image = draw(scene, { frame = 2, shutter = 1, size = { 9, 9 }, samples = 16, filter = "box" })
      assert.are.same({ 0, 1 }, { image:get(4, 4), (image:get(7, 4)) })
    end)

    -- What is one unit wide and goes two covers the middle of its way for half the time.
    it("blurs what deforms, and what also moves", function()
      local function bar(x) return { x - 0.5, -1, 0, x + 0.5, -1, 0, x + 0.5, 1, 0, x - 0.5, 1, 0 } end
      local cases = {
        { luar.mesh{ positions = bar(0), indices = { 1, 2, 3, 1, 3, 4 } }, "positions", bar },
        { luar.spheres{ centers = { 0, 0, 0 }, radius = 0.5 }, "centers",
          function(x) return { x, 0, 0 } end },
        { luar.tube{ points = { 0, -1, 0, 0, 1, 0 }, radius = 0.5 }, "points",
          function(x) return { x, -1, 0, x, 1, 0 } end },
      }
      for _, case in ipairs(cases) do
        for _, carried in ipairs{ 0, 0.5 } do
          local scene = luar.scene{
            camera = { eye = { 1, 0, 5 }, target = { 1, 0, 0 }, orthographic = true, height = 0.1 },
            sky = 0, animation = { fps = 1, steps = 1 },
          }
          local node = scene:add(case[1]:with(M.emissive{ intensity = 1 }))
          function scene.update(_, _, time)
            node:update{ [case[2]] = case[3](2 * time * (1 - carried)) }
            node:place(luar.transform.translate(2 * time * carried, 0, 0))
          end
          local image = draw(scene, { frame = 1, shutter = 1, size = { 3, 3 }, samples = 64 })
          assert.is_near(0.5, image:get(1, 1), 0.04)
          assert.is_near(1.5, node:get():bounds().x, 1e-6)
        end
      end
    end)
  end)
end)
