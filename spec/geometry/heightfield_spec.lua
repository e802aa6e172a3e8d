local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local pictures = require "spec.support.pictures"
local random_solids = require "spec.support.random_solids"

local M, vec3 = luar.material, luar.vec3
local DOWN = { 0, -1, 0 }

local function height_at(shape, x, z) return cast(shape)({ x, 10, z }, DOWN).position.y end

local function dome(x, z) return 1 - (x * x + z * z) / 2 end

--- The same solid as a height field of the dome, 2 wide and with its base at -0.5.
local EXACT_DOME = luar.quadric{ xx = 0.5, zz = 0.5, y = 1, c = -1 }
  & luar.box{ center = { 0, 0.5, 0 }, size = 2 }

local function sampled_dome(resolution)
  return luar.heightfield{ height = dome, size = 2, resolution = resolution, base = -0.5 }
end

describe("luar.heightfield", function()
  it("is hit where small steps along the ray first change side", function()
    for seed, resolution in ipairs{ { 2, 2 }, { 3, 2 }, { 6, 7 }, { 33, 34 }, { 300, 17 }, { 513, 700 } } do
      math.randomseed(seed)
      local shape = luar.heightfield{ size = { 2, 1.7 }, resolution = resolution, base = -0.3,
        height = function(x, z) return 0.2 + luar.noise.fbm(vec3(x, seed, z) * 2.3, 3) end }
      local ray = cast(shape)
      for _ = 1, 50 do
        local origin = random_solids.vector(1.2)
        local direction = (random_solids.vector(0.6) - origin):unit()
        local function is_inside(t) return shape:contains(origin + direction * t) end
        local hit, starts_inside = ray(origin, direction), is_inside(0)
        for t = 0, hit and hit.distance - 1e-5 or 3, 1 / 128 do
          assert(is_inside(t) == starts_inside, seed)
        end
        assert(not hit or is_inside(hit.distance + 1e-6) ~= starts_inside, seed)
        assert(not hit or hit.normal:dot(direction) > 0 == starts_inside, seed)
      end
    end
  end)

  it("finds both crossings of a cell whose ray starts and ends outside", function()
    local ray = cast(luar.heightfield{ height = { 0, 0, 0, 1 }, resolution = 2 }:translate(0.5, 0, 0.5))
    expect.vector({ 0.4, 0.24, 0.6 }, ray({ -1, 0.24, 2 }, { 1, 0, -1 }).position, 1e-6) -- x * z = 0.24
    assert.is_nil(ray({ -1, 0.26, 2 }, { 1, 0, -1 }))
  end)

  it("has sides and a base, and is hit along the edges of its cells", function()
    local slab = luar.heightfield{ height = function() return 0.5 end, size = { 4, 2 }, scale = 2 }
    local ray = cast(slab)
    for _, case in ipairs{
      { { 0, 3, 0 }, DOWN, 2, { 0, 1, 0 } },
      { { 0, -3, 0 }, { 0, 1, 0 }, 3, { 0, -1, 0 } },
      { { -3, 0.5, 0 }, { 1, 0, 0 }, 1, { -1, 0, 0 } },
      { { 0, 0.5, 0 }, { 0, 0, -1 }, 1, { 0, 0, -1 } },
      { { 0, 0.5, 0 }, { 0, 1, 0 }, 0.5, { 0, 1, 0 } },
    } do
      local hit = ray(case[1], case[2])
      assert.is_near(case[3], hit.distance, 1e-9)
      expect.vector(case[4], hit.normal)
    end
  end)

  it("has tight bounds, with its base under its lowest point", function()
    local ramp = luar.heightfield{ height = function(x) return x end, size = 2, resolution = 5 }
    local min, max = ramp:bounds()
    expect.vector({ -1, -1.02, -1 }, min)
    expect.vector({ 1, 1, 1 }, max)
    assert.is_near(0, select(2, ramp:rotate(-45, { 0, 0, 1 }):bounds()).y, 1e-9)
  end)

  it("reads an image as data, with its top row at -z", function()
    local image = luar.image{ size = { 3, 2 }, pixels = luar.array("uint8", "\0\51\102\153\204\255") }
    for _, resolution in ipairs{ false, { 9, 5 } } do
      local land = luar.heightfield{ height = image, size = 2, scale = 5, resolution = resolution or nil }
      assert.is_near(1.3, height_at(land, 0, -0.8), 1e-6)
      assert.is_near(4.2, height_at(land, 0.5, 0.8), 1e-6)
    end
  end)

  it("lays out u and v as the image of its heights lies", function()
    local land = sampled_dome(9):with(M.emissive{ color = function(_, hit) return hit.uv.u, hit.uv.v, 0 end })
    local camera = pictures.meter({ 0.5, 3, 0.8 }, { 0.5, 0, 0.8 })
    expect.vector({ 0.75, 0.1, 0 }, pictures.radiance{ land, camera = camera }, 1e-3)
  end)

  it("has smooth normals, turned and stretched with it, and inside out in a difference", function()
    for _, place in ipairs{
      function(shape) return shape:rotate(20, { 1, 2, 3 }):scale(1.2, 0.9, -1) end,
      function(shape) return luar.box{ center = { 0, -1.1, 0 }, size = 2 } - shape:scale(1, -1, 1) end,
    } do
      local function normals(shape)
        local camera = pictures.meter({ 0, 5, 0 }, { 0, 0, 0 }, 0.8)
        return pictures.draw({ place(shape), camera = camera }, { pass = "normal" })
      end
      -- Cells are 0.125 wide, so their own normals are up to 0.06 out.
      assert.same_picture(normals(EXACT_DOME), normals(sampled_dome(17)), { tolerance = 0.004 })
    end
  end)

  for _, isa in ipairs(luar.isas()) do
    it("absorbs and refracts as the exact solid does, on " .. isa, function()
      local function mean(shape)
        local contents = { shape:with(M.glass{ absorption = { 0.2, 0.5, 1 } }), sky = 1 }
        contents.camera = pictures.meter({ 2, 3, 4 }, { 0, 0, 0 }, 3)
        return pictures.mean(pictures.draw(contents, { isa = isa, depth = 16 }))
      end
      pictures.expect(mean(EXACT_DOME), mean(sampled_dome(200)), 0.003)
    end)

    it("lets no ray out, however rough it is, on " .. isa, function()
      local crags = luar.heightfield{ size = 2, resolution = 150, base = -1, material = M.matte{ color = 0 },
        height = function(x, z) return 0.3 + 0.5 * luar.noise.hash(vec3(x, 0, z) * 1000) end }
      local camera = luar.camera{ eye = { 0, 0.25, 0 }, target = { 1, 0.5, 1 }, fov = 150 }
      local image = pictures.draw({ crags, camera = camera, sky = 1 }, { isa = isa, size = { 64, 64 } })
      expect.vector({ 0, 0, 0 }, pictures.mean(image))
    end)
  end

  it("shows no cells at the edge of its own shadow", function()
    local function lit(shape)
      local camera = pictures.meter({ 0, 3, 0 }, { 0, 0, 0 }, 1.8)
      return pictures.draw{ shape, luar.light.sun{ direction = { 1, 0.4, 0.6 } }, camera = camera }
    end
    pictures.expect_alike(lit(EXACT_DOME), lit(sampled_dome(12)), 0.004)
  end)

  it("lights a wall as the exact solid does", function()
    local function brightness(lamp)
      local contents = { lamp:with(M.emissive()), luar.plane{ point = { 0, 3, 0 }, normal = DOWN } }
      contents.camera = pictures.meter({ 0, 2, 0 }, { 0, 3, 0 }, 2)
      return pictures.mean(pictures.draw(contents, { mode = "path", samples = 32, depth = 2 }))
    end
    pictures.expect(brightness(EXACT_DOME), brightness(sampled_dome(64)), 0.03)
  end)

  it("takes a height that is not a number as 0", function()
    local ball = luar.heightfield{ size = 4, height = function(x, z) return math.sqrt(1 - x * x - z * z) end }
    assert.is_near(0, height_at(ball, 1.5, 0), 1e-9)
    assert.is_near(1, height_at(ball, 0, 0), 1e-9)
  end)

  it("says what is wrong with its fields", function()
    for message, fields in pairs{
      ["a list of heights needs a resolution"] = { height = { 0, 0, 0, 0 } },
      ["height has 4 numbers, but resolution calls for 9"] = { height = { 0, 0, 0, 0 }, resolution = 3 },
      ["from 2 to 32768 samples each way"] = { height = dome, resolution = 1 },
      ["size must be two positive numbers {x, z}, or one"] = { height = dome, size = { 1, 1, 1 } },
      ["base must be below the highest point, 1"] = { height = dome, base = 2 },
      ["the heights must be finite"] = { height = function(x) return 1 / x end },
    } do
      expect.blame(function() luar.heightfield(fields) end, message)
    end
  end)
end)
