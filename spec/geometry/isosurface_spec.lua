local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local random_solids = require "spec.support.random_solids"

local M, vec3 = luar.material, luar.vec3

local function ball(size, material)
  local grid = luar.grid{ size = size, bounds = { -1.5, 1.5 }, values = function(p) return -p:length() end }
  return luar.isosurface{ grid = grid, level = -1, material = material }
end

local function draw(shape, options, sky)
  local scene = luar.scene{ camera = luar.camera{ eye = { 0.3, 0.4, 5 }, fov = 30 }, sky = sky or 0 }
  scene:add(shape)
  options.size = options.size or { 24, 24 }
  return scene:render(options)
end

local function mean(image)
  local sum = 0
  for y = 0, image.height - 1 do
    for x = 0, image.width - 1 do sum = sum + image:get(x, y) end
  end
  return sum / (image.width * image.height)
end

describe("luar.isosurface", function()
  it("is hit where small steps along the ray first change side", function()
    local STEP = 1 / 512
    for seed, size in ipairs{ { 2, 2, 2 }, { 5, 6, 7 }, { 38, 17, 23 }, { 70, 65, 66 } } do
      math.randomseed(seed)
      local grid = luar.grid{ size = size, bounds = { { -1, -0.8, -1.1 }, { 1, 0.9, 0.7 } },
        values = function(p) return luar.noise.fbm(p * 1.3 + 0.4 + seed, 3) + 1 end }
      local least, most = grid:range()
      local level = 0.4 * least + 0.6 * most
      local shape = luar.isosurface{ grid = grid, level = level }
      local ray = cast(shape)
      for _ = 1, 40 do
        local origin = random_solids.vector(1.4)
        local direction = (random_solids.vector(0.7) - origin):unit()
        local function is_inside(t) return grid:sample(origin + direction * t) >= level end
        local hit, starts_inside = ray(origin, direction), is_inside(0)
        assert.are.equal(starts_inside, shape:contains(origin))
        for t = 0, hit and hit.distance - 1e-4 or 4, STEP do assert(is_inside(t) == starts_inside, seed) end
        assert(not hit or is_inside(hit.distance + 1e-4) ~= starts_inside, seed)
        assert(not hit or hit.normal:dot(direction) > 0 == starts_inside, seed)
      end
    end
  end)

  it("finds both crossings of a cell whose ray starts and ends outside", function()
    local grid = luar.grid{ size = 2, bounds = { 0, 1 }, values = { 0, 0, 0, 1, 0, 0, 0, 1 } } -- x * y
    local ray = cast(luar.isosurface{ grid = grid, level = 0.24 })
    expect.vector({ 0.4, 0.6, 0.5 }, ray({ -1, 2, 0.5 }, { 1, -1, 0 }).position, 1e-6)
    assert.is_nil(ray({ -1, 1.97, 0.5 }, { 1, -1, 0 }))
  end)

  it("is closed at the bounds, and holds samples that just equal the level", function()
    local mask = luar.grid{ size = 33, values = function(p) return p.x >= 0.25 and 1 or 0 end }
    local ray = cast(luar.isosurface{ grid = mask, level = 1 })
    for _, case in ipairs{
      { { -3, 0.1, 0.2 }, { 1, 0, 0 }, 3.25, { -1, 0, 0 } },
      { { 3, 0.1, 0.2 }, { -1, 0, 0 }, 2, { 1, 0, 0 } },
      { { 0.5, 0, 0 }, { -1, 0, 0 }, 0.25, { -1, 0, 0 } },
      { { 0.5, 0, 0 }, { 0, 0, -1 }, 1, { 0, 0, -1 } },
    } do
      local hit = ray(case[1], case[2])
      assert.is_near(case[3], hit.distance, 1e-5)
      expect.vector(case[4], hit.normal)
    end
  end)

  it("has bounds within a cell of the solid, and may be empty", function()
    local min, max = ball(61):bounds()
    assert.is_true(max.x >= 1 and max.x < 1.051 and min.z <= -1 and min.z > -1.051)
    local nothing = luar.isosurface{ grid = luar.grid{ size = 4, values = luar.noise.perlin }, level = 2 }
    assert.is_nil(cast(nothing:rotate(30, { 1, 1, 0 }))({ 0, 0, 5 }, { 0, 0, -1 }))
    assert.is_near(4, cast(luar.sphere() - nothing)({ 0, 0, 5 }, { 0, 0, -1 }).distance, 1e-9)
  end)

  it("has smooth normals, turned and stretched with it, and inside out in a difference", function()
    local function normals(shape)
      local block = luar.box{ center = { 0, 0, -1 }, size = { 4, 4, 2 } }
      shape = shape:rotate(40, { 1, 2, 3 }):scale(1.2, 0.9, 1)
      return draw(shape, { pass = "normal", samples = 1, size = { 9, 9 } }),
        draw(block - shape, { pass = "normal", samples = 1, size = { 9, 9 } })
    end
    local found, expected = { normals(ball(16)) }, { normals(luar.sphere()) }
    for i = 1, 2 do
      for pixel = 0, 24 do
        local x, y = 2 + pixel % 5, 2 + pixel // 5
        -- Cells are 0.2 wide, so the interpolation's own normals are up to 0.1 out.
        local a, b = vec3(table.unpack({ found[i]:get(x, y) }, 1, 3)),
          vec3(table.unpack({ expected[i]:get(x, y) }, 1, 3))
        assert.is_near(0, (a - b):length(), 0.03)
      end
    end
  end)

  for _, isa in ipairs(luar.isas()) do
    it("absorbs as a ball does when it is glass, on " .. isa, function()
      local glass, options = M.glass{ absorption = 0.5 }, { mode = "whitted", samples = 4, isa = isa }
      assert.is_near(mean(draw(luar.sphere{ material = glass }, options, 1)),
        mean(draw(ball(64, glass), options, 1)), 0.005)
    end)
  end

  it("does not shadow itself or leak in a furnace", function()
    local image = draw(ball(24, M.matte{ color = 0.5 }), { mode = "path", samples = 64 }, 1)
    for pixel = 0, 63 do assert.is_near(0.5, (image:get(8 + pixel % 8, 8 + pixel // 8)), 0.02) end
  end)

  it("lights a floor as a ball does when it is a lamp", function()
    local function brightness(lamp)
      local floor = luar.plane{ normal = { 0, 0, 1 } }
      return mean(draw(luar.group{ lamp:translate(3, 0, 2), floor }, { mode = "path", samples = 64 }))
    end
    local glow = M.emissive{ intensity = 10 }
    assert.is_near(1, brightness(ball(48, glow)) / brightness(luar.sphere{ material = glow }), 0.03)
  end)
end)
