local luar = require "luar"
local blame = require("spec.support.expect").blame
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, light, material, vec3 = pictures.expect, luar.light, luar.material, luar.vec3

local SILVER, BLACK = material.metal{ color = 1, roughness = 0 }, material.matte{ color = 0 }
local MIRROR = luar.plane{ material = SILVER }

local function radiance(items, camera, options)
  return pictures.radiance({ camera = camera, table.unpack(items) }, options)
end

--- On the floor at x and z, from what a matte surface shows there.
local function irradiance(items, options, x, z)
  local meter = pictures.meter({ x or 0, 0.05, z or 0 }, { x or 0, 0, z or 0 })
  return radiance({ props.FLOOR, table.unpack(items) }, meter, options) * (math.pi / 0.5)
end

--- Of a square that faces the floor from above, and whose radiance is its intensity over its area.
local function under_square(side, height, intensity)
  return math.pi * intensity / side ^ 2 * physics.view_of_square(side, height)
end

local function softbox(fields)
  return light.area(pictures.with({ position = { 0, 2, 0 }, size = 2, intensity = 8 }, fields or {}))
end

for _, mode in ipairs{ "whitted", "path" } do
  local once, often = { mode = mode }, { mode = mode, samples = 512 }

  describe("in " .. mode .. " mode, an area light", function()
    it("matches a point light from afar on its axis, and follows the cosine law off it", function()
      local far = { position = { 0, 100, 0 }, color = { 1, 0.5, 0 }, intensity = 1e4 }
      expect(vec3(1, 0.5, 0), irradiance({ softbox(far) }, once))
      far.target = { 100 * math.sqrt(3), 0, 0 }
      expect(vec3(1, 0.5, 0) / 2, irradiance({ softbox(far) }, often), 0.003)
    end)

    it("lights by its view factor from near by, and not behind it", function()
      expect(under_square(2, 2, 8), irradiance({ softbox() }, often), 0.005)
      expect(under_square(2, 2, 8), irradiance({ softbox() }, once), 0.15) -- from very few samples
      expect(0, irradiance({ softbox{ target = { 0, 3, 0 } } }, often))
    end)

    it("casts no shadow, and adds to lights and a sky behind it", function()
      local bulb = light.point{ position = { 0, 4, 0 }, intensity = 16 }
      expect(under_square(2, 2, 8) + 1, irradiance({ softbox{ visible = true }, bulb }, often), 0.005)
      local view = { softbox(), MIRROR, camera = pictures.meter({ 0, 1, 0 }, { 0, 0, 0 }), sky = 1 }
      expect(3, pictures.radiance(view, once))
    end)

    it("is hidden from the camera unless it is visible, and then covers what is behind it", function()
      local view = { softbox(), camera = pictures.meter({ 0, 0, 0 }, { 0, 2, 0 }), sky = 0.25 }
      expect(0.25, pictures.radiance(view, once))
      view[1], view[2] = softbox{ visible = true }, softbox{ visible = true, position = { 0, 3, 0 } }
      expect(2, pictures.radiance(view, once))
      assert.are.equal(1, select(4, pictures.draw(view, { mode = mode, transparent = true }):get(5, 5)))
      view[3] = luar.sphere{ center = { 0, 1, 0 }, radius = 0.1, material = material.emissive{ color = 0.5 } }
      expect(0.5, pictures.radiance(view, once))
    end)

    it("shows its width and height in a mirror, and turns and grows with its node", function()
      local scene = pictures.scene{ MIRROR }
      local node = scene:add(softbox{ size = { 4, 1 } })
      local function at(x, z)
        scene.camera = pictures.meter({ x, 1, z }, { x, 0, z })
        return (scene:render{ size = { 1, 1 }, mode = mode, samples = 1 }:get(0, 0))
      end
      local function expect_rectangle(x, z, brightness)
        expect(brightness, at(0.99 * x, -0.99 * z))
        expect(brightness, at(-0.99 * x, 0.99 * z))
        expect(0, at(1.01 * x, 0) + at(-1.01 * x, 0) + at(0, 1.01 * z) + at(0, -1.01 * z))
      end
      expect_rectangle(2, 0.5, 2)
      node:rotate(90, { 0, 1, 0 })
      expect_rectangle(0.5, 2, 2)
      node:scale(-2, 2, 2)
      expect_rectangle(1, 4, 0.5)
      assert.are.equal(vec3(0, 4, 0), node:get():position())
    end)

    it("is seen through glass, and reflects in it by Fresnel's law", function()
      local glass = luar.box{ center = { 0, 1, 0 }, size = { 9, 1, 9 }, material = material.glass() }
      local through = physics.slab(0, 1.5)
      local seen = radiance({ softbox(), glass }, pictures.meter({ 0, 0, 0 }, { 0, 1, 0 }), often)
      expect(2 * through, seen, 0.01)
      local reflected = radiance({ softbox(), glass }, pictures.meter({ 0, 1.8, 0 }, { 0, 1, 0 }), often)
      expect(2 * (1 - through), reflected, 0.04)
    end)
  end)

  describe("in " .. mode .. " mode, a radius", function()
    it("changes no brightness, with a cone or a falloff too", function()
      local fields = { position = { 0, 4, 0 }, intensity = 32, falloff = { 3, 0.5 } }
      for _, kind in ipairs{ light.point, light.spot } do
        for _, x in ipairs{ 0, 1.5, 3 } do
          local sized = kind(pictures.with(fields, { radius = 1.5 }))
          expect(irradiance({ kind(fields) }, once, x), irradiance({ sized }, often, x), 0.005)
        end
      end
    end)

    it("makes a penumbra", function()
      local shade = luar.box{ center = { 5, 2, 0 }, size = { 10, 0.001, 10 }, material = BLACK }
      local items = { shade, light.point{ position = { 0, 4, 0 }, intensity = 16, radius = 0.4 } }
      expect(0.5, irradiance(items, often), 0.02)
      expect(0, irradiance(items, often, 0.5))
      expect(64 / 16.25 ^ 1.5, irradiance(items, often, -0.5), 0.005)
    end)

    it("shows in a mirror as a disc of that size, but not to the camera", function()
      local bulb = light.point{ position = { 0, 4, 0 }, intensity = 3, radius = 0.5 }
      local inside = radiance({ bulb, MIRROR }, pictures.meter({ 0.49, 5, 0 }, { 0.49, 0, 0 }), once)
      expect(3 / (math.pi / 4), inside)
      expect(0, radiance({ bulb, MIRROR }, pictures.meter({ 0.51, 5, 0 }, { 0.51, 0, 0 }), once))
    end)
  end)

  it("in " .. mode .. " mode, a small light has a point's highlight, with no speckle", function()
    local metal = luar.plane{ material = material.metal{ color = 0.8, roughness = 0.3 } }
    local meter, fields = pictures.meter({ 3, 3, 0 }, { 0, 0, 0 }), { position = { -3, 3, 0 } }
    local expected = radiance({ metal, light.point(fields) }, meter, once)
    for _, small in ipairs{ light.point{ position = fields.position, radius = 0.02 },
      light.area{ position = fields.position, size = 0.04 } } do
      local image = pictures.draw({ metal, small, camera = meter }, { mode = mode, samples = 4 })
      pictures.expect_everywhere(expected, image, 0.02)
    end
  end)
