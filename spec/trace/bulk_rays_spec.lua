local assert = require "luassert"
local luar = require "luar"
local shell = require "spec.support.shell"

local DOWN = { 0, -1, 0 }

--- A strip of `count` triangles along x, of which number i holds the point (i - 0.3, 0, 0.1).
local function strip(count)
  local positions = {}
  for i = 1, count do
    table.move({ { i - 1, 0, 0 }, { i, 0, 0 }, { i, 0, 1 } }, 1, 3, #positions + 1, positions)
  end
  return luar.mesh{ positions = positions }
end

describe("ray casts", function()
  it("stop at the greatest distance", function()
    local scene = luar.scene()
    scene:add(luar.sphere{ center = { 0, -1e6, 0 } })
    assert.is_nil(scene:raycast({ 0, 0, 0 }, DOWN, { max = 1e6 - 1.001 }))
    assert.is_near(1e6 - 1, scene:raycast({ 0, 0, 0 }, DOWN, { max = 1e6 - 0.999 }).distance, 1e-6)
    assert.is_nil(scene:raycast({ 0, 0, 0 }, DOWN, { max = 1 }))
    assert.error_matches(function() scene:raycast({ 0, 0, 0 }, DOWN, { max = -1 }) end, "max must be more")
  end)

  it("pass through ignored nodes, even where another coincides, and leave them as they were", function()
    local scene, nodes = luar.scene(), {}
    local floor = scene:add(luar.box{ center = { 0, -0.5, 0 }, size = { 9, 1, 9 } })
    for i, shape in ipairs{ luar.plane(), luar.sphere(), luar.torus{ center = { 1, 1, 0 } }, strip(900),
      luar.box{ size = 3 } - luar.sphere(), luar.spheres{ centers = { 0.7, 2, 0.1 } } } do
      nodes[i] = scene:add(shape)
    end
    local before = scene:raycast({ 0.7, 9, 0.1 }, DOWN)
    assert.are.equal(floor, scene:raycast({ 0.7, 9, 0.1 }, DOWN, { ignore = nodes }).node)
    assert.are.equal(nodes[5], scene:raycast({ 0.7, 9, 0.1 }, DOWN, { ignore = { nodes[6], nodes[6] } }).node)
    assert.are.same(before.position, scene:raycast({ 0.7, 9, 0.1 }, DOWN).position)
    local foreign = { ignore = luar.scene():add(luar.sphere()) }
    assert.error_matches(function() scene:raycast({ 0, 9, 0 }, DOWN, foreign) end, "another scene's")
  end)

  it("say which triangle, sphere or tube they hit, as the element pass does", function()
    local centers, points = {}, {}
    for i = 1, 40 do
      centers[i] = { i - 0.3, -0.2, 0.1 }
      for z = -1, 1 do points[#points + 1] = { i - 0.3, -0.2, z } end
    end
    local counts = luar.array("uint8", ("\3"):rep(40))
    for _, shape in ipairs{ strip(9), strip(900), luar.spheres{ centers = centers, radius = 0.2 },
      luar.tubes{ points = points, counts = counts, radius = 0.2 } } do
      local scene = luar.scene{ camera = { eye = { 6.7, 5, 0.1 }, target = { 6.7, 0, 0.1 } } }
      scene:add(luar.group{ shape, luar.sphere{ center = { 0, 0, 9 } } })
      assert.are.equal(7, scene:raycast({ 6.7, 5, 0.1 }, DOWN).element)
      assert.is_nil(scene:raycast({ 0, 5, 9 }, DOWN).element)
      local _, report = scene:render{ size = { 9, 9 }, mode = "flat", passes = { "element" } }
      assert.are.equal(7, (report.passes.element:get(4, 4)))
    end
  end)

  it("give in bulk what they give one by one, through volumes too", function()
    math.randomseed(21)
    local function anywhere() return 6 * luar.vec3(math.random(), math.random(), math.random()) - 3 end
    local scene, origins, directions = luar.scene(), {}, {}
    scene:add(luar.sphere{ radius = 2, material = luar.material.volume() })
    scene:add(strip(900):translate(-450, -2, 0))
    for _ = 1, 20 do scene:add((luar.torus() - luar.box()):scale(0.5):translate(anywhere())) end
    for i = 1, 5000 do origins[i], directions[i] = anywhere(), anywhere() end
    local hits, found = scene:raycast_many(origins, directions, { max = 3 }), 0
    for i = 1, #origins do
      local hit = scene:raycast(origins[i], directions[i], { max = 3 })
      if hits.objects[i] ~= (hit and hit.node:number() or 0) then error("ray " .. i) end
      if hit then
        found = found + 1
        assert.is_near(hit.distance, hits.distances[i], 1e-9)
        assert.is_near(hit.normal.z, hits.normals[3 * i], 1e-6)
      end
    end
    assert.is_true(found > 300, found)
  end)

  it("name the ray that is wrong", function()
    local scene = luar.scene()
    assert.error_matches(function() scene:raycast_many(DOWN, { DOWN, { 0, 0, 0 } }) end, "ray 2: .*not zero")
    assert.error_matches(function() scene:raycast_many({ DOWN, DOWN, DOWN }, { DOWN, DOWN }) end, "origins")
    assert.are.equal(0, #scene:raycast_many({}, {}).distances)
  end)

  it("have their element pass in shards too", function()
    local folder <close> = shell.folder()
    folder:write("a.lua", 'return require("luar").spheres{ centers = { 0, 0, 0, 3, 0, 0 } }')
    local flags = " --size 64x32 --mode flat --passes element"
    for _, words in ipairs{ "render a.lua -o whole.pfm" .. flags, "render a.lua --shard 1/2" .. flags,
      "render a.lua --shard 2/2" .. flags, "merge a.1-of-2.shard a.2-of-2.shard -o joined.pfm" } do
      local list = {}
      for word in words:gmatch("%S+") do list[#list + 1] = word end
      assert.are.equal("", folder:luar(list).err)
    end
    assert.are.equal(folder:read("whole.element.pfm"), folder:read("joined.element.pfm"))
  end)
end)
