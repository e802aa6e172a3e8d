local luar = require "luar"
local blame = require("spec.support.expect").blame
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, material, with = pictures.expect, luar.material, pictures.with

local BLACK, SILVER = material.matte{ color = 0 }, material.metal{ color = 1, roughness = 0 }
local SUN, MIRROR = luar.light.sun{ direction = { 0, 1, 0 }, intensity = 1 }, luar.plane{ material = SILVER }
local CENTER = { 0, 2, 0 }
local BALL = luar.sphere{ center = CENTER, material = BLACK }
local FROM_ABOVE, FROM_BELOW = pictures.meter({ 0.01, 9, 0.02 }, { 0.01, 0, 0.02 }),
  pictures.meter({ 0.01, 0.1, 0.02 }, { 0.01, 0, 0.02 })

local function octahedron()
  local positions = { 1, 2, 0, -1, 2, 0, 0, 3, 0, 0, 1, 0, 0, 2, 1, 0, 2, -1 }
  local indices = { 1, 3, 5, 3, 2, 5, 2, 4, 5, 4, 1, 5, 3, 1, 6, 2, 3, 6, 4, 2, 6, 1, 4, 6 }
  return luar.mesh{ positions = positions, indices = indices }
end

--- So many copies that the last, which is in the middle, is an instance.
local function crowd()
  local beads, copies = {}, {}
  for i = 1, 200 do beads[i] = luar.sphere{ center = CENTER, radius = i / 200 } end
  local group = luar.group(beads)
  for i = 1, 110 do copies[i] = group:translate(0, -1000 - 3 * i, 0) end
  copies[#copies + 1] = group
  return luar.group(copies)
end

--- Each stands over the origin.
local SHAPES = {
  ["a sphere"] = BALL,
  ["a boolean"] = luar.box{ center = CENTER } - luar.sphere{ center = { 0, 2.5, 0 }, radius = 0.3 },
  ["a mesh"] = octahedron(),
  ["bulk spheres"] = luar.spheres{ centers = { 0, 2, 0, 0, 2.5, 0 }, radius = 0.5 },
  ["a distance field"] = luar.sdf{ distance = function(p) return p:length() - 0.5 end,
    bounds = { { -1, -1, -1 }, { 1, 1, 1 } } }:translate(0, 2, 0),
  ["an instanced group"] = crowd(),
}
for name, shape in pairs(SHAPES) do SHAPES[name] = shape:with(BLACK) end
SHAPES["dark glass"] = BALL:with(material.glass{ color = 0, ior = 1.01, absorption = 50 })
SHAPES["black smoke"] = BALL:with(material.volume{ color = 0, density = 50 })

for _, mode in ipairs{ "whitted", "path" } do
  local once, often = { mode = mode, samples = 4 }, { mode = mode, samples = 1024 }

  --- Whether the camera sees it, whether it has a shadow, and whether a mirror shows it.
  local function seen(shape)
    local sunlit = pictures.radiance({ shape, props.FLOOR, SUN, camera = FROM_BELOW }, once) * (math.pi / 0.5)
    local answers = {}
    for i, passed in ipairs{
      pictures.radiance({ shape, camera = pictures.meter({ 0.01, 0, 0.02 }, { 0.01, 2, 0.02 }), sky = 1,
        ambient = 0 }, once),
      sunlit,
      pictures.radiance({ shape, MIRROR, camera = FROM_BELOW, sky = 1, ambient = 0 }, once),
    } do
      answers[i] = passed.x < 0.01
      if not answers[i] then expect(1, passed) end
    end
    return answers
  end

  describe("in " .. mode .. " mode, visibility", function()
    for name, shape in pairs(SHAPES) do
      it("hides " .. name .. " from just the rays that are named", function()
        for bits = 0, 7 do
          local camera, shadow, reflection = bits & 1 > 0, bits & 2 > 0, bits & 4 > 0
          local hidden = shape:visibility{ camera = camera, shadow = shadow, reflection = reflection }
          assert.are.same({ camera, shadow, reflection }, seen(hidden))
        end
      end)
    end

    it("outlasts moves, paint and groups, and the outer call decides", function()
      local hidden = BALL:visibility{ camera = false, shadow = false }
      assert.are.same({ false, false, true }, seen(luar.group{ hidden:scale(1.1):with(BLACK) }))
      assert.are.same({ true, false, false }, seen(hidden:visibility{ camera = true, reflection = false }))
      assert.are.same({ false, true, true }, seen(luar.group{ hidden }:visibility{ shadow = true }))
    end)

    it("follows each operand of a boolean, and hides what is cut from a hidden shape", function()
      local hidden, other = BALL:visibility{ shadow = false }, BALL:translate(0, 1, 0)
      assert.are.same({ true, false, true }, seen(hidden - other))
      assert.are.same({ true, true, true }, seen(hidden | other))
      assert.are.same({ true, true, true }, seen((hidden - other):visibility{ shadow = true }))
    end)

    it("leaves the floor whole under a hidden box", function()
      local box = luar.box{ center = { 0, 0.5, 0 } }:visibility{ camera = false }
      local floor = luar.plane{ material = material.emissive{ color = 0.5 } }
      expect(0.5, pictures.radiance({ floor, box, camera = FROM_ABOVE }, once))
    end)

    it("shows through glass what the camera or a mirror sees", function()
      local lens = luar.sphere{ center = { 0, 6, 0 }, material = material.glass() }
      local function through(fields)
        local lamp = BALL:with(material.emissive()):visibility(fields)
        return pictures.radiance({ lens:visibility{ reflection = false }, lamp, camera = FROM_ABOVE }, often)
      end
      expect(physics.slab(0, 1.5), through{ camera = false }, 0.01)
      expect(physics.slab(0, 1.5), through{ reflection = false }, 0.01)
      expect(0, through{ camera = false, reflection = false })
    end)

    it("changes nothing of the light that an emissive shape gives", function()
      local lamps = {
        [BALL] = physics.view_of_disc(1, math.sqrt(3)),
        [luar.box{ center = CENTER, size = 2 }] = physics.view_of_square(2, 1),
      }
      for lamp, view in pairs(lamps) do
        for _, field in ipairs{ "camera", "shadow", "reflection" } do
          local hidden = lamp:with(material.emissive()):visibility{ [field] = false }
          expect(view / 2, pictures.radiance({ hidden, props.FLOOR, camera = FROM_BELOW }, often), 0.02)
        end
      end
    end)

    it("changes nothing of the light from a mix that is emissive in part", function()
      local lamp = BALL:with(material.mix(material.emissive(), BLACK, 0.5)):visibility{ shadow = false }
      local lit = pictures.radiance({ lamp, props.FLOOR, camera = FROM_BELOW }, often)
      expect(physics.view_of_disc(1, math.sqrt(3)) / 4, lit, 0.02)
    end)

    it("takes an emissive shape's highlight from rough metal", function()
      local lamp = BALL:with(material.emissive()):visibility{ reflection = false }
      local metal = luar.plane{ material = material.metal{ roughness = 0.3 } }
      expect(0, pictures.radiance({ lamp, metal, camera = FROM_BELOW }, often))
    end)
  end)
end

describe("visibility", function()
  local path = { mode = "path", samples = 256 }

  it("lets the sky's light by a shape without a shadow, and not by one that is only unseen", function()
    local function floor_under(fields)
      return pictures.radiance({ BALL:visibility(fields), props.FLOOR, camera = FROM_BELOW, sky = 1 }, path)
    end
    expect(0.5, floor_under{ shadow = false })
    expect(0.5 * 0.75, floor_under{ camera = false, reflection = false }, 0.02)
  end)

  it("lets caustics by and onto a shape without a shadow, which casts none", function()
    local lens = luar.sphere{ center = CENTER, material = material.glass() }
    local function focus(...)
      return pictures.radiance({ SUN, camera = pictures.meter({ 0, 0.4, 0 }, { 0, 0, 0 }, 0.3), ... },
        with(path, { depth = 4 }))
    end
    expect(0.5 / math.pi, focus(props.FLOOR, lens:visibility{ shadow = false }))
    local caustic = focus(props.FLOOR, lens)
    assert.is_true(caustic.x > 1 / math.pi)
    local sheet = luar.box{ center = { 0, 0.7, 0 }, size = { 3, 0.1, 3 } }:visibility{ shadow = false }
    expect(caustic, focus(props.FLOOR, lens, sheet), 0.1)
    expect(caustic, focus(props.FLOOR:visibility{ shadow = false }, lens:visibility{ camera = false }), 0.1)
  end)

  it("holds in flat mode, in passes and in transparency, but not for raycasts", function()
    local contents = { props.FLOOR, BALL:visibility{ camera = false }, camera = FROM_ABOVE }
    expect(0.5, pictures.radiance(contents, { mode = "flat" }))
    expect(9, pictures.radiance(contents, { pass = "depth" }))
    expect(1, pictures.radiance(contents, { pass = "object" }))
    assert.is_near(6, pictures.scene(contents):raycast({ 0, 9, 0 }, { 0, -1, 0 }).distance, 1e-9)
    local alone = pictures.draw({ contents[2], camera = FROM_ABOVE }, { transparent = true })
    assert.are.equal(0, select(4, alone:get(3, 3)))
  end)

  it("names what is wrong with its argument", function()
    blame(function() BALL:visibility{ shadows = false } end, "did you mean 'shadow'")
    blame(function() BALL:visibility{ camera = 0 } end, "camera")
    blame(function() BALL:visibility(false) end, "a table")
  end)
end)