end

describe("lights with a size", function()
  local often = { mode = "path", samples = 2048 }

  it("add up when there are enough for the light BVH", function()
    local tiles = {}
    for x = -1.5, 1.5 do
      for z = -1.5, 1.5 do
        tiles[#tiles + 1] = light.area{ position = { x, 0.5, z }, target = { x, 0, z } }
      end
    end
    tiles[#tiles + 1] = light.point{ position = { 0, 2, 0 }, radius = 1, intensity = 4 }
    tiles[#tiles + 1] = light.point{ position = { 0, 2, 0 }, intensity = 4 }
    expect(under_square(4, 0.5, 16) + 2, irradiance(tiles, often), 0.01)
    tiles[#tiles + 1] = MIRROR
    for x = -1.75, 1.75, 3.5 do
      expect(1, radiance(tiles, pictures.meter({ x, 3, 1.1 }, { x, 0, 1.1 }), often))
    end
  end)

  it("light a floor by way of a mirror, with photons and without", function()
    local mirror = luar.box{ center = { 0, 2.5, 0 }, size = { 4, 1, 4 }, material = SILVER }
    local floor = luar.sphere{ center = { 0, -0.5, 0 }, radius = 0.5 }
    local upwards = softbox{ position = { 0, 1, 0 }, target = { 0, 2, 0 } }
    for _, caustics in ipairs{ true, false } do
      local seen = radiance({ mirror, floor, upwards }, pictures.meter({ 0, 0.1, 0 }, { 0, 0, 0 }, 0.05),
        pictures.with(often, { caustics = caustics, depth = 3, samples = 16384 }))
      expect(under_square(2, 3, 8), seen * math.pi / 0.5, 0.05)
    end
  end)

  it("blur as they spin about their own axis", function()
    local scene = pictures.scene{ camera = pictures.meter({ 1, 0, 1 }, { 1, 2, 1 }) }
    scene.animation = { fps = 1, steps = 1 }
    local node = scene:add(softbox{ size = { 4, 1 }, visible = true })
    function scene.update(_, _, time) node:place(luar.transform.rotate(-90 * time, { 0, 1, 0 })) end
    local image = scene:render{ size = { 4, 4 }, frame = 1, shutter = 1, samples = 256 }
    expect(2 * 2 * math.asin(0.5 / math.sqrt(2)) / (math.pi / 2), pictures.mean(image), 0.07) -- 32 instants
  end)

  it("refuse what makes no sense", function()
    blame(function() light.area{} end, "position and target must differ")
    blame(function() light.area{ position = { 0, 1, 0 }, size = { 1, 0 } } end, "{width, height}")
    blame(function() light.area{ position = { 0, 1, 0 }, size = { 1, 1, 1 } } end, "{width, height}")
    blame(function() light.point{ radius = -1 } end, "radius")
    blame(function() light.point{ radius = 1e-30 } end, "too small")
  end)
end)
