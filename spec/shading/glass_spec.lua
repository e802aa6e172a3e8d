local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, material, vec3 = pictures.expect, luar.material, luar.vec3
local fresnel, glass, leaning, slab = physics.fresnel, material.glass, props.leaning, props.slab

local function above(direction) return direction.y > 0 and 1 or 0 end
local function below(direction) return direction.y < 0 and 1 or 0 end

--- Green tells how far along x a ray from above has gone, measured against red.
local function ruler(direction) return direction.y < 0 and { 1, math.abs(direction.x), 0 } or 0 end

--- Looks down at the origin.
local function from(angle) return pictures.meter(leaning(angle) * 5, { 0, 0, 0 }) end

local function survives(absorption, distance)
  local function channel(i) return math.exp(-absorption[i] * distance) end
  return vec3(channel(1), channel(2), channel(3))
end

for _, mode in ipairs{ "whitted", "path" } do
  local close = mode == "path" and 0.01 or 1e-3
  local function radiance(contents)
    return pictures.radiance(contents, { mode = mode, samples = mode == "path" and 4096 or 1, exact = true })
  end

  describe("in " .. mode .. " mode,", function()
    it("glass reflects by Fresnel's equations", function()
      for _, ior in ipairs{ 1.33, 2.42 } do
        for _, angle in ipairs{ 0, 0.5, math.atan(ior), 1.5 } do
          local sea = luar.plane{ material = glass{ ior = ior } }
          expect(fresnel(angle, 1, ior), radiance{ sea, sky = above, camera = from(angle) }, close)
        end
      end
    end)

    it("metal has its colour face on and whitens at a graze, and a mirror does not", function()
      local color = vec3(0.9, 0.6, 0.2)
      local function seen(kind, angle)
        local sheet = luar.plane{ material = material[kind]{ color = color } }
        return radiance{ sheet, sky = 1, camera = from(angle) }
      end
      expect(color, seen("metal", 0))
      expect(1, seen("metal", 1.569), 0.01)
      expect(color, seen("mirror", 1.5), close)
    end)

    it("glass bends rays by Snell's law, from air and from other glass", function()
      local water, flint = glass{ ior = 1.33 }, glass{ ior = 1.7 }
      local sea, bed = luar.plane{ material = water }, luar.plane{ point = { 0, -1, 0 }, material = flint }
      local seen = radiance{ sea, sky = ruler, camera = from(1) }
      expect(math.sin(1) / 1.33, seen.y / seen.x)
      seen = radiance{ sea, bed, sky = ruler, camera = from(1) }
      expect(math.sin(1) / 1.7, seen.y / seen.x)
    end)

    it("a slab and a thin pane let through what their faces do not reflect, unbent", function()
      for _, pane in ipairs{ slab(-0.1, 0, glass{}), props.square(100, 0, glass{}) } do
        for _, angle in ipairs{ 0, 1.2 } do
          local through = physics.slab(angle, 1.5)
          local seen = radiance{ pane, sky = ruler, camera = from(angle) }
          expect(vec3(1, math.sin(angle), 0) * through, seen, close)
          expect(1 - through, radiance{ pane, sky = above, camera = from(angle) }, close)
        end
      end
    end)

    it("glass absorbs by Beer's law", function()
      local absorption = { 0.1, 0.7, 2 }
      for _, angle in ipairs{ 0, 1 } do
        local block = slab(-1.5, 0, glass{ ior = 1, absorption = absorption })
        local seen = radiance{ block, sky = 1, camera = from(angle) }
        expect(survives(absorption, 1.5 / math.cos(angle)), seen, close)
      end
      local once, left = fresnel(1, 1, 1.5), math.exp(-0.5 / math.cos(physics.snell(1, 1, 1.5)))
      local block = slab(-1, 0, glass{ absorption = 0.5 })
      local seen = radiance{ block, sky = below, camera = from(1) }
      expect((1 - once) ^ 2 * left / (1 - (once * left) ^ 2), seen, close)
    end)

    describe("a camera under water", function()
      local function looking_up(angle, water, sky, ...)
        local camera = pictures.meter(leaning(angle) * -2, { 0, 0, 0 })
        return radiance{ luar.plane{ material = water }, sky = sky, camera = camera, ... }
      end
      local water = glass{ ior = 1.33 }

      it("sees the sky through Snell's window", function()
        local seen = looking_up(0.7, water, function(d) return d.y > 0 and { 1, d.x, 0 } or 0 end)
        expect(math.sin(0.7) * 1.33, seen.y / seen.x)
        expect(fresnel(0.7, 1.33, 1), looking_up(0.7, water, below), close)
      end)

      it("sees a perfect mirror beyond the critical angle", function()
        local critical = math.asin(1 / 1.33)
        expect(1, looking_up(critical + 0.01, water, below))
        expect(0, looking_up(critical + 0.01, water, above))
      end)

      it("sees less of what is further off", function()
        local murky = glass{ ior = 1.33, absorption = { 1, 0.3, 0.1 } }
        local lamp = props.square(1, -0.5, material.emissive{})
        expect(survives({ 1, 0.3, 0.1 }, 1.5), looking_up(0, murky, 0, lamp))
      end)
    end)

    describe("where glass meets glass,", function()
      local red, blue = { 0, 1, 1 }, { 1, 1, 0 }
      local function dyed(absorption) return glass{ ior = 1, absorption = absorption } end
      local function through(...) return radiance{ sky = below, camera = from(0), ... } end

      it("the later one fills the overlap", function()
        local upper, lower = slab(-1, 0, dyed(red)), slab(-1.5, -0.25, dyed(blue))
        expect(survives(red, 0.25) * survives(blue, 1.25), through(upper, lower), close)
        expect(survives(red, 1) * survives(blue, 0.5), through(lower, upper), close)
      end)

      it("one that is inside a later one is gone", function()
        local inner, outer = slab(-0.7, -0.3, glass{ ior = 2.4, absorption = 3 }, 9), slab(-1, 0, glass{})
        expect(physics.slab(0, 1.5), through(inner, outer), close)
      end)

      it("a bubble has two faces of its own", function()
        local once = fresnel(0, 1, 1.5)
        local bubble = slab(-0.7, -0.3, glass{ ior = 1 }, 9)
        expect((1 - once) / (1 + 3 * once), through(slab(-1, 0, glass{}), bubble), close)
      end)

      it("faces that touch are one, with no air between them", function()
        local crown, water = slab(-1, 0, glass{}), slab(-2, -1, glass{ ior = 1.33 })
        local resistance = 1 -- over a pile of clear faces, R / (1 - R) adds up
        for _, once in ipairs{ fresnel(0, 1, 1.5), fresnel(0, 1.5, 1.33), fresnel(0, 1.33, 1) } do
          resistance = resistance + once / (1 - once)
        end
        expect(1 / resistance, through(crown, water), close)
        expect(1 / resistance, through(water, crown), close)
        expect(physics.slab(0, 1.5), through(crown, crown:translate(0, -1, 0)), close)
        expect(physics.slab(0, 1.5), through(crown, crown), close)
      end)
    end)
  end)
