local assert = require "luassert"
local luar = require "luar"

local function between(low, high) return low + (high - low) * math.random() end
local function somewhere(reach)
  return luar.vec3(between(-reach, reach), between(-reach, reach), between(-reach, reach))
end

local CAMERA = luar.camera{ eye = { 3, 5, 14 }, target = { 0, 0, 0 } }

--- Boxes and cones are traced whole only among thousands of faces. These are too far off to be seen.
local function crowd()
  local specks = {}
  for i = 1, 600 do specks[i] = luar.box{ center = { i * 1e-3, -500, 0 }, size = 1e-4 } end
  return luar.group(specks)
end

local function scene_of(shapes, extra)
  local scene = luar.scene{ camera = CAMERA }
  scene:add(luar.light.sun{ direction = { 1, 2, 1.5 } })
  for _, shape in ipairs(shapes) do scene:add(shape) end
  if extra then scene:add(extra) end
  return scene
end

local function boxes_and_cones()
  local shapes = {}
  for i = 1, 60 do
    local from, to, radius = somewhere(1), somewhere(1), between(0.05, 0.7)
    local shape = ({
      luar.box{ center = from, size = somewhere(0.5) + 0.6 },
      luar.cylinder{ from = from, to = to, radius = radius },
      luar.cone{ from = from, to = to, radius = radius },
      luar.cone{ from = from, to = to, radius = radius, top_radius = 2 * radius },
      luar.cylinder{ radius = radius },
    })[i % 5 + 1]
    if i % 3 == 0 then shape = shape:scale(1, -0.5, 2):rotate(between(0, 360), somewhere(1)) end
    shapes[i] = shape:translate(somewhere(4))
  end
  return shapes
end

describe("a scene of many faces", function()
  local sparse, crowded

  setup(function()
    math.randomseed(7)
    local shapes = boxes_and_cones()
    sparse, crowded = scene_of(shapes), scene_of(shapes, crowd())
  end)

  it("gives the hits that the same boxes and cones give face by face", function()
    local hits = 0
    for i = 1, 3000 do
      local origin, direction = somewhere(5), i % 4 == 0 and { 0, 1, 0 } or somewhere(1) + { 0, 0.01, 0 }
      local expected, hit = sparse:raycast(origin, direction), crowded:raycast(origin, direction)
      assert.equal(expected and expected.node:number(), hit and hit.node:number())
      if hit then
        hits = hits + 1
        assert.is_near(expected.distance, hit.distance, 1e-9)
        assert.is_near(0, (expected.normal - hit.normal):length(), 1e-6)
      end
    end
    assert.is_true(hits > 400)
  end)

  it("looks the same, shadows and all", function()
    for _, isa in ipairs(luar.isas()) do
      local options = { size = { 160, 120 }, mode = "whitted", samples = 1, isa = isa }
      local expected, image, unlike = sparse:render(options), crowded:render(options), 0
      for pixel = 0, 160 * 120 - 1 do
        local x, y = pixel % 160, pixel // 160
        if math.abs(expected:get(x, y) - image:get(x, y)) > 0.01 then unlike = unlike + 1 end
      end
      assert.is_true(unlike <= 3, unlike) -- a ray within rounding of an edge may go either way
    end
  end)

  it("leaves no crack between boxes that touch", function()
    local tiles = {}
    for i = 0, 99 do tiles[i + 1] = luar.box{ center = { i % 10 * 0.1, 0, i // 10 * 0.1 }, size = 0.1 } end
    local scene = scene_of(tiles, crowd())
    for i = 0, 8 do
      local seam = luar.vec3(0.05 + 0.1 * i, 0.05, 0.85 - 0.1 * i)
      for _, away in ipairs{ luar.vec3(0, 1, 0), luar.vec3(0.6, 0.8, 0) } do
        assert.is_near(2, scene:raycast(seam + away * 2, -away).distance, 1e-4)
      end
    end
  end)
end)

describe("a scene that keeps changing", function()
  it("answers every raycast as a new scene would", function()
    math.randomseed(11)
    local die = luar.box{ size = 0.8 } & luar.sphere{ radius = 0.5 }
    local bead = luar.sphere{ radius = 0.3, material = luar.material.glass{} }
    local kinds = { die, bead, luar.sphere{ radius = 0.4 } }
    local scene, nodes = scene_of{}, {}
    for step = 1, 1500 do
      local chosen, action = math.random(math.min(#nodes, step % 2 == 0 and 20 or 1000) + 1), math.random(8)
      local node = nodes[chosen]
      if not node or action <= 3 then
        node = scene:add(kinds[math.random(3)]:translate(somewhere(6)))
        nodes[#nodes + 1] = node
      elseif action == 4 then
        table.remove(nodes, chosen):remove()
      else
        node:rotate(5, somewhere(1))
      end
      scene:raycast({ 0, 0, 20 }, somewhere(1))
      if step % 400 == 0 then scene:render{ size = { 8, 8 }, samples = 1 } end
      if step % 150 == 0 then
        local shapes = {}
        for i, each in ipairs(nodes) do shapes[i] = each:get() end
        local fresh = scene_of(shapes)
        for _ = 1, 100 do
          local origin, direction = somewhere(6), somewhere(1)
          local expected, hit = fresh:raycast(origin, direction), scene:raycast(origin, direction)
          assert.equal(expected and nodes[expected.node:number() - 1], hit and hit.node)
          if hit then assert.is_near(expected.distance, hit.distance, 1e-9) end
        end
      end
    end
  end)
end)
