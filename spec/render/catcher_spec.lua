local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local material = luar.material
local CATCHER = luar.plane{ material = material.shadow_catcher{} }
local BLACK = material.matte{ color = 0 }

for _, mode in ipairs{ "whitted", "path" } do
  describe("in " .. mode .. " mode, a shadow catcher", function()
    local function draw(contents, transparent)
      contents.camera = pictures.meter({ 0, 0.5, 0 }, { 0, 0, 0 })
      local options = { mode = mode, samples = 1024, size = { 1, 1 }, transparent = transparent }
      return pictures.draw(contents, options)
    end
    local function expect_alpha(alpha, contents)
      local red, green, blue, drawn = draw(contents, true):get(0, 0)
      assert.is_near(alpha, drawn, 0.01)
      assert.are.same({ 0, 0, 0 }, { red, green, blue })
    end
    local shade = luar.sphere{ center = { 0, 2, 0 }, material = BLACK }

    it("is clear where nothing shades it", function()
      local panel = props.square(1, 3, material.emissive{}):translate(2, 0, 0)
      expect_alpha(0, { CATCHER, props.NOON, panel, sky = 1 })
    end)

    it("is as opaque as the share of light that it has lost", function()
      expect_alpha(1, { CATCHER, props.NOON, shade })
      local low_sun = luar.light.sun{ direction = props.leaning(math.pi / 3), intensity = math.pi }
      expect_alpha(2 / 3, { CATCHER, props.NOON, low_sun, shade })
      local veil = props.square(1, 1, material.matte{ color = 0, opacity = 0.3 })
      expect_alpha(0.3, { CATCHER, props.NOON, veil })
    end)

    it("catches shadows from a lamp of any shape", function()
      local drum = luar.cylinder{ from = { 0, 9, 0 }, to = { 0, 10, 0 }, radius = 1 }
      for _, lamp in ipairs{ props.square(2, 9), drum } do
        expect_alpha(1, { CATCHER, lamp:with(material.emissive{}), shade })
      end
    end)

    if mode == "path" then
      it("catches the shadow of the sky", function() expect_alpha(1 / 4, { CATCHER, shade, sky = 1 }) end)
    end

    it("is a matte floor in a picture that is not transparent", function()
      local floor = luar.plane{ material = material.shadow_catcher{ color = 0.4 } }
      pictures.expect(0.4, pictures.mean(draw{ floor, props.NOON }))
    end)
  end)
end
