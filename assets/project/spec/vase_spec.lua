require "luar.testing" -- adds hits, misses, near_vector and same_picture to assert
local kintsugi = require "kintsugi"
local luar = require "luar"
local vase = require "vase"

describe("a vase", function()
  it("is hollow, down to a floor above its foot", function()
    local floor = { position = { 0, 0.1, 0 }, normal = { 0, 1, 0 } }
    assert.hits(vase{ height = 2 }, { 0, 5, 0 }, { 0, -1, 0 }, floor)
  end)

  it("is wider for its girth, but no taller", function()
    local stout = vase{ girth = 2 }
    assert.hits(stout, { 5, 0.42, 0 }, { -1, 0, 0 }, { position = { 2 * 0.38, 0.42, 0 } })
    assert.misses(stout, { 5, 1.01, 0 }, { -1, 0, 0 })
  end)

  it("looks as it did", function()
    local camera = luar.camera{ eye = { 0, 1, 3 }, target = { 0, 0.5, 0 }, fov = 22 }
    local scene = luar.scene{ camera = camera, sky = 1 }
    scene:add(vase{ material = kintsugi.material("#0f4d5c") })
    local picture = scene:render{ size = { 96, 96 }, mode = "flat", samples = 1 }
    assert.same_picture("spec/pictures/vase.png", picture, { tolerance = 0.02, strays = 10 })
  end)
end)

describe("kintsugi", function()
  it("is mostly glaze, with some gold", function()
    local gold = 0
    for step = 1, 1000 do gold = gold + kintsugi.seam(luar.vec3(step / 100, 0.3, 0.7)) / 1000 end
    assert.is_true(gold > 0.01 and gold < 0.25)
  end)
end)
