--- The radiance cache, guiding and the learned choice of light. `exact` turns off only the cache.
local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, material, vec3 = pictures.expect, luar.material, luar.vec3
local PLASTER = material.matte{ color = 0.7 }

local function between(low, high, surface)
  return luar.box{ center = (vec3(low) + high) / 2, size = vec3(high) - low, material = surface or PLASTER }
end

local ROOM = between({ -3.2, -0.2, -3.2 }, { 3.2, 3.2, 3.2 }) - between({ -3, 0, -3 }, { 3, 3, 3 })
local LAMP = luar.light.point{ position = { 1, 2.2, 0.5 }, intensity = 8 }
local INDOORS = luar.camera{ eye = { 2, 1.5, 2.8 }, target = { 0, 1, -3 }, fov = 70 }

--- Gives the picture, and how many bounces a sample took, with those of training.
local function render(contents, options)
  local all = pictures.with({ size = { 32, 32 }, samples = 256, filter = "box" }, options or {})
  local image, report = pictures.scene(contents):render(all)
  return image, report.rays.reflect / report.rays.eye
end

local function mean(image, left, top, right, bottom)
  local sum, count = 0, 0
  for x, y, color in pictures.pixels(image) do
    if x >= (left or 0) and x < (right or 32) and y >= (top or 0) and y < (bottom or 32) then
      sum, count = sum + color.y, count + 1
    end
  end
  return sum / count
end

--- The relative variance of a pixel, from two seeds.
local function noise(contents, options)
  local first = render(contents, options)
  local second, sum = render(contents, pictures.with(options or {}, { seed = 1 })), 0
  for x, y, color in pictures.pixels(first) do
    sum = sum + (color.y - select(2, second:get(x, y))) ^ 2 / 2
  end
  return sum / (first.width * first.height) / mean(first) ^ 2
end

local function expect_unbiased(contents, options, ...)
  local cached, bounces = render(contents, options)
  local exact, exact_bounces = render(contents, pictures.with(options or {}, { exact = true }))
  expect(mean(exact), mean(cached), 0.01, "the whole picture")
  if ... then expect(mean(exact, ...), mean(cached, ...), 0.01, "its part") end
  return bounces / exact_bounces
end

