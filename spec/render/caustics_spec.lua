local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, light, material, vec3 = pictures.expect, luar.light, luar.material, luar.vec3
local glass, leaning = material.glass{}, props.leaning

local DARK = 1 / 1024 -- so that nothing comes back from the floor
local FLOOR_MATERIAL = material.matte{ color = DARK }
local FLOOR = luar.plane{ material = FLOOR_MATERIAL }
local MIRROR = material.mirror{ color = 1 }

--- The mean irradiance on a square of the floor.
local function irradiance(width, contents, options)
  local camera = pictures.meter({ 0, 0.5, 0 }, { 0, 0, 0 }, width)
  contents = pictures.with(contents, { camera = camera, [#contents + 1] = FLOOR })
  options = pictures.with({ mode = "path", samples = 128, size = { 48, 48 } }, options or {})
  return pictures.mean(pictures.draw(contents, options)) * (math.pi / DARK)
end

local function sun(angle, size)
  return light.sun{ direction = leaning(angle), intensity = 1, angle = size }
end

describe("a pane lets through what it does not reflect", function()
  local PANES = { solid = props.slab(0.55, 0.56, glass, 4), thin = props.square(4, 0.55, glass) }
  for name, pane in pairs(PANES) do
    it("of a sun, when it is " .. name, function()
      expect(physics.slab(0, 1.5), irradiance(2, { pane, sun(0) }), 0.015)
      expect(physics.slab(0.9, 1.5) * math.cos(0.9), irradiance(2, { pane, sun(0.9, 5) }), 0.015)
    end)

    it("of a point light, when it is " .. name, function()
      local bulb = light.point{ position = { 0, 4, 0 } }
      local solid_angle = 4 * math.asin(1 / (1 + 4 ^ 2))
      expect(physics.slab(0, 1.5) * solid_angle / 4, irradiance(2, { pane, bulb }), 0.02)
    end)

    it("of a sky with a tiny sun, when it is " .. name, function()
      local towards = leaning(0.3)
      local function sky(d) return (d - towards):length() < 0.01 and 1e4 / math.pi or 0 end
      expect(physics.slab(0.3, 1.5) * math.cos(0.3), irradiance(2, { pane, sky = sky }), 0.02)
    end)
  end

  it("twice over, when there are two", function()
    local once = physics.fresnel(0, 1, 1.5)
    for _, upper in pairs(PANES) do
      for _, lower in pairs(PANES) do
        expect((1 - once) / (1 + 3 * once), irradiance(2, { upper:translate(0, 1, 0), lower, sun(0) }), 0.015)
      end
    end
  end)
end)

describe("a lens gathers the light that falls on it", function()
  local ball = luar.sphere{ center = { 0, 1.6, 0 }, material = glass }
  local stop = props.slab(3, 3.001, material.matte{ color = 0 }) -
               luar.cylinder{ from = { 0, 2, 0 }, to = { 0, 4, 0 }, radius = 0.5 }
  --- With the glancing rays stopped, the two faces reflect much as they do face on.
  local function passed(offset) return (1 - physics.fresnel(math.asin(offset), 1, 1.5)) ^ 2 end

  it("from a sun", function()
    local power = physics.integral(function(r) return passed(r) * 2 * math.pi * r end, 0, 0.5)
    expect(power, irradiance(1, { ball, stop, sun(0) }), 0.02)
  end)

  it("from a point light", function()
    local function ring(angle) return passed(8.4 * math.sin(angle)) * 2 * math.pi * math.sin(angle) end
    local bulb = light.point{ position = { 0, 10, 0 } }
    expect(physics.integral(ring, 0, math.atan(0.5, 7)), irradiance(1, { ball, stop, bulb }), 0.02)
  end)

  it("and focuses it", function()
    assert.is_true(irradiance(0.2, { ball, stop, sun(0) }).x > 12)
  end)
end)

describe("a mirror throws the image of a lamp", function()
  it("dimmed by its colour", function()
    local mirror = luar.quad{ corner = { -2, 0, -3 }, u = { 0, 6, 0 }, v = { 0, 0, 6 } }
    local seen = irradiance(2, { mirror:with(material.mirror{ color = { 1, 0.5, 0 } }), sun(0.8) })
    expect(vec3(2, 1.5, 1) * math.cos(0.8), seen, 0.015)
  end)

  it("evenly, right into a corner", function()
    local mirror = luar.quad{ corner = { -2, 0, -3 }, u = { 0, 6, 0 }, v = { 0, 0, 6 } }
    -- It stands at the edge of the view, and keeps the sun itself off all of that.
    local wall = luar.quad{ corner = { 0.4, 0, -3 }, u = { 0, 1, 0 }, v = { 0, 0, 6 } }
    local camera = luar.camera{ eye = { 0, 0.5, 0 }, up = { 0, 0, -1 }, orthographic = true, height = 0.8 }
    local contents = { FLOOR, mirror:with(MIRROR), wall:with(FLOOR_MATERIAL), sun(0.8), camera = camera }
    local image = pictures.draw(contents, { mode = "path", samples = 256, size = { 32, 32 } })
    local columns = {}
    for x, _, color in pictures.pixels(image) do columns[x] = (columns[x] or 0) + color.x / 32 end
    for x = 0, 31 do expect(math.cos(0.8), columns[x] * math.pi / DARK, 0.06, "column " .. x) end
  end)
end)

describe("a pool under a sun", function()
  local water = material.glass{ ior = 1.33, absorption = { 0.4, 0.1, 0 } }
  local POOLS = { box = props.slab(0, 1, water, 7), sea = luar.plane{}:with(water):translate(0, 1, 0) }
  local function left_after(distance) return vec3(math.exp(-0.4 * distance), math.exp(-0.1 * distance), 1) end
  local on_bed = left_after(1 / math.cos(physics.snell(0.8, 1, 1.33))) *
                 (math.cos(0.8) * (1 - physics.fresnel(0.8, 1, 1.33)))

  for name, pool in pairs(POOLS) do
    it("lights its bed, when it is a " .. name, function()
      expect(on_bed * left_after(0.5), irradiance(2, { pool, sun(0.8) }), 0.02)
    end)

    it("shows that bed from above, dimmer by the square of the index, when it is a " .. name, function()
      local contents = { FLOOR, pool, sun(0.8), camera = luar.camera{ eye = { 0, 9, 0 }, fov = 12 } }
      local image = pictures.draw(contents, { mode = "path", samples = 128, size = { 48, 48 } })
      local leaving = (1 - physics.fresnel(0, 1, 1.33)) / 1.33 ^ 2
      expect(on_bed * left_after(1) * leaving, pictures.mean(image) * (math.pi / DARK), 0.02)
    end)
  end
end)

describe("a sea", function()
  it("lights its bed evenly, far beyond what the camera is aimed at", function()
    local sea = luar.plane{ point = { 0, 2, 0 }, material = material.glass{ ior = 1.33 } }
    local camera = luar.camera{ eye = { 0, 1, 3 }, target = { 0, 0.2, 0 }, fov = 28 }
    local image = pictures.draw({ FLOOR, sea, sun(0), camera = camera },
                                { mode = "path", samples = 2048, size = { 32, 32 } })
    local lit = (1 - physics.fresnel(0, 1, 1.33)) * DARK / math.pi
    for _, _, color in pictures.pixels(image) do assert.is_near(1, color.x / lit, 0.3) end
    expect(1, pictures.mean(image) / lit, 0.02)
  end)
end)

describe("photons go to what is in view", function()
  local SEA = luar.plane{ point = { 0, 500, 0 }, material = material.glass{ ior = 1.33 } }
  local eye, ahead = vec3(0, 300, 300), vec3(0, -1, -1):unit()
  local CAMERAS = {
    perspective = { fov = 30 },
    orthographic = { orthographic = true, height = 300 },
    ["narrow function"] = { ray = function(x, y) return vec3(x / 50, y / 50, -1) end },
    ["parallel function"] = { ray = function(x, y) return vec3(0, 0, -1), vec3(150 * x, 150 * y, 0) end },
  }
  for name, fields in pairs(CAMERAS) do
    it("wherever the target of a " .. name .. " camera is on its line of sight", function()
      for _, distance in ipairs{ 1, 424, 1e5 } do
        local camera = luar.camera(pictures.with(fields, { eye = eye, target = eye + ahead * distance }))
        local image = pictures.draw({ FLOOR, SEA, sun(0), camera = camera }, { mode = "path", samples = 64 })
        expect(1 - physics.fresnel(0, 1, 1.33), pictures.mean(image) * (math.pi / DARK), 0.03, distance)
      end
    end)
  end

  it("even if that is seen only in a mirror, far from the camera", function()
    local sea = luar.plane{ point = { 0, 2, 0 }, material = material.glass{ ior = 1.33 } }
    local mirror = luar.quad{ corner = { -0.1, 0.9, -1 }, u = { 0.2, 0, 0 }, v = { 0, 0.2, 0 } }
    local camera = luar.camera{ eye = { 0, 1, 0 }, target = { 0, 0.999, -0.1 }, fov = 0.3 }
    local image = pictures.draw({ FLOOR, sea, mirror:with(MIRROR), sun(0), camera = camera },
                                { mode = "path", samples = 256 })
    expect(1 - physics.fresnel(0, 1, 1.33), pictures.mean(image) * (math.pi / DARK), 0.05)
  end)
end)

describe("a photon from far away", function()
  local bead = luar.sphere{ center = { 0, 0.016, 0 }, radius = 0.01, material = glass }
  local function at_focus(lights, cover)
    local camera = pictures.meter({ 0, 0.005, 0 }, { 0, 0, 0 }, 0.002)
    local contents = { FLOOR, bead, sky = lights.sky, camera = camera }
    contents[#contents + 1] = lights[1]
    contents[#contents + 1] = cover
    local image = pictures.draw(contents, { mode = "path", samples = 32 })
    return pictures.mean(image).x * math.pi / DARK
  end
  local LIGHTS = {
    sun = { sun(0) },
    ["point light"] = { light.point{ position = { 0, 1e5, 0 }, intensity = 1e10 } },
    ["glaring sky"] = { sky = function(d) return (d - leaning(0)):length() < 0.01 and 3000 or 0 end },
  }
  for name, lights in pairs(LIGHTS) do
    it("is stopped by a roof at any height, from a " .. name, function()
      assert.is_true(at_focus(lights) > 12)
      for _, height in ipairs{ 10, 1e4 } do
        assert.is_near(0, at_focus(lights, props.square(height, height, props.GREY)), 0.01)
      end
    end)

    it("is dimmed by a distant pane, from a " .. name, function()
      local share = at_focus(lights, props.square(100, 100, glass)) / at_focus(lights)
      assert.is_near(physics.slab(0, 1.5), share, 0.02)
    end)
  end
end)

describe("under calm water", function()
  local IOR, ANGLE = 1.33, 0.6
  local sea = luar.plane{ point = { 0, 1, 0 }, material = material.glass{ ior = IOR } }
  local bent = physics.snell(ANGLE, 1, IOR)
  local face_on = (1 - physics.fresnel(ANGLE, 1, IOR)) * math.cos(ANGLE) / math.cos(bent)
  --- The floor, from where a mirror would show the refracted sun. Depth 2 leaves out light that bounces on.
  local function seen(surface, contents, options)
    local camera = pictures.meter(leaning(-bent) * 0.5, { 0, 0, 0 }, 0.5)
    local floor = luar.plane{ material = surface }
    contents = pictures.with(contents, { camera = camera, [#contents + 1] = floor })
    -- The first round has too few photons for a full highlight, so there must be many more.
    options = pictures.with({ mode = "path", samples = 256, depth = 2 }, options or {})
    return pictures.mean(pictures.draw(contents, options))
  end

  it("bumps are lit by their slope", function()
    for _, slope in ipairs{ -0.4, 0.4 } do
      local bumpy = material.matte{ color = DARK, bump = function(p) return slope * p.x end }
      local lit = seen(bumpy, { sea, sun(ANGLE) }) * (math.pi / DARK)
      expect(face_on * math.cos(bent + math.atan(slope)), lit, 0.02)
    end
  end)

  local GLOSSY = {
    gold = material.gold{ roughness = 0.3 },
    ["rough gold"] = material.gold{ roughness = 0.5 },
    plastic = material.plastic{ color = 0.01, roughness = 0.3 },
    ["polished plastic"] = material.plastic{ color = 0.01, roughness = 0.15 },
  }
  for name, surface in pairs(GLOSSY) do
    it(name .. " has the highlight that the refracted sun would give it in the open", function()
      expect(seen(surface, { sun(bent) }) * face_on, seen(surface, { sea, sun(ANGLE) }), 0.03)
    end)
  end

  it("a glossy coat has no sheen away from its highlight, even under a wide sun", function()
    local coated = material.plastic{ color = 0.01, roughness = 0.25 }
    local lit = (1 - physics.fresnel(ANGLE, 1, IOR)) * math.cos(ANGLE)
    -- From the far side the coat shows next to nothing, though its albedo is four times the colour's.
    assert.is_near(0.01, seen(coated, { sea, sun(-ANGLE, 40) }).x * math.pi / lit, 0.003)
  end)

  it("a highlight that paths can find is not counted twice", function()
    local contents = { sea, sun(ANGLE, 30) }
    expect(seen(GLOSSY.gold, contents, { caustics = false }), seen(GLOSSY.gold, contents), 0.02)
  end)
end)

describe("shots are shared out with no bias", function()
  it("among a thousand mirrors and two suns, of which one is shut out", function()
    local contents = { sun(0.8), sun(-0.8), props.square(20, 10, props.GREY):translate(-12, 0, 0) }
    for i = 0, 1023 do
      local corner = { -2, i // 32 * 6 / 32, i % 32 * 6 / 32 - 3 }
      contents[#contents + 1] = luar.quad{ corner = corner, u = { 0, 6 / 32, 0 }, v = { 0, 0, 6 / 32 },
                                           material = MIRROR }
    end
    expect(2 * math.cos(0.8), irradiance(2, contents), 0.015)
  end)
end)

describe("ripples", function()
  it("focus the sun into lines on the bed, which a short render resolves", function()
    local DEPTH, HEIGHT, IOR, K, heights = 3, 0.0045, 1.333, 4 * math.pi, {}
    for i = 0, 256 * 256 - 1 do heights[i + 1] = HEIGHT * math.cos(K * (i % 256) / 32) end
    local pool <close> = luar.water{ extent = 8, swell = 0, heights = heights }
    local camera = luar.camera{ eye = { 0, 2, 0 }, orthographic = true, height = 5 }
    local sea = pool:shape{ absorption = 0 }:translate(0, DEPTH, 0)
    local image = pictures.draw({ FLOOR, sea, sun(0), camera = camera },
                                { mode = "path", samples = 16, size = { 320, 320 } })
    local cosine, sine, total = 0, 0, 0
    for x, _, color in pictures.pixels(image) do
      local phase, lit = K * x / 64, color.x
      cosine, sine, total = cosine + lit * math.cos(phase), sine + lit * math.sin(phase), total + lit
    end
    -- A ray at x lands at x - b sin(Kx) / K, so the first harmonic of the light is 2 J₁(b).
    local b = DEPTH * (1 - 1 / IOR) * HEIGHT * K ^ 2
    local contrast = 2 * math.sqrt(cosine ^ 2 + sine ^ 2) / total
    assert.is_near(1, contrast / (b - b ^ 3 / 8), 0.2) -- the grid and the photons both blur it
  end)
end)

describe("photons agree with plain path tracing", function()
  local glow = material.emissive{ intensity = 3 }
  local LIGHTS = {
    panel = { props.square(4, 5, glow) },
    globe = { luar.sphere{ center = { 1, 6, 0 }, radius = 2, material = glow } },
    ring = { luar.torus{ center = { 0, 5, 0 }, major = 2, minor = 0.7, material = glow } },
    ["wide sun"] = { sun(0.3, 50) },
    ["glaring sky"] = { sky = function(d) return d.y > 0.97 and 10 or 0.1 end },
  }
  local ball = luar.sphere{ center = { 0, 1.6, 0 } }
  local THINGS = {
    ["a glass ball"] = ball:with(glass),
    ["a satin glass ball"] = ball:with(material.glass{ roughness = 0.2, absorption = { 0, 0.2, 0.5 } }),
    ["a frosted pane"] = props.square(3, 1, material.glass{ roughness = 0.4 }),
    ["a prism"] = props.slab(0, 1, material.glass{ dispersion = 0.05 }, 2)
      :rotate(30, { 1, 0, 1 }):translate(0, 1.4, 0),
    ["a gold tube"] = luar.cylinder{ from = { 0, 0, 0 }, to = { 0, 3, 0 }, radius = 1.2, open = true }
      :with(material.gold{ roughness = 0.2 }),
    ["glass that overlaps, under a pane"] = luar.group{
      ball:with(glass), ball:translate(0.7, 0, 0):with(material.glass{ ior = 1.2 }),
      props.square(5, 3, glass) },
  }
  local function expect_agreement(contents, depth)
    local function seen(caustics)
      local options = { mode = "path", samples = 96, size = { 48, 48 }, depth = depth, caustics = caustics }
      return pictures.mean(pictures.draw(contents, options))
    end
    expect(seen(false), seen(true), 0.025, depth)
  end
  local function compare(thing, lights)
    local camera = pictures.meter({ 0, 0.5, 0 }, { 0, 0, 0 }, 3)
    expect_agreement({ props.FLOOR, thing, lights[1], sky = lights.sky, camera = camera })
  end

  for name, lights in pairs(LIGHTS) do
    it("under a " .. name, function() compare(THINGS["a glass ball"], lights) end)
  end
  for name, thing in pairs(THINGS) do
    it("through " .. name, function() compare(thing, LIGHTS.panel) end)
  end

  it("at every depth, in a room where light bounces on", function()
    local room = props.slab(0, 5, material.plastic{ color = 0.8 }, 6)
    local contents = { room, ball:scale(1.2):with(glass), props.square(3, 4.9, glow),
                       props.PRIMITIVES.box:with(material.mirror{}):translate(2, 0.5, -2),
                       camera = luar.camera{ eye = { 0, 3, 2.9 }, fov = 90 } }
    for _, depth in ipairs{ 2, 3, 12 } do expect_agreement(contents, depth) end
  end)
end)