end

describe("in whitted mode, a shadow", function()
  local function floor_under(...)
    local camera = pictures.meter({ 0, 0.5, 0 }, { 0, 0, 0 })
    return pictures.radiance{ props.FLOOR, props.NOON, camera = camera, ... }
  end
  local face = 1 - fresnel(0, 1, 1.5)

  it("is tinted by the glass that throws it", function()
    local gem = glass{ absorption = { 0.1, 1, 2 } }
    expect(survives({ 0.1, 1, 2 }, 0.5) * (0.5 * face ^ 2), floor_under(slab(1, 1.5, gem)))
    local ball = luar.sphere{ center = { 0, 3, 0 }, material = gem }
    expect(survives({ 0.1, 1, 2 }, 2) * (0.5 * face ^ 2), floor_under(ball))
    expect(vec3(1, 0.5, 0) * (0.5 * physics.slab(0, 1.5)),
           floor_under(props.square(9, 1, glass{ color = { 1, 0.5, 0 } })))
  end)

  it("deepens with the water above it", function()
    local sea = luar.plane{ point = { 0, 2, 0 }, material = glass{ absorption = { 0.1, 0.2, 0.4 } } }
    expect(survives({ 0.1, 0.2, 0.4 }, 2.5) * (0.5 * face), floor_under(sea))
  end)

  it("is black when something opaque is beyond the glass", function()
    expect(0, floor_under(slab(1, 2, glass{}), props.square(9, 3)))
  end)
end)

describe("dispersion", function()
  local flint = glass{ ior = 1.6, dispersion = 0.05 }
  local options = { mode = "path", samples = 1024 }

  it("bends blue more than green, and green more than red, by the difference that it names", function()
    local function seen(sky)
      return pictures.radiance({ luar.plane{ material = flint }, sky = sky, camera = from(1) }, options)
    end
    local sine = seen(function(d) return d.y < 0 and -d.x or 0 end) / seen(below)
    local index = vec3(1, 1, 1) * math.sin(1) / sine
    assert.is_true(index.x < index.y and index.y < index.z)
    assert.is_near(1.6, index.x, 0.015)
    assert.is_near(0.05, index.z - index.x, 0.02)
  end)

  it("leaves white light white", function()
    local camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 1.4)
    expect(1, pictures.radiance({ luar.sphere{ material = flint }, sky = 1, camera = camera }, options), 0.01)
  end)
end)
