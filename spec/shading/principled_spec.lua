--- The layers of luar.material.principled, against optics.
local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, leaning, meter, with = pictures.expect, props.leaning, pictures.meter, pictures.with
local material, principled = luar.material, luar.material.principled
local ORIGIN, PATH = { 0, 0, 0 }, { mode = "path", samples = 1024, depth = 200 }

--- What a level sheet shows under a white sky. With `over_black`, only what it reflects.
local function under_sky(fields, angle, options, over_black)
  local contents = { props.square(9, 0, principled(fields)), camera = meter(leaning(angle), ORIGIN), sky = 1 }
  if over_black then contents[2] = props.square(900, -0.1, material.matte{ color = 0 }) end
  return pictures.radiance(contents, options or PATH)
end

local function expect_furnace(fields, note)
  fields = with(fields, { color = 1 })
  local camera = meter({ 1, 2, 3 }, ORIGIN, 1.9)
  local ball = { luar.sphere{ material = principled(fields) }, sky = 1, camera = camera }
  -- Light that gets into a ball that is mostly metal bounces dozens of times, and its mean converges slowly.
  local enters = fields.transmission or fields.translucency
  local tolerance = enters and (fields.metallic or 0) > 0.5 and 0.05 or 0.02
  expect(1, pictures.radiance(ball, with(PATH, { samples = enters and 4096 or nil })), tolerance, note)
  for _, angle in ipairs{ 0, 1, 1.4 } do
    expect(1, under_sky(fields, angle), 0.02, ("%s at %g"):format(note, angle))
  end
end

describe("the white furnace hides", function()
  for name, fields in pairs{
    base = {},
    metal = { metallic = 1 },
    ["half metal"] = { metallic = 0.5, ior = 2 },
    ["brushed metal"] = { metallic = 1, anisotropy = 0.8, anisotropy_angle = 30 },
    ["fully brushed metal"] = { metallic = 1, anisotropy = 1 },
    ["brushed plastic"] = { anisotropy = 0.9, ior = 2 },
    glass = { transmission = 1 },
    ["glass with no specular"] = { transmission = 1, specular = 0 },
    ["part glass"] = { transmission = 0.5, metallic = 0.2 },
    ["thin glass"] = { transmission = 0.7, thin = true },
    paper = { translucency = 0.5 },
    lacquer = { coat = 1 },
    ["a rough coat on metal"] = { coat = 0.8, coat_roughness = 0.5, coat_ior = 1.8, metallic = 1 },
    ["coated glass"] = { coat = 1, coat_ior = 1.7, transmission = 1, sheen = 0.5 },
    cloth = { sheen = 1 },
    ["fine cloth"] = { sheen = 1, sheen_roughness = 0.1 },
    ["a film"] = { film = 350, film_ior = 1.8 },
    ["a film on metal"] = { film = 200, metallic = 1 },
    ["a film on glass"] = { film = 450, film_ior = 1.8, transmission = 1 },
    ["a bubble"] = { film = 450, transmission = 1, ior = 1, thin = true },
  } do
    it(name, function()
      for _, roughness in ipairs{ 0, 0.4, 1 } do
        expect_furnace(with(fields, { roughness = roughness }), "roughness " .. roughness)
      end
    end)
  end

  it("random stacks of layers", function()
    math.randomseed(17)
    local random = math.random
    local function sometimes(value) return random() < 0.5 and value or nil end
    for stack = 1, 40 do
      expect_furnace({
        roughness = random(), ior = 1.1 + random(), specular = sometimes(random()),
        metallic = sometimes(random()), anisotropy = sometimes(random()), anisotropy_angle = 360 * random(),
        transmission = sometimes(random()), thin = sometimes(true), translucency = sometimes(random()),
        coat = sometimes(random()), coat_roughness = sometimes(random()), coat_ior = 1.1 + random(),
        sheen = sometimes(random()), sheen_roughness = random(),
        film = sometimes(900 * random()), film_ior = 1.2 + 0.8 * random(),
      }, "stack " .. stack)
    end
  end)
end)

