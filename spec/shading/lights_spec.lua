local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, light, material, vec3 = pictures.expect, luar.light, luar.material, luar.vec3

--- The irradiance on the floor at x, from what a matte surface shows there.
local function irradiance(lamps, options, x)
  local contents = { camera = pictures.meter({ x or 0, 0.1, 0 }, { x or 0, 0, 0 }), table.unpack(lamps) }
  contents[#contents + 1] = props.FLOOR
  return pictures.radiance(contents, options) * (math.pi / 0.5)
end

for _, mode in ipairs{ "whitted", "path" } do
  local once, often = { mode = mode }, { mode = mode, samples = 512 }

  describe("in " .. mode .. " mode,", function()
    it("a point light obeys the inverse square law and the cosine law", function()
      for _, height in ipairs{ 0.5, 2, 1000 } do
        local bulb = light.point{ position = { 0, height, 0 }, color = { 1, 0.5, 0 }, intensity = height }
        expect(vec3(1, 0.5, 0) / height, irradiance({ bulb }, once))
      end
      expect(50 / 5 ^ 2 * 0.6, irradiance({ light.point{ position = { 4, 3, 0 }, intensity = 50 } }, once))
    end)

    it("a light a million units away still lights and still throws shadows", function()
      local far = light.point{ position = { 6e5, 8e5, 0 }, intensity = 1e12 }
      expect(0.8, irradiance({ far }, once))
      expect(0, irradiance({ far, luar.sphere{ center = { 0.3, 0.4, 0 }, radius = 0.05 } }, once))
    end)

    it("a spot is a point light within its cone, and fades to nothing at the edge", function()
      local function share_at(degrees)
        local angle = math.rad(degrees)
        local spot = light.spot{ position = { 0, 1, 0 }, angle = 60, softness = 0.5 }
        return irradiance({ spot }, once, math.tan(angle)).x / math.cos(angle) ^ 3
      end
      expect(1, share_at(0))
      expect(1, share_at(14.9))
      assert.is_true(0.95 > share_at(20) and share_at(20) > share_at(26) and share_at(26) > 0.05)
      expect(0, share_at(30.1))
    end)

    it("a sun gives its intensity face on, whatever its size", function()
      for _, angle in ipairs{ 0, 0.5, 20, 120 } do
        expect(3, irradiance({ light.sun{ direction = { 0, 1, 0 }, angle = angle } }, often), 0.005)
      end
      expect(3 * 0.6, irradiance({ light.sun{ direction = { 4, 3, 0 }, angle = 10 } }, often), 0.005)
    end)

    it("half of a sun's disc gives half of its light", function()
      local awning = luar.quad{ corner = { 0, 5, -9 }, u = { 9, 0, 0 }, v = { 0, 0, 18 } }
      local sun = light.sun{ direction = { 0, 1, 0 }, angle = 20 }
      expect(1.5, irradiance({ sun, awning:with(material.matte{ color = 0 }) }, often), 0.01)
    end)

    describe("an emitter gives pi times its radiance times its share of the view:", function()
      local glow = material.emissive{ color = { 1, 0.5, 0.25 }, intensity = 4 }
      local function fills(share, shape)
        return function() expect(vec3(4, 2, 1) * (math.pi * share), irradiance({ shape }, often), 0.015) end
      end
      local ball = luar.sphere{ center = { 0, 3, 0 }, material = glow }
      local drum = luar.cylinder{ from = { 0, 2, 0 }, to = { 0, 3, 0 }, radius = 1, material = glow }
      local square = physics.view_of_square(2, 2)
      local middle, spread = math.atan(1.5, 2), math.asin(0.5 / 2.5)

      it("a sphere", fills(1 / 9, ball))
      it("a tiny sphere", function()
        local spark = luar.sphere{ center = { 0, 3, 0 }, radius = 3e-3 }
        expect(math.pi, irradiance({ spark:with(material.emissive{ intensity = 1e6 }) }, often), 0.005)
      end)
      it("a quad", fills(square, props.square(2, 2, glow)))
      it("the back of a quad", fills(0, props.square(2, -2, glow):rotate(180, { 1, 0, 0 })))
      it("a mirrored quad", fills(square, props.square(2, 2, glow):scale(-1, 1, 1)))
      it("a box", fills(square, props.slab(2, 3, glow, 2)))
      it("a small mesh", fills(square, props.grid(2, 2, 1, glow)))
      it("a large mesh", fills(square, props.grid(1, 0, 16, glow):scale(2):translate(0, 2, 0)))
      local cloud = luar.spheres{ centers = { 3, 4, 0, -3, 4, 0 }, radius = 1, material = glow }
      it("a sphere set", fills(2 * 0.8 / 25, cloud))
      it("a cylinder", fills(physics.view_of_disc(1, 2), drum))
      it("a cut sphere", fills(physics.view_of_disc(1, 3), ball - props.slab(1, 3)))
      it("a torus", fills(math.sin(middle + spread) ^ 2 - math.sin(middle - spread) ^ 2,
                          luar.torus{ center = { 0, 2, 0 }, major = 1.5, minor = 0.5, material = glow }))
      it("a plane", fills(1, luar.plane{ point = { 0, 2, 0 }, normal = { 0, -1, 0 }, material = glow }))
      it("a dome", fills(1, luar.sphere{ radius = 5, material = glow }))

      local half = material.emissive{ color = function(p) return p.x > 0 and { 4, 2, 1 } or 0 end }
      it("a quad coloured by a function", fills(square / 2, props.square(2, 2, half)))
      it("a sphere coloured by a function", fills(1 / 18, ball:with(half)))
      local veil = material.emissive{ color = { 4, 2, 1 }, opacity = 0.25 }
      it("a veil", fills(square / 4, props.square(2, 2, veil)))
    end)

    it("a thousand lamps add up", function()
      local points, balls, total = {}, {}, 0
      for i = 1, 1000 do
        local position, power = vec3(i % 40 - 19.7, 3 + i % 7 / 70, i // 40 - 12.2), 1 + i % 5
        points[i] = light.point{ position = position, intensity = power }
        local glow = material.emissive{ intensity = power / (math.pi * 0.01 ^ 2) }
        balls[i] = luar.sphere{ center = position, radius = 0.01, material = glow }
        total = total + power * position.y / position:length() ^ 3
      end
      expect(total, irradiance(points, mode == "path" and often or once), 0.015)
      expect(total, irradiance(balls, often), 0.015)
    end)

    it("a veil dims light by its opacity, and a cut-out throws the shadow of its pattern", function()
      local veil = props.square(9, 1, material.matte{ color = 0, opacity = 0.3 })
      expect(0.7 ^ 2 * math.pi, irradiance({ props.NOON, veil, veil:translate(0, 1, 0) }, once))
      local half = material.matte{ color = 0, opacity = function(p) return p.x > 0 and 1 or 0 end }
      expect(math.pi, irradiance({ props.NOON, props.square(9, 1, half) }, once, -1))
      expect(0, irradiance({ props.NOON, props.square(9, 1, half) }, once, 1))
    end)
  end)
end

describe("ambient light", function()
  local function floor_under(settings)
    local camera = pictures.meter({ 0, 1, 0 }, { 0, 0, 0 })
    return pictures.radiance(pictures.with({ props.FLOOR, camera = camera }, settings))
  end

  it("is reflected as an even sky would be", function()
    expect({ 0.1, 0.2, 0.3 }, floor_under{ ambient = { 0.2, 0.4, 0.6 }, sky = 9 })
  end)

  it("is the sky's mean unless it is given", function()
    expect(0.4, floor_under{ sky = 0.8 })
    expect(0.5 / 3, floor_under{ sky = function(direction) return direction.y ^ 2 end })
  end)
end)
