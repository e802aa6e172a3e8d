local assert = require "luassert"
local luar = require "luar"

describe("scene:project", function()
  it("follows the pinhole's geometry, and gives nil behind it", function()
    local scene = luar.scene{ camera = { eye = { 0, 0, 5 }, fov = 90 } }
    local x, y = scene:project({ 2.5, 1, 0 }, { width = 400, height = 200 })
    assert.is_near(250, x, 1e-9)
    assert.is_near(80, y, 1e-9)
    assert.is_near(640, scene:project{ 0, 0, 0 }, 1e-9)
    assert.is_nil(scene:project({ 0, 0, 6 }, { 400, 200 }))
  end)

  it("finds the pixel that shows a point, through any camera that has straight rays", function()
    for _, camera in ipairs{ {}, { side = { 1, 2, -1 }, orthographic = true },
      { eye = { 4, 3, 9 }, up = { 1, 1, 0 }, aperture = 0.001, focus = 3 },
      { eye = { 0, 0, 9 }, top_left = { -2, 3, 0 }, top_right = { 5, 3, 0 }, bottom_left = { -2, -2, 0 } },
    } do
      local scene = luar.scene{ camera = camera }
      scene:add(luar.sphere{ radius = 0.5 })
      local bead = scene:add(luar.sphere{ center = { 2, 1, 0 }, radius = 0.1 })
      local image = scene:render{ size = { 160, 120 }, pass = "object" }
      local x, y = scene:project({ 2, 1, 0 }, image)
      assert.are.equal(bead:number(), (image:get(x // 1, y // 1)))
    end
  end)
end)

describe("scene:framed_camera", function()
  it("draws the same picture, and stays when more is added", function()
    for _, camera in ipairs{ {}, { orthographic = true } } do
      local scene, options = luar.scene{ camera = camera }, { size = { 40, 30 }, pass = "object" }
      scene:add(luar.torus{ center = { 5, 0, 0 } })
      local framed = scene:render(options):pixels()
      scene.camera = scene:framed_camera(options.size)
      scene:add(luar.sphere{ center = { 0, 99, 0 } })
      assert.is_true(framed == scene:render(options):pixels())
    end
  end)
end)

describe("image:text", function()
  local function blank(alpha)
    local pixels = luar.array("float", string.pack("ffff", 0, 0, 1, alpha):rep(200 * 100))
    return luar.image{ size = { 200, 100 }, pixels = pixels }
  end

  --- The edges of what is mostly red.
  local function ink_of(image)
    local left, top, right, bottom = math.huge, math.huge, -1, -1
    for y = 0, image.height - 1 do
      for x = 0, image.width - 1 do
        local red, _, _, alpha = image:get(x, y)
        if red * alpha > 0.5 then
          left, top = math.min(left, x), math.min(top, y)
          right, bottom = math.max(right, x + 1), math.max(bottom, y + 1)
        end
      end
    end
    return left, top, right, bottom
  end

  it("stands capitals on the baseline, at the height that the font declares", function()
    local original = blank(1)
    local labelled = original:text{ text = "HH", x = 100, y = 70, size = 44, align = "center" }
    local left, top, right, bottom = ink_of(labelled)
    assert.is_near(70, bottom, 1)
    assert.is_near(44 * 2048 / 2816, bottom - top, 1)
    assert.is_near(100, (left + right) / 2, 1)
    assert.are.equal(math.huge, (ink_of(original)))
  end)

  it("aligns several labels and lines, and cuts off what is outside", function()
    local _, top, right, bottom = ink_of(blank(1):text(
      { text = "E\nE", x = 150, y = 10, size = 20, align = "right", valign = "top" },
      { text = ("wide "):rep(9000), x = 1e6, y = 50 }, { text = 12.5, x = -1e9, y = 1e9 }))
    assert.is_near(10, top, 1)
    assert.is_near(149, right, 2)
    assert.is_near(10 + 25 + 20 * 2048 / 2816, bottom, 1)
  end)

  it("lets no colour of a transparent background into its edges", function()
    local image = blank(0):text{ text = "S", x = 20, y = 80, size = 80, color = { 1, 0, 0 } }
    local edges = 0
    for x = 0, 99 do
      local red, _, blue, alpha = image:get(x, 50)
      if alpha > 0 and alpha < 1 then edges = edges + 1 end
      assert.is_true(alpha == 0 or red == 1 and blue == 0)
    end
    assert.is_true(edges >= 2)
  end)

  it("names what is missing", function()
    assert.error_matches(function() blank(1):text{ text = "a" } end, "needs a text, an x and a y")
  end)
end)