--- Airy's sum for a film between air and a substrate, at one wavelength.
local function airy(angle, thickness, film, substrate, wavelength)
  local sine, sum = math.sin(angle), 0
  local function cosine(index) return math.sqrt(1 - (sine / index) ^ 2) end
  local turn = math.cos(4 * math.pi * film * thickness * cosine(film) / wavelength)
  for _, admittance in ipairs{ function(n) return n * cosine(n) end, function(n) return n / cosine(n) end } do
    local air, within, below = admittance(1), admittance(film), admittance(substrate)
    local a, b = (air - within) / (air + within), (within - below) / (within + below)
    sum = sum + (a * a + b * b + 2 * a * b * turn) / (1 + a * a * b * b + 2 * a * b * turn)
  end
  return sum / 2
end

--- Averaged over the bands that docs/materials.md gives for red, green and blue.
local function airy_color(angle, thickness, film, substrate)
  local function band(center, width)
    return physics.integral(function(x)
      return airy(angle, thickness, film, substrate, center + width * x) * math.exp(-x * x / 2)
    end, -4, 4) / math.sqrt(2 * math.pi)
  end
  return { band(612, 22), band(545, 26), band(455, 20) }
end

for _, options in ipairs{ { mode = "whitted" }, PATH } do
  describe("in " .. options.mode .. " mode,", function()
    local function lit(surface, lamp, eye)
      return pictures.radiance({ props.square(9, 0, surface), lamp, camera = meter(eye, ORIGIN) }, options)
    end

    it("the base and the coat each reflect by Fresnel's equations", function()
      for _, angle in ipairs{ 0.01, 0.8, 1.2, 1.5 } do
        local reflectance = physics.fresnel(angle, 1, 1.7)
        expect(reflectance, under_sky({ color = 0, roughness = 0, ior = 1.7 }, angle, options), 0.005)
        local lacquer = { color = 0, specular = 0, coat = 1, coat_ior = 1.7 }
        expect(reflectance, under_sky(lacquer, angle, options), 0.005)
        expect(reflectance / 2, under_sky(with(lacquer, { coat = 0.5 }), angle, options), 0.005)
      end
    end)

    it("a coat of the base's own index leaves one interface", function()
      expect(0.04, under_sky({ color = 0, roughness = 0, coat = 1 }, 0.01, options), 0.005)
    end)

    it("a coat tints the base, and darkens it by the light that it sends back", function()
      local reflected = physics.diffuse_mean(function(angle) return physics.fresnel(angle, 1, 1.5) end)
      local trapped = 1 - (1 - reflected) / 1.5 ^ 2
      local base = 0.5 * (1 - trapped) / (1 - 0.5 * trapped) * (1 - physics.fresnel(0.5, 1, 1.5))
      local varnished = principled{ color = 0.5, coat = 1, coat_color = { 1, 0.5, 0.25 } }
      expect({ base, base / 2, base / 4 }, lit(varnished, props.NOON, leaning(0.5)), 0.02)
    end)

    it("a film reflects by Airy's formula", function()
      for _, case in ipairs{ { 100, 1.38, 1.9 }, { 300, 1.33, 1 }, { 420, 1.8, 1.5 }, { 650, 1.4, 2.4 } } do
        local thickness, film, substrate = table.unpack(case)
        local fields = { color = 0, roughness = 0, ior = substrate, film = thickness, film_ior = film }
        for _, angle in ipairs{ 0.01, 0.7, 1.2 } do
          local expected = airy_color(angle, thickness, film, substrate)
          expect(expected, under_sky(fields, angle, options), 0.04, thickness) -- the bands' higher terms
          if substrate == 1 then
            local bubble = with(fields, { transmission = 1 })
            expect(expected, under_sky(bubble, angle, options, true), 0.04, "a bubble")
          end
        end
      end
    end)

    it("a film of no thickness leaves a metal as it is", function()
      local gold = { color = { 1, 0.8, 0.3 }, metallic = 1, roughness = 0 }
      expect(under_sky(gold, 1, options), under_sky(with(gold, { film = 1e-3 }), 1, options), 0.005)
    end)

    it("no specular leaves Lambert's law", function()
      expect(0.8, lit(principled{ specular = 0 }, props.NOON, leaning(1.3)), 0.005)
    end)

    it("translucency shares the diffuse light between the two sides", function()
      for _, paper in ipairs{
        material.matte{ color = 0.8, translucency = 0.25 },
        principled{ specular = 0, translucency = function() return 0.25 end },
      } do
        expect(0.6, lit(paper, props.NOON, leaning(0.5)), 0.005)
        expect(0.2, lit(paper, props.NOON, -leaning(0.5)), 0.005)
      end
    end)

    it("anisotropy stretches the highlight along u, or at its angle", function()
      --- The sheet's u runs along x. The view and the sun have a half vector that leans by 0.15.
      local function shine(angle, lean)
        local steel = principled{ color = 1, metallic = 1, anisotropy = 0.8, anisotropy_angle = angle }
        return lit(steel, luar.light.sun{ direction = lean }, { 1e-4, 1, 0 }).x
      end
      local along_x, along_z = leaning(0.3), { 0, math.cos(0.3), math.sin(0.3) }
      local function density(alpha) return 1 / (math.cos(0.15) ^ 2 + (math.sin(0.15) / alpha) ^ 2) ^ 2 end
      local alpha = 0.3 ^ 2 * math.sqrt(2 / (1 + 0.2 ^ 2))
      expect(density(alpha) / density(0.2 * alpha), shine(0, along_x) / shine(0, along_z), 0.02)
      expect(shine(0, along_x), shine(90, along_z), 0.01)
    end)

    it("sheen is brightest at a graze, and has its own colour", function()
      local velvet = { color = 0, specular = 0, sheen = { 1, 0.5, 0 } }
      local face_on, grazing = under_sky(velvet, 0.01, options), under_sky(velvet, 1.45, options)
      assert.is_true(face_on.x > 0.01 and grazing.x > 4 * face_on.x)
      expect(luar.vec3(1, 0.5, 0) * grazing.x, grazing)
    end)

    it("with transmission, it is glass", function()
      local fields = { ior = 1.4, roughness = 0, absorption = { 0.1, 0.5, 2 } }
      local function seen(surface)
        local contents = { props.slab(0, 1, surface), sky = 1, camera = meter(leaning(0.5) * 5, ORIGIN) }
        return pictures.radiance(contents, options)
      end
      expect(seen(material.glass(fields)), seen(principled(with(fields, { transmission = 1 }))), 0.005)
    end)

    it("every field may be a function", function()
      local fields = {
        color = { 0.7, 0.4, 0.2 }, metallic = 0.3, roughness = 0.35, ior = 1.6, specular = 0.8,
        anisotropy = 0.5, anisotropy_angle = -20, transmission = 0.3, absorption = 0.1, dispersion = 0.01,
        translucency = 0.2, coat = 0.7, coat_roughness = 0.2, coat_ior = 1.4, coat_color = { 0.9, 0.8, 1 },
        sheen = { 0.2, 0.3, 0.4 }, sheen_roughness = 0.7, film = 300, film_ior = 1.7,
      }
      local varying = {}
      for name, value in pairs(fields) do varying[name] = function() return value end end
      local eye = leaning(0.3)
      expect(lit(principled(fields), props.NOON, eye), lit(principled(varying), props.NOON, eye))
    end)
  end)
