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
    local scene, options = pictures.scene(stage), { size = { 32, 32 }, mode = "path", samples = 4 }
    local node = scene:add(ball)
    scene:render(options)
    node:translate(1, 0, 0)
    local afresh = pictures.draw(pictures.with(stage, { [3] = node:get() }), options)
    pictures.expect_alike(afresh, scene:render(options), 0.01)
    node:remove()
    pictures.expect_alike(pictures.draw(stage, options), scene:render(options), 1e-4)
  end)
end)