describe("the radiance cache", function()
  it("shortens the paths in a room, and changes no mean by 1%", function()
    assert.is_true(expect_unbiased{ ROOM, LAMP, camera = INDOORS } < 0.6)
  end)

  it("holds just as many bounces as the depth allows", function()
    local albedo = 0.9 -- each bounce inside a sphere that is lit from its centre adds as much times this
    local walls = luar.sphere{ radius = 4, material = material.matte{ color = albedo } }
    local contents = { walls, luar.light.point{ intensity = 16 * math.pi }, camera = INDOORS }
    for _, depth in ipairs{ 1, 2, 3, 12 } do
      local expected = albedo * (1 - albedo ^ depth) / (1 - albedo)
      expect(expected, mean((render(contents, { depth = depth }))), 0.01, depth)
    end
  end)

  it("leaks no light through a wall that is thinner than its cells", function()
    for _, turn in ipairs{ 0, 30 } do
      local wall = between({ -0.001, -1, -5 }, { 0.001, 4, 5 }):rotate(turn, { 0, 1, 0 })
      local glare = luar.light.point{ position = { -2, 2, 0 }, intensity = 8000 }
      -- It looks along the wall from within it, and so sees both rooms.
      local along = vec3(math.sin(math.rad(turn)), 0, math.cos(math.rad(turn)))
      local eye = along * 2.5 + { 0, 1.5, 0 }
      local camera = luar.camera{ eye = eye, target = eye - along, orthographic = true, height = 2.5 }
      local both = render{ ROOM, wall, LAMP, glare, camera = camera }
      local alone = render({ ROOM, wall, LAMP, camera = camera }, { exact = true })
      assert.is_true(mean(both, 0, 0, 15) > 500 * mean(alone, 17))
      expect(mean(alone, 17), mean(both, 17), 0.01, turn)
    end
  end)

  it("leaks none under furniture", function()
    local shelf = between({ -1.5, 0.12, -1.5 }, { 1.5, 0.13, 1.5 })
    local camera = luar.camera{ eye = { 0, 0.1, 2.9 }, target = { 0, 0, 1 }, fov = 8 }
    expect_unbiased({ ROOM, shelf, LAMP, camera = camera }, { samples = 1024 }, 0, 8, 32, 16)
  end)

  it("keeps the contact shadow at the foot of a pawn", function()
    local pawn = require("luar.chess").pawn():with(PLASTER):scale(0.1):translate(-1, 0, -1)
    local camera = luar.camera{ eye = { -1.2, 0.08, -1.15 }, target = { -1, 0.01, -1 }, fov = 25 }
    expect_unbiased({ ROOM, pawn, LAMP, camera = camera }, { samples = 1024 }, 8, 16, 24, 24)
  end)

  it("is right outdoors, out to the horizon", function()
    local camera = luar.camera{ eye = { 0.5, 1, 0 }, target = { 0, 1, -9 }, fov = 50 }
    local function side(x) return between({ x - 1, 0, -1e4 }, { x + 1, 6, 9 }) end
    local ground = luar.plane{ material = PLASTER }
    local street = { ground, side(-3), side(3), luar.light.sun(), sky = 0.3, camera = camera }
    assert.is_true(expect_unbiased(street, nil, 12, 12, 20, 20) < 0.9)
  end)

  it("does not depend on the scene's units", function()
    local image, bounces = render({ ROOM, LAMP, camera = INDOORS }, { exact = true })
    for _, scale in ipairs{ 1e-4, 1e4 } do
      local camera = luar.camera{ eye = INDOORS.eye * scale, target = INDOORS.target * scale, fov = 70 }
      local lamp = luar.light.point{ position = LAMP:position() * scale, intensity = 8 * scale ^ 2 }
      local scaled, scaled_bounces = render{ ROOM:scale(scale), lamp, camera = camera }
      expect(mean(image), mean(scaled), 0.01, scale)
      assert.is_true(scaled_bounces < 0.6 * bounces)
    end
  end)

  it("is right with textures, gloss, mirrors and caustics", function()
    local function tiles(p) return (p.x // 0.3 + p.z // 0.3) % 2 == 0 and { 0.8, 0.7, 0 } or 0.1 end
    expect_unbiased({
      ROOM, LAMP, camera = INDOORS,
      between({ -3, 0, -3 }, { 3, 0.01, 3 }, material.plastic{ color = tiles }),
      between({ -3, 0, -1 }, { -2.9, 2, 1 }, material.metal{ roughness = 0.5 }),
      luar.sphere{ center = { 0, 1, -1 }, radius = 0.6, material = material.glass() },
    }, { samples = 512 })
  end)
end)

describe("guiding", function()
  local SKYLIT = { ROOM - between({ 2, 1, -0.5 }, { 4, 2, 0.5 }), sky = 20, camera = INDOORS }

  it("finds a window, and leaves the mean as it is without any training", function()
    local options, untrained = { depth = 2, exact = true }, 0
    for seed = 1, 16 do -- too few samples to train for
      local image = render(SKYLIT, pictures.with(options, { samples = 64, seed = seed }))
      untrained = untrained + mean(image) / 16
    end
    local plain_noise = noise(SKYLIT, pictures.with(options, { samples = 64 })) * 64 / 1024
    options.samples = 1024
    expect(untrained, mean((render(SKYLIT, options))), 0.02)
    assert.is_true(noise(SKYLIT, options) < plain_noise / 3)
  end)

  it("gives the same bytes on any number of threads", function()
    local contents, glow = pictures.with(SKYLIT), material.emissive()
    contents[2], contents[3] = props.square(1, 2.9, glow), props.square(0.5, 1, glow)
    local one = render(contents, { threads = 1 })
    for _, threads in ipairs{ 2, 5 } do
      assert.same_picture(one, (render(contents, { threads = threads })), { tolerance = 0 })
    end
  end)
end)

describe("the choice of light", function()
  local function with_lights(count, make)
    local contents = { ROOM, LAMP, camera = INDOORS }
    for i = 1, count do contents[#contents + 1] = make(i) end
    return contents
  end
  local ALONE = with_lights(0)

  it("never goes to spots that face away", function()
    local contents = with_lights(8, function(i)
      return luar.light.spot{
        position = { i / 5, 4, 0 }, target = { 0, 99, -50 }, angle = 10, intensity = 2e4,
      }
    end)
    local options = { samples = 4, depth = 1 }
    pictures.expect_alike(render(ALONE, options), (render(contents, options)), 1e-3)
  end)

  it("learns that far brighter lights are hidden", function()
    local contents = with_lights(8, function(i)
      return luar.light.point{ position = { i / 2 - 2, 4, i % 3 }, intensity = 2e4 }
    end)
    expect(mean((render(ALONE))), mean((render(contents))), 0.01)
    assert.is_true(noise(contents) < 2e-3)
  end)

  it("lights a floor from many copies of a mesh as from one large lamp", function()
    local tile = props.grid(0.25, 1, 12)
    local contents = { luar.plane{ material = material.matte{ color = 1 } } }
    local styles = { material.emissive{ color = { 1, 1, 0 } }, material.emissive{ color = { 0, 1, 1 } } }
    for i = 0, 399 do -- 115,200 triangles, of which the last copies share theirs
      local turned = tile:with(styles[i % 2 + 1]):rotate(90 * i, { 0, 1, 0 }):scale(0.4, 1, 0.4)
      contents[i + 2] = turned:translate((i % 20 - 9.5) / 10, 0, (i // 20 - 9.5) / 10)
    end
    contents.camera = pictures.meter({ 0.5, 0.5, 0 }, { 0, 0, 0 })
    local share = physics.view_of_square(2, 1)
    local seen = pictures.radiance(contents, { mode = "path", samples = 1024 })
    expect({ share / 2, share, share / 2 }, seen, 0.02)
  end)
end)

describe("thin-walled glass", function()
  local FLOOR = luar.plane{ material = material.matte{ color = 0.1 } }
  local FROM_ABOVE = pictures.meter({ 0, 1, 0 }, { 0, 0, 0 }, 1)

  it("lets a lamp light a floor evenly through a pane, as Fresnel's equations say", function()
    for _, angle in ipairs{ 0, 1 } do
      local sun = luar.light.sun{ direction = props.leaning(angle), intensity = 10 * math.pi }
      local contents = { FLOOR, sun, props.slab(5, 5.02, material.glass(), 30), camera = FROM_ABOVE }
      local image = render(contents, { samples = 16, depth = 1 })
      pictures.expect_everywhere(physics.slab(angle, 1.5) * math.cos(angle), image)
    end
  end)

  it("absorbs along the refracted ray", function()
    local angle, pane = 1, props.slab(5, 5.1, material.glass{ absorption = 4 }, 30)
    local sun = luar.light.sun{ direction = props.leaning(angle), intensity = 10 * math.pi }
    local kept = math.exp(-0.4 / math.cos(physics.snell(angle, 1, 1.5)))
    local seen = pictures.radiance({ FLOOR, sun, pane, camera = FROM_ABOVE }, { mode = "path", depth = 1 })
    expect(physics.slab(angle, 1.5) * math.cos(angle) * kept, seen)
  end)

  it("loses and gains no light in a lamp's globe", function()
    local globe = luar.sphere{ radius = 0.3, material = material.glass() } - luar.sphere{ radius = 0.295 }
    local bare = mean((render{ ROOM, LAMP, camera = INDOORS }))
    expect(bare, mean((render{ ROOM, LAMP, globe:translate(1.05, 2.2, 0.5), camera = INDOORS })), 0.02)
  end)

  it("counts a wide lamp once, for glossy surfaces too", function()
    local lamp, camera = props.square(4, 3, material.emissive()), pictures.meter({ 0.1, 1, 0 }, { 0, 0, 0 })
    local function under(pane, floor)
      local contents = { luar.plane{ material = floor }, lamp, pane, camera = camera }
      return pictures.radiance(contents, { mode = "path", samples = 1024 })
    end
    for _, floor in ipairs{ material.matte(), material.gold{ roughness = 0.3 } } do
      local sheet, slab = props.square(9, 2, material.glass()), props.slab(2, 2.01, material.glass(), 9)
      expect(under(sheet, floor), under(slab, floor), 0.02)
    end
  end)
end)