end

describe("materials that differ only in a layer", function()
  it("stay apart in one picture", function()
    local contents = { sky = 1, camera = meter({ 0, 0, 5 }, ORIGIN, 1) }
    for i = 1, 32 do
      local look = principled{ color = 0, specular = 0, coat = i % 3 > 0 and i / 32 or nil }
      contents[i] = luar.box{ center = { (i - 16.5) / 32, 0, 0 }, size = { 1 / 32, 2, 1 }, material = look }
    end
    pictures.expect_everywhere(function(x) return (x + 1) % 3 == 0 and 0 or 0.04 * (x + 1) / 32 end,
      pictures.draw(contents, { exact = true }))
  end)
end)

describe("in path mode at default settings,", function()
  local function spot_under(contents, at, options)
    return pictures.radiance(with(contents, { camera = meter(at + luar.vec3(0, 0.2, 0.3), at, 0.3) }),
      with({ mode = "path", samples = 1024 }, options or {}))
  end

  it("a lamp shows in lacquer without speckle, from the first sample", function()
    local lamp = luar.sphere{ center = leaning(-0.5) * 100, material = material.emissive{ intensity = 100 } }
    for _, fields in ipairs{ { coat = 1 }, { roughness = 0 }, { coat = 1, metallic = 1, roughness = 1 } } do
      local floor = luar.plane{ material = principled(fields) }
      local contents = { floor, lamp, camera = meter(leaning(0.5), ORIGIN, 0.1) }
      local image = pictures.draw(contents, { mode = "path", samples = 1 })
      pictures.expect_everywhere(100 * physics.fresnel(0.5, 1, 1.5), image, 0.01) -- the base adds under 0.01
    end
  end)

  it("a coat throws a lamp's light onto a wall", function()
    local wall = luar.plane{ normal = { 0, 0, 1 }, material = material.matte{ color = 0.2 } }
    local sun = luar.light.sun{ direction = { 0, 1, 1 }, intensity = math.pi * math.sqrt(2) }
    local function wall_over(fields)
      return spot_under({ wall, sun, luar.plane{ material = principled(fields) } }, luar.vec3(0, 1, 0)).x
    end
    local bounced = wall_over{ color = 0, specular = 0, coat = 1 } - wall_over{ color = 0, specular = 0 }
    expect(0.2 * physics.fresnel(math.pi / 4, 1, 1.5), bounced, 0.35) -- the coat is widened for such paths
  end)

  it("photons bring what paths find through a coated solid that is partly glass", function()
    local lens = principled{
      color = 1, transmission = 0.7, metallic = 0.1, coat = 1, coat_ior = 1.8, roughness = 0,
    }
    local contents = {
      props.FLOOR, luar.sphere{ center = { 0, 1.5, 0 }, material = lens },
      luar.light.sun{ direction = { 0, 1, 0 }, angle = 40, intensity = math.pi },
    }
    local found = spot_under(contents, luar.vec3(), { caustics = false, exact = true, samples = 8192 })
    assert.is_true(found.x > 0.5) -- brighter than the open floor
    expect(found, spot_under(contents, luar.vec3()), 0.05)
  end)

  it("a caustic shows through paper", function()
    local paper = props.square(3, 0, material.matte{ color = 0.2, translucency = 1 })
    local contents = { paper, props.slab(1, 1.1, material.glass(), 3), props.NOON }
    contents.camera = meter({ 0, -1, 0.3 }, ORIGIN, 0.5)
    expect(0.2 * physics.slab(0, 1.5), pictures.radiance(contents, { mode = "path", samples = 256 }), 0.04)
  end)
end)

describe("a principled material's ambient", function()
  it("scales the ambient light of whitted, and nothing in path", function()
    for _, ambient in ipairs{ 0.25, function() return 0.25 end } do
      local fields = { color = 0.8, specular = 0, ambient = ambient }
      expect(0.2, under_sky(fields, 0, { mode = "whitted" }))
      expect(0.8, under_sky(fields, 0), 0.02)
    end
  end)
end)
