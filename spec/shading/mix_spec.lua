--- luar.material.mix shows the weighted mean of what its parts would show.
local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, leaning, meter = pictures.expect, props.leaning, pictures.meter
local material, mix, ORIGIN = luar.material, luar.material.mix, { 0, 0, 0 }
local RED, GREEN = material.matte{ color = { 1, 0, 0 } }, material.matte{ color = { 0, 1, 0 } }
local BLUE, NOTHING = material.matte{ color = { 0, 0, 1 } }, material.matte{ opacity = 0 }

local PARTS = {
  matte = material.matte{ color = { 0.8, 0.4, 0.1 }, bump = function(p) return 0.3 * p.x end },
  gold = material.gold(),
  glass = material.glass(),
  emissive = material.emissive{ intensity = 3 },
  veil = material.matte{ opacity = 0.3 },
  lacquer = material.principled{ color = function() return "#406080" end, coat = 1 },
  custom = material.custom{ shade = function(_, _, light) return light.color * 0.1 end },
  phong = material.phong{ color = 0.3, specular = 0.4 },
}

for _, options in ipairs{ { mode = "flat" }, { mode = "whitted" }, { mode = "path", samples = 1024 } } do
  local tolerance = options.samples and 0.02 or 0.001

  local function shown(surface)
    local sheet = props.square(9, 0, surface)
    return pictures.radiance({ sheet, props.NOON, sky = 0.5, camera = meter(leaning(0.5), ORIGIN) }, options)
  end

  describe("a mix in " .. options.mode .. " mode", function()
    it("blends any two materials", function()
      for name, a in pairs(PARTS) do
        for other, b in pairs(PARTS) do
          expect(shown(a) * 0.7 + shown(b) * 0.3, shown(mix(a, b, 0.3)), tolerance, name .. " and " .. other)
        end
      end
    end)

    it("nests, with functions for amounts", function()
      local inner = mix(GREEN, BLUE, function(p) return 0.25 + 0 * p.x end)
      local expected = shown(RED) * 0.2 + shown(GREEN) * 0.6 + shown(BLUE) * 0.2
      expect(expected, shown(mix(RED, inner, function() return 0.8 end)), tolerance)
      expect(expected, shown(mix(inner, RED, 0.2)), tolerance)
    end)

    it("clamps an amount that is out of range", function()
      expect(shown(GREEN), shown(mix(RED, GREEN, function() return 7 end)), tolerance)
      expect(shown(RED), shown(mix(RED, GREEN, function() return 0 / 0 end)), tolerance)
    end)

    if options.mode == "flat" then return end

    local function floor_under(shapes)
      local floor = props.square(0.1, 0, material.matte{ color = 1 })
      local camera = meter(leaning(1) * 0.2, ORIGIN)
      return pictures.radiance({ floor, camera = camera, table.unpack(shapes) }, options)
    end

    it("shades by its clear parts, in each sheet apart", function()
      local veil = mix(material.matte{ color = 0 }, mix(NOTHING, material.glass(), 0.5), 0.6)
      local passed = 0.3 + 0.3 * physics.slab(0, 1.5)
      local sheets = { props.NOON, props.square(9, 1, veil), props.square(9, 2, veil) }
      expect(passed ^ 2, floor_under(sheets), 0.03)
    end)

    it("lights the scene by its emissive part", function()
      local lamp = mix(material.matte{ color = 0 }, material.emissive{ intensity = 8 }, 0.25)
      expect(2 * physics.view_of_square(1, 2), floor_under{ props.square(1, 2, lamp) }, 0.03)
    end)

    it("is a solid of glass, with a gold label on it", function()
      local green = material.glass{ absorption = { 2, 0.1, 1 } }
      local labelled = mix(green, material.gold(), function(p) return p.x > 0 and 1 or 0 end)
      local function seen(surface, x)
        local camera = meter({ x, 5, 0.5 }, { x, 0, 0 })
        return pictures.radiance({ props.slab(0, 1, surface), sky = 1, camera = camera }, options)
      end
      expect(seen(green, -3), seen(labelled, -3), tolerance)
      expect(seen(material.gold(), 3), seen(labelled, 3), tolerance)
    end)

    it("fills a solid with the glass that a ray enters by", function()
      local function tinted(absorption) return material.glass{ ior = 1, absorption = absorption } end
      local both = mix(tinted{ 1, 0, 0 }, tinted{ 0, 0, 1 }, function(p) return p.x > 0 and 1 or 0 end)
      for x, expected in pairs{ [-3] = { math.exp(-1), 1, 1 }, [3] = { 1, 1, math.exp(-1) } } do
        local contents = { props.slab(0, 1, both), sky = 1, camera = meter({ x, 5, 1e-3 }, { x, 0, 0 }) }
        expect(expected, pictures.radiance(contents, options), tolerance)
      end
    end)
  end)
