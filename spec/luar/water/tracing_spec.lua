local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"

local vec3, IOR = luar.vec3, 1.333

local function choppy()
  local pool = luar.water{ size = 128, swell = 0.06 }
  pool:splash{ x = 1, z = -1, radius = 1.5, depth = 0.4 }
  pool:step(0.73)
  return pool
end

local function flat() return luar.water{ size = 8, swell = 0 } end

local function scene_of(...)
  local scene = luar.scene{ sky = 0, ambient = 0 }
  for _, item in ipairs{ ... } do scene:add(item) end
  return scene
end

--- What one ray sees.
local function seen(scene, eye, direction, options)
  scene.camera = luar.camera{ eye = eye, target = vec3(eye) + direction, fov = 0.01 }
  options = options or {}
  options.size, options.samples, options.mode = { 1, 1 }, options.samples or 1, options.mode or "whitted"
  return scene:render(options):get(0, 0)
end

--- A slab with a face at y, whose glow tells where it was hit: red and blue over green give x and z.
local function ruler(y)
  local glow = luar.material.emissive{ color = function(p) return 20 + p.x, 1, 20 + p.z end }
  return luar.box{ center = { 0, y * 1.5, 0 }, size = { 30, math.abs(y), 30 } }:with(glow)
end

local function snell(direction, normal, eta)
  local along = direction - normal * direction:dot(normal)
  return along / eta - normal * math.sqrt(1 - along:dot(along) / eta ^ 2)
end

local function fresnel(cosine)
  local inner = math.sqrt(1 - (1 - cosine ^ 2) / IOR ^ 2)
  return (((cosine - IOR * inner) / (cosine + IOR * inner)) ^ 2
    + ((IOR * cosine - inner) / (IOR * cosine + inner)) ^ 2) / 2
end

local function floor_at(y)
  return luar.plane{ point = { 0, y, 0 }, material = luar.material.matte{ color = 1 } }
end

