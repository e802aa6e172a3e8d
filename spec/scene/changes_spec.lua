local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local material = luar.material

describe("a scene that has been changed looks like one built afresh", function()
  local STYLES = {
    material.glass{ absorption = { 1, 0.2, 0.2 } }, material.glass{ ior = 1.2 }, material.gold(),
    material.matte{ color = 0.9, opacity = 0.5 },
    material.plastic{ color = function(p) return { p.x % 1, p.y % 1, 0.5 } end },
  }
  local SHAPES = {}
  for _, name in ipairs{ "sphere", "box", "torus", "die", "mesh", "cloud", "lathe" } do
    SHAPES[#SHAPES + 1] = props.PRIMITIVES[name]
  end

  local function any(list) return list[math.random(#list)] end
  local function anywhere(thing)
    return thing:translate(4 * math.random() - 2, math.random(), 4 * math.random() - 2)
  end

  local function something()
    if math.random(5) == 1 then return anywhere(luar.sphere{ radius = 0.4 }:with(material.emissive{})) end
    return anywhere(any(SHAPES)):with(any(STYLES))
  end

  local function change(scene, nodes)
    local number = math.random(#nodes)
    any{
      function() nodes[number]:rotate(math.random(90), { 0, 1, 0 }) end,
      function() nodes[number]:restyle(any(STYLES)) end,
      function() nodes[number]:replace(something()) end,
      function() if #nodes > 1 then table.remove(nodes, number):remove() end end,
      function() nodes[#nodes + 1] = scene:add(something()) end,
    }()
  end

  for mode, close in pairs{ whitted = 0.01, path = 0.03 } do
    it("in " .. mode .. " mode", function()
      math.randomseed(7)
      local stage = { props.FLOOR, luar.light.sun{}, sky = 0.3, camera = luar.camera{ eye = { 0, 6, 7 } } }
      local scene, nodes = pictures.scene(stage), {}
      for i = 1, 12 do nodes[i] = scene:add(something()) end
      local options = { size = { 32, 32 }, mode = mode, samples = 1, caustics = false }
      for _ = 1, 25 do
        local afresh = pictures.scene(stage)
        for _, node in ipairs(nodes) do afresh:add(node:get()) end
        pictures.expect_alike(afresh:render(options), scene:render(options), close, 2)
        change(scene, nodes)
        change(scene, nodes)
      end
    end)
  end

  it("when a glass that threw a caustic has moved or gone", function()
    local stage = { props.FLOOR, props.NOON, camera = luar.camera{ eye = { 0, 4, 5 } } }
    local ball = luar.sphere{ center = { 0, 1.5, 0 }, material = material.glass{} }
    local scene = pictures.scene(stage)
    local options = { size = { 32, 32 }, mode = "path", samples = 4, filter = "box" }
    local node = scene:add(ball)
    scene:render(options)
    node:translate(1, 0, 0)
    local afresh = pictures.draw(pictures.with(stage, { [3] = node:get() }), options)
    pictures.expect_alike(afresh, scene:render(options), 0.01)
    node:remove()
    pictures.expect_alike(pictures.draw(stage, options), scene:render(options), 1e-4)
  end)
end)

describe("a shape that has been added", function()
  local FLAT = { size = { 8, 8 }, mode = "flat", samples = 1 }

  local function color_of(shape)
    local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 2 }, target = { 0, 0, 0 } } }
    scene:add(shape)
    return (scene:render(FLAT):get(4, 4))
  end

  it("comes back with its material, after the script and the scene have dropped both", function()
    for _, make in ipairs{
      function(level) return luar.box{ material = luar.material.matte{ color = level } } end,
      function(level) return luar.box{}:with(luar.material.matte{ color = level }):rotate(9, 0, 1, 0) end,
      function(level) return luar.box{}:with(luar.material.matte{ color = function() return level end }) end,
    } do
      local scene, nodes, shapes = luar.scene(), {}, {}
      for i = 1, 100 do nodes[i] = scene:add(make(i % 40 / 64)) end
      collectgarbage()
      for i, node in ipairs(nodes) do
        shapes[i] = node:get()
        node:remove()
      end
      collectgarbage()
      for i = 1, 100, 9 do assert.is_near(i % 40 / 64, color_of(shapes[i]), 1e-6) end
    end
  end)

  it("carries its pattern along when it is scaled and translated", function()
    local depth = luar.material.matte{ color = function(p) return p.z end }
    assert.is_near(0.5, color_of(luar.box{ material = depth }:scale(2):translate(0, 0, -3)), 1e-5)
    assert.is_near(1, color_of(luar.box{}:scale(3):translate(0, 0, -0.5):with(depth)), 1e-5)
  end)
end)
