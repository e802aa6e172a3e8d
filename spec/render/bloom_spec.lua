local luar = require "luar"
local pictures = require "spec.support.pictures"

local CAMERA = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 1)

--- A lamp on black, in a picture one unit high.
local function draw(options, x, y, radius)
  local glow = luar.material.emissive{ color = { 1, 0.5, 0.25 }, intensity = 200 }
  local lamp = luar.sphere{ center = { x or 0, y or 0, 0 }, radius = radius or 0.02, material = glow }
  local defaults = { size = { 128, 128 }, mode = "flat", samples = 64 }
  return pictures.draw({ lamp, camera = CAMERA }, pictures.with(defaults, options))
end

--- The mean red from that distance from the middle to half as far again.
local function ring(image, distance)
  local sum, count = 0, 0
  for x, y, color in pictures.pixels(image) do
    local away = luar.vec3(x + 0.5 - image.width / 2, y + 0.5 - image.height / 2, 0):length() / image.height
    if away >= distance and away < 1.5 * distance then sum, count = sum + color.x, count + 1 end
  end
  return sum / count
end

describe("bloom", function()
  it("conserves light, in a corner and at odd sizes too", function()
    for _, size in ipairs{ { 64, 64 }, { 77, 45 }, { 33, 1 }, { 1, 9 }, { 1, 1 } } do
      local x = 0.45 * size[1] / size[2]
      local plain = draw({ size = size }, x, 0.4, 0.2)
      local bloomed = draw({ size = size, bloom = 0.6 }, x, 0.4, 0.2)
      pictures.expect(pictures.mean(plain), pictures.mean(bloomed), 1e-5)
    end
  end)

  it("leaves an even picture as it is", function()
    pictures.expect_everywhere({ 200, 100, 50 }, draw({ size = { 51, 37 }, bloom = 1 }, 0, 0, 3), 1e-5)
  end)

  it("spreads the share that it is given", function()
    local plain, some, all = draw{}, draw{ bloom = 0.25 }, draw{ bloom = 1 }
    for _, x in ipairs{ 64, 70, 120 } do
      pictures.expect(0.75 * plain:get(x, 64) + 0.25 * all:get(x, 64), (some:get(x, 64)), 1e-4)
    end
    assert.is_true(plain:pixels() == draw{ bloom = 0 }:pixels())
  end)

  it("fades with a power of the distance from -2 to -3, as the eye's glare does", function()
    local image = draw{ bloom = 0.1 }
    for _, distance in ipairs{ 0.05, 0.1 } do
      assert.is_near(-2.5, math.log(ring(image, 2 * distance) / ring(image, distance), 2), 0.5)
    end
  end)

  it("is the same at any resolution", function()
    local small, large = draw{ bloom = 0.1, size = { 100, 100 } }, draw{ bloom = 0.1, size = { 280, 280 } }
    for _, distance in ipairs{ 0.05, 0.1, 0.25 } do
      pictures.expect(ring(large, distance), ring(small, distance), 0.1)
    end
  end)

  it("keeps its light in a transparent picture, with colours that 8 bits can hold", function()
    local opaque, clear = draw{ bloom = 0.1 }, draw{ bloom = 0.1, transparent = true }
    for _, x in ipairs{ 64, 75, 100, 127 } do
      local red, _, _, alpha = clear:get(x, 64)
      pictures.expect((opaque:get(x, 64)), red * alpha, 1e-4)
      assert.is_true(alpha == 1 or red < 1.001)
    end
    assert.is_true(select(4, clear:get(0, 0)) < 0.01)
  end)

  it("leaves passes alone", function()
    for _, pass in ipairs{ "depth", "albedo" } do
      assert.is_true(draw{ pass = pass }:pixels() == draw{ pass = pass, bloom = 0.5 }:pixels())
    end
  end)

  it("gives the same bytes on any number of threads", function()
    local function on(count) return draw{ bloom = 0.2, size = { 600, 500 }, samples = 1, threads = count } end
    assert.is_true(on(1):pixels() == on(4):pixels())
  end)

  it("can be used by a scene that is not trusted, under a sky function", function()
    local folder <close> = require("spec.support.shell").folder()
    folder:write("a.lua", [[
      local luar = require "luar"
      local scene = luar.scene{ sky = function(d) return 1 + d.y end, render = { size = { 4, 4 } } }
      scene:add(luar.sphere())
      scene:render{ bloom = 0.1 }
      return scene]])
    assert.equal("", folder:luar{ "render", "a.lua" }.err)
  end)

  it("is added once to a picture that is refined", function()
    local session = require("luar.session")(false)
    local lamp = luar.sphere{ radius = 0.1, material = luar.material.emissive{ intensity = 50 } }
    session.scene = pictures.scene{ lamp, camera = CAMERA }
    local options = { size = { 32, 32 }, mode = "flat", samples = 8, bloom = 0.3 }
    for _ = 1, 4 do session:render(options, true, {}) end
    local at_once = session.scene:render(pictures.with(options, { samples = 32 }))
    pictures.expect_alike(at_once, session:picture(), 1e-3)
  end)
end)
