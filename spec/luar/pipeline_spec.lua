local expect = require "spec.support.expect"
local luar = require "luar"

local pipeline = luar.pipeline
local BLUE, GREY = 0xFFFF0000, 0xFF999999

describe("luar.pipeline", function()
  it("runs stages in order, each with all that came before", function()
    local arguments = { a = 1 }
    local run = pipeline{
      function(results) return { b = results.a + 1 } end,
      function() end,
      function(results) return { a = results.a + results.b } end,
    }
    assert.are.same({ a = 3, b = 2 }, run(arguments))
    assert.are.same({ a = 1 }, arguments)
  end)

  it("draws a blue ball on grey, of the size that its camera gives", function()
    for _, isa in ipairs(luar.isas()) do
      local results = pipeline(pipeline.stages()){ width = 100, height = 75, isa = isa }
      assert.are.same({ 4, 3 }, results.aspect_ratio)
      local radius = 25 * 5 / math.sqrt(75 ^ 2 - 5 ^ 2) * 100 / 8 -- the outline on the viewport, in pixels
      for y = 0, 74 do
        for x = 0, 99 do
          local distance = math.sqrt((x - 49.5) ^ 2 + (y - 37) ^ 2)
          if math.abs(distance - radius) > 0.01 then
            assert(results.bitmap:get(x, y) == (distance < radius and BLUE or GREY))
          end
        end
      end
      assert.are.equal(GREY, (string.unpack("I4", results.bitmap:bytes(), 4 * 7499 + 1)))
    end
  end)

  it("agrees with flat mode on a scene of one's own", function()
    local scene = luar.scene{ camera = luar.camera{ eye = { 1, 3, 6 } }, sky = "#999999" }
    scene:add(luar.torus{ material = luar.material.matte{ color = function(p) return p / 4 + 0.5 end } })
    scene:add(luar.sphere{ radius = 0.5, material = luar.material.emissive{ color = "#ff8000" } })
    local stages = pipeline.stages()
    stages[2] = function() return { scene = scene } end
    stages[3] = function() return { camera = scene.camera } end
    local cast = pipeline(stages){ width = 70, height = 66 }.bitmap:image()
    local flat = scene:render{ size = { 70, 66 }, mode = "flat", samples = 1 }
    for i = 0, 70 * 66 - 1, 7 do
      expect.vector({ flat:get(i % 70, i // 70) }, { cast:get(i % 70, i // 70) }, 0.008) -- half a code each
    end
  end)

  it("traces rays that a stage has made, and lets another change the hits", function()
    local function own_rays()
      local rays = pipeline.new_rays(3, 1)
      rays:set(0, 0, { 3, 9, 0 }, { 0, -2, 0 })
      rays:set(1, 0, { 6, 9, 0 }, { 0, -1, 0 })
      return { rays = rays }
    end
    local function recolor(results) results.hits:set_color(0, 0, "#102030") end
    local cast = pipeline{ pipeline.scene, own_rays, pipeline.trace, recolor, pipeline.bitmap }
    local results = cast{ background = 1 }
    local hit = results.hits:get(0, 0)
    assert.is_near(5, hit.distance, 1e-4)
    expect.vector({ 0.6, 0.8, 0 }, hit.normal, 1e-4)
    assert.are.equal(results.scene:raycast({ 0, 9, 0 }, { 0, -1, 0 }).node, hit.node)
    assert.is_nil(results.hits:get(1, 0))
    assert.is_nil(results.hits:get(2, 0))
    assert.are.same({ 0xFF302010, 0xFFFFFFFF }, { results.bitmap:get(0, 0), results.bitmap:get(1, 0) })
  end)

  it("names a stage or a result that is missing", function()
    expect.blame(function() pipeline{ pipeline.scene, nil, pipeline.trace } end, "stage 2 must be a function")
    expect.blame(function() pipeline{ pipeline.scene, pipeline.trace }() end, "rays must be a buffer")
    expect.blame(function() pipeline.new_rays(2, 2):get(2, 0) end, "x must be a whole number from 0 to 1")
  end)
end)
