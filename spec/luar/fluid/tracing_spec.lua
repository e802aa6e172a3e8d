local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local pictures = require "spec.support.pictures"

local vec3, material, IOR = luar.vec3, luar.material, 1.333

local function pond(options)
  return luar.fluid(pictures.with({ min = { -6, -1, -6 }, max = { 6, 0, 6 }, spacing = 0.15 }, options or {}))
end

local function splash(pool)
  local diver = pool:body{ position = { 0, 1, 0 }, radius = 0.4 }
  for tick = 1, 26 do
    diver:move{ 0, math.max(1 - tick / 10, -0.3), 0 }
    pool:step(1 / 60)
  end
  diver:remove()
  return pool
end

local function random_point(across, low, high)
  local x, z = 2 * math.random() - 1, 2 * math.random() - 1
  return vec3(across * x, low + (high - low) * math.random(), across * z)
end

describe("the surface of particle water", function()
  it("follows the pool, once added to a scene", function()
    local pool = pond()
    local scene = pictures.scene{ pool:shape() }
    local flat = scene:raycast({ 0.7, 3, 0 }, { 0, -1, 0 })
    assert.is_near(3, flat.distance, 1e-4)
    expect.vector({ 0, 1, 0 }, flat.normal, 1e-6)
    splash(pool)
    local crest = scene:raycast({ 1, 3, 0 }, { 0, -1, 0 }).position.y
    assert.is_true(crest > 0.05)
    assert.is_near(pool:height(1, 0), crest, 1e-3)
  end)

  it("is hit where water begins, spray and all", function()
    math.randomseed(8)
    local water = splash(pond()):shape()
    local scene, spray, flaws = pictures.scene{ water }, 0, 0
    for _ = 1, 250 do
      local from = random_point(3, 1.5, 2.5)
      local direction = (random_point(1.2, -0.1, 0.1) - from):unit()
      local hit = scene:raycast(from, direction)
      assert.is_false(water:contains(hit.position + hit.normal * 0.003))
      assert.is_true(water:contains(hit.position - hit.normal * 0.003))
      if hit.position.y > 0.3 then spray = spray + 1 end
      local wet = 0 -- a ray may shave a drop, but not pass through one
      for t = 0, hit.distance - 0.01, 0.02 do
        if water:contains(from + direction * t) then wet = wet + 0.02 end
      end
      if wet > 0.11 then flaws = flaws + 1 end
    end
    assert.is_true(spray > 3)
    assert.equal(0, flaws)
  end)

  it("lets no ray through, where sleeping water meets waking", function()
    local pool = splash(pond())
    local paint = pool:shape{ material = material.emissive() }
    for _, eye in ipairs{ { 1, 9, 2 }, { 5, 0.8, 5 } } do
      local camera = luar.camera{ eye = eye, target = { 0, -1.4, 0 }, fov = eye[2] > 1 and 45 or 12 }
      local floor = luar.plane{ point = { 0, -0.95, 0 }, material = material.matte{ color = 0 } }
      local image = pictures.draw({ paint, floor, camera = camera }, { mode = "flat", size = { 96, 96 } })
      for _, _, color in pictures.pixels(image) do assert.is_true(color.x > 0) end
    end
  end)

  it("absorbs lamplight on the way down, and the view on the way up", function()
    local absorption, passed = vec3(1, 0.5, 0), 1 - ((IOR - 1) / (IOR + 1)) ^ 2
    local contents = {
      pond():shape{ material = material.glass{ ior = IOR, absorption = absorption } },
      luar.plane{ point = { 0, -0.5, 0 }, material = material.matte{ color = 1 } },
      luar.light.sun{ direction = { 0.6, 0.8, 0 }, intensity = math.pi },
      camera = pictures.meter({ 0, 3, 0.001 }, { 0, 0, 0 }, 0.1),
    }
    local way = absorption * (0.5 + 0.5 / 0.8)
    local expected = vec3(math.exp(-way.x), math.exp(-way.y), 1) * (0.8 * passed ^ 2)
    pictures.expect(expected, pictures.radiance(contents, { mode = "whitted", samples = 1 }), 0.03)
  end)

  it("neither makes nor loses light under an even sky", function()
    local water = splash(pond()):shape{ material = material.glass{ ior = IOR } }
    local camera = luar.camera{ eye = { 0, 2, 2.5 }, target = { 0, 0, 0 }, fov = 40 }
    for _, mode in ipairs{ "whitted", "path" } do
      local options = { mode = mode, size = { 32, 32 }, samples = 4, depth = 40, caustics = false }
      local image = pictures.draw({ water, camera = camera, sky = 1 }, options)
      pictures.expect({ 1, 1, 1 }, pictures.mean(image), 0.03)
    end
  end)

  it("is the same with every instruction set", function()
    local camera = luar.camera{ eye = { 0, 2, 3 }, target = { 0, 0, 0 } }
    local contents = { splash(pond()):shape(), camera = camera }
    local function depths(isa) return pictures.draw(contents, { pass = "depth", isa = isa }) end
    for _, isa in ipairs(luar.isas()) do pictures.expect_alike(depths("baseline"), depths(isa), 0.005, 3) end
  end)
end)

describe("steam", function()
  local function haze(heat, wall, seconds)
    local pool = pond{ heat = heat, steam_color = 1 }
    pool:step(seconds or 0)
    local camera = luar.camera{ eye = { 0, 3, 12 }, target = { 0, 0, 0 }, fov = 25 }
    local water = pool:shape{ material = material.glass{ ior = 1 } }
    return pictures.draw({ water, wall, camera = camera, ambient = 1 }, { size = { 48, 24 } })
  end

  it("rises from a hot pool as a translucent haze, and not from a cold one", function()
    pictures.expect_everywhere({ 0, 0, 0 }, haze(0))
    local hot = haze(1)
    assert.is_true(pictures.mean(hot).x > 0.03 and pictures.mean(hot).x < 0.4)
    for _, _, color in pictures.pixels(hot) do assert.is_true(color.x < 0.85) end
  end)

  it("is hidden by a wall", function()
    local wall = luar.box{ size = { 30, 30, 0.1 }, material = material.matte{ color = 0 } }:translate(0, 0, 9)
    pictures.expect_everywhere({ 0, 0, 0 }, haze(1, wall))
  end)

  it("drifts calmly", function()
    local function greatest_change(seconds)
      local later, most = haze(1, nil, 2 + seconds), 0
      for x, y, color in pictures.pixels(haze(1, nil, 2)) do
        most = math.max(most, math.abs(color.x - vec3(later:get(x, y)).x))
      end
      return most
    end
    assert.is_true(greatest_change(1 / 30) < 0.03)
    assert.is_true(greatest_change(3) > 0.15)
  end)
end)