end

describe("a mix", function()
  local function ball(surface, options)
    local camera = meter({ 0, 0, 5 }, ORIGIN, 1)
    return pictures.draw({ luar.sphere{ material = surface }, sky = 1, camera = camera }, options)
  end

  it("has no noise in one sample of whitted mode", function()
    local image = ball(mix(mix(RED, GREEN, 0.5), material.mirror{ color = { 0, 0, 1 } }, 0.2))
    pictures.expect_everywhere({ 0.4, 0.4, 0.2 }, image)
  end)

  it("blends in the albedo pass, and leaves the object pass whole", function()
    pictures.expect_everywhere({ 0.7, 0.3, 0 }, ball(mix(RED, GREEN, 0.3), { pass = "albedo" }))
    pictures.expect_everywhere(1, ball(mix(RED, GREEN, 0.3), { pass = "object" }), 0)
  end)

  it("hides in the white furnace, of glass and anything", function()
    local others = { NOTHING, material.matte{ color = 1 }, material.glass{ ior = 1.2 }, material.metal() }
    for _, other in ipairs(others) do
      local image = ball(mix(material.glass(), other, 0.4), { mode = "path", samples = 64, depth = 200 })
      expect(1, pictures.mean(image), 0.01)
    end
  end)

  it("passes photons by its glass", function()
    local slab = props.slab(1, 1.1, mix(material.matte{ color = 0 }, material.glass(), 0.5), 3)
    local floor = props.square(3, 0, material.matte{ color = 0.2 })
    local contents = { floor, slab, props.NOON, camera = meter({ 0, 0.5, 0.3 }, ORIGIN, 0.5) }
    expect(0.2 * 0.48 ^ 2, pictures.radiance(contents, { mode = "path", samples = 4096 }), 0.05)
  end)

  it("may be 100 deep, however many ways lead to its parts", function()
    local deep = mix(RED, GREEN, 0.25)
    for _ = 2, 100 do deep = mix(deep, deep, 0.5) end
    collectgarbage()
    assert.is_near(1, pictures.mean(ball(deep)):dot{ 1, 1, 1 }, 1e-3)
    assert.error_matches(function() mix(deep, RED, 0.5) end, "nested more than 100 deep")
  end)

  it("does not double its rays at each of many sheets", function()
    local contents = { props.FLOOR, props.NOON, camera = meter({ 0.1, 50, 0 }, ORIGIN, 0.1) }
    for i = 1, 40 do contents[i + 2] = props.square(9, i, mix(NOTHING, material.glass{ ior = 1 }, 0.5)) end
    expect(0.5, pictures.radiance(contents))
  end)

  it("names what is wrong with its arguments", function()
    assert.error_matches(function() mix(RED, "red", 0.5) end, "luar.material.mix: b must be a material")
    assert.error_matches(function() mix(RED, GREEN, 2) end, "amount must be")
    assert.error_matches(function() mix(RED, GREEN) end, "amount must be")
  end)
end)