describe("the surface of water", function()
  it("stops each ray at its first crossing, from above and below, steep and grazing", function()
    local pool <close> = choppy()
    local scene = scene_of(pool:shape())
    math.randomseed(7)
    for i = 1, 200 do
      local side = i % 2 == 0 and 1 or -1
      local origin = vec3(20 * math.random() - 10, side * 0.5, 6 * math.random() - 3)
      local turn = 7 * math.random()
      local direction = vec3(math.cos(turn), -side * (0.08 + 2 * math.random() ^ 3), math.sin(turn)):unit()
      local hit = scene:raycast(origin, direction)
      assert.is_near(pool:height(hit.position.x, hit.position.z), hit.position.y, 1e-6)
      expect.vector(pool:normal(hit.position.x, hit.position.z), hit.normal, 1e-5)
      for t = 0, hit.distance - 0.01, 0.05 do
        local p = origin + direction * t
        assert(side * (p.y - pool:height(p.x, p.z)) > -2e-3, "it went through a wave")
      end
    end
  end)

  it("reaches the horizon", function()
    local pool <close> = choppy()
    local scene = scene_of(pool:shape():with(luar.material.matte{ color = 1 }))
    scene.camera = luar.camera{ eye = { 0, 1, 0 }, target = { 3, 1, 1 }, fov = 2 }
    for _, isa in ipairs(luar.isas()) do
      local image = scene:render{ size = { 32, 32 }, mode = "flat", samples = 1, isa = isa }
      for i = 0, 32 * 32 - 1 do assert.are.equal(i // 32 // 16, (image:get(i % 32, i // 32))) end
    end
  end)

  it("follows the pool as it steps and changes, wherever its shape is put", function()
    local pool <close> = choppy()
    local shape = pool:shape():scale(2):translate(100, 5, 0)
    local scene = scene_of(shape)
    local changes = { pool.splash, function() pool:step(0.2) end, function() pool:set{ size = 50 } end }
    for _, change in ipairs(changes) do
      change(pool)
      local level = 5 + 2 * pool:height(0.25, 0.5)
      assert.is_near(level, scene:raycast({ 100.5, 20, 1 }, { 0, -1, 0 }).position.y, 1e-6)
      assert.is_true(shape:contains{ 100.5, level - 1e-4, 1 })
      assert.is_false(shape:contains{ 100.5, level + 1e-4, 1 })
    end
  end)

  it("can be cut to fit a tank", function()
    local pool <close> = choppy()
    local scene = scene_of(pool:shape() & luar.box{ size = 4 })
    assert.is_near(pool:height(1, 1), scene:raycast({ 1, 5, 1 }, { 0, -1, 0 }).position.y, 1e-6)
    assert.is_nil(scene:raycast({ 3, 5, 1 }, { 0, -1, 0 }))
    local level = pool:height(2, 0.5)
    assert.is_near(2, scene:raycast({ 5, level - 0.01, 0.5 }, { -1, 0, 0 }).position.x, 1e-9)
    local over = scene:raycast({ 5, level + 0.01, 0.5 }, { -1, 0, 0 })
    assert(not over or over.position.x < 2)
  end)

  it("is neither changed during a render nor traced once closed", function()
    local pool = flat()
    local scene = scene_of(pool:shape())
    scene.camera = luar.camera{ eye = { 0, 1, 1 } }
    assert.error_matches(function()
      scene:render{ size = { 64, 64 }, mode = "whitted", progress = function() pool:close() end }
    end, "while a render is under way")
    pool:close()
    expect.blame(function() scene:raycast({ 0, 1, 0 }, { 0, -1, 0 }) end, "the water has been closed")
  end)
end)

describe("light in water", function()
  for _, isa in ipairs(luar.isas()) do
    it("bends by Snell's law, going in and coming out, on " .. isa, function()
      local pool <close> = choppy()
      for _, side in ipairs{ 1, -1 } do
        local water = pool:shape{ absorption = 0 }
        local scene, surface = scene_of(water, ruler(-2 * side)), scene_of(water)
        for _, lean in ipairs{ 0, 0.2, 0.45 } do
          local eye, direction = vec3(-2, 2 * side, 3), vec3(lean, -side, lean / 2):unit()
          local entry = surface:raycast(eye, direction).position
          local bent = snell(direction, pool:normal(entry.x, entry.z) * side, IOR ^ side)
          local red, green, blue = seen(scene, eye, direction, { isa = isa, depth = 2 })
          expect.vector(entry + bent * ((-2 * side - entry.y) / bent.y),
            { red / green - 20, -2 * side, blue / green - 20 }, 3e-3) -- the last step is extrapolated
        end
      end
    end)
  end

  it("reflects by Fresnel's equations, and wholly past the critical angle", function()
    local pool <close> = flat()
    local scene = scene_of(pool:shape{ absorption = 5 })
    scene.sky = 1
    for _, degrees in ipairs{ 0, 45, 80 } do
      local sine, cosine = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
      assert.is_near(fresnel(cosine), (seen(scene, { 0, 1, 0 }, { sine, -cosine, 0 })), 1e-4)
    end
    scene = scene_of(pool:shape{ absorption = 0 }, ruler(-2))
    assert.is_near(1, select(2, seen(scene, { 0, -1, 0 }, { 1.2, 1, 0 })), 1e-5) -- 50°, where 48.6° would do
  end)

  it("is absorbed with depth, in both modes and from within", function()
    local pool <close> = flat()
    local scene = scene_of(pool:shape{ absorption = 0.4 }, ruler(-2))
    for mode, samples in pairs{ whitted = 1, path = 4096 } do
      local options = { mode = mode, samples = samples }
      assert.is_near(math.exp(-0.6), select(2, seen(scene, { 0, -0.5, 0 }, { 0, -1, 0 }, options)), 1e-3)
    end
    assert.is_near((1 - fresnel(1)) * math.exp(-0.8), select(2, seen(scene, { 0, 1, 0 }, { 0, -1, 0 })), 1e-4)
  end)

  it("reaches the floor the same in open water as in a tank", function()
    local pool <close> = flat()
    local water = pool:shape{ absorption = 0.4 }
    local sun = luar.light.sun{ direction = { 3, 4, 0 }, intensity = 1 }
    local expected = 0.8 / math.pi * (1 - fresnel(0.8)) * math.exp(-0.4 * (2.5 + 1))
    for _, shape in ipairs{ water, water & luar.box{ size = 9 } } do
      assert.is_near(expected, (seen(scene_of(shape, floor_at(-2), sun), { 0, -1, 0 }, { 0, -1, 0 })), 1e-4)
    end
  end)

  it("gathers under crests as a lens would gather it, and none is lost", function()
    local heights, height, number = {}, 0.1, 2 * math.pi / 4
    for i = 0, 128 * 128 - 1 do heights[i + 1] = height * math.cos(number * (i % 128 - 63.5) / 8) end
    local pool <close> = luar.water{ size = 128, swell = 0, depth = 3, heights = heights }
    local sun = luar.light.sun{ direction = { 0, 1, 0 }, intensity = math.pi }
    local scene = scene_of(pool:shape{ absorption = 0 }, floor_at(-3), sun)
    local function light_at(x) return (seen(scene, { x, -2, 0 }, { 0, -1, 0 })) / (1 - fresnel(1)) end
    local power, mean = 3 * (1 - 1 / IOR) * height * number ^ 2, 0
    assert.is_near(1 / (1 - power), light_at(0), 0.01)
    assert.is_near(1 / (1 + power), light_at(2), 0.01)
    for i = 1, 16 do mean = mean + light_at(i / 4) / 16 end
    assert.is_near(1, mean, 0.003)
    pool:set{ caustics = false }
    assert.is_near(1, light_at(0), 1e-3)
  end)

  it("goes straight, or reflects evenly or not at all, when asked", function()
    local pool <close> = flat()
    local unbent = scene_of(pool:shape{ refraction = false, absorption = 0 }, ruler(-2))
    local red, green = seen(unbent, { 0, 1, 0 }, { 1, -1, 0 })
    assert.is_near(3, red / green - 20, 1e-3)
    local function reflected(look, lean)
      look.absorption = 99
      local scene = scene_of(pool:shape(look), floor_at(-1):with(luar.material.matte{ color = 0 }))
      scene.sky = 1
      return (seen(scene, { 0, 1, 0 }, { lean, -1, 0 }))
    end
    assert.is_near(reflected({ fresnel = false }, 0), reflected({ fresnel = false }, 6), 1e-6)
    assert.is_near(fresnel(1 / math.sqrt(37)), reflected({ refraction = false }, 6), 0.06) -- Schlick's fit
    assert.are.equal(0, reflected({ reflection = false }, 6))
  end)

  it("stays as clear as its absorption says, whichever effects are off", function()
    local pool <close> = flat()
    for look, surface in pairs{ [{ refraction = false }] = 0.98, [{ fresnel = false }] = 0.88 } do
      local function depth_seen(absorption)
        look.absorption = absorption
        return (select(2, seen(scene_of(pool:shape(look), ruler(-2)), { 0, 1, 0 }, { 0, -1, 0 })))
      end
      local _, whole = seen(scene_of(pool:shape{ absorption = 0 }, ruler(-2)), { 0, 1, 0 }, { 0, -1, 0 })
      assert.is_near(surface / 0.98, depth_seen(0) / whole, 0.01)
      assert.is_near(math.exp(-2 * 0.3), depth_seen(0.3) / depth_seen(0), 0.01)
    end
  end)

  it("takes the colour of a tint where it enters", function()
    local pool <close> = flat()
    local function tint(p) return p.x > 0 and 0.25 or 1 end
    local scene = scene_of(pool:shape{ absorption = 0, tint = tint }, ruler(-2))
    local _, clear = seen(scene, { -1, 1, 0 }, { 0, -1, 0 })
    assert.is_near(clear / 4, select(2, seen(scene, { 1, 1, 0 }, { 0, -1, 0 })), 1e-5)
  end)
end)
