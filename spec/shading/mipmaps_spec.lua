local luar = require "luar"
local pictures = require "spec.support.pictures"

local M, vec3 = luar.material, luar.vec3

--- An 8-bit image of `texel(x, y)`, which gives a grey code and may give an alpha.
local function texture(width, height, texel, options)
  local has_alpha, bytes = select(2, texel(0, 0)) ~= nil, {}
  for i = 0, width * height - 1 do
    local code, alpha = texel(i % width, i // width)
    bytes[i + 1] = has_alpha and string.char(code, code, code, alpha) or string.char(code, code, code)
  end
  local header = ("<xxBxxxxxxxxxI2I2BB"):pack(2, width, height, has_alpha and 32 or 24, 32) -- of a TGA file
  return assert(luar.decode_image(header .. table.concat(bytes), options))
end

local function checks(x, y) return (x + y) % 2 * 255 end
local CHECKS = texture(256, 256, checks)
local HALF_A_CODE = 0.0031 -- in linear light, at a grey of 0.5

local function square(material)
  return luar.quad{ corner = { -1, -1, 0 }, u = { 2, 0, 0 }, v = { 0, 2, 0 }, material = material }
end

--- Looks at the origin along parallel rays, unlit, with one sample in each pixel.
local function draw(shape, options, eye, width)
  return pictures.draw({ shape, camera = pictures.meter(eye or { 0, 0, 5 }, { 0, 0, 0 }, width or 1.83) },
    pictures.with({ size = { 16, 16 }, mode = "flat", samples = 1, filter = "box" }, options or {}))
end

--- The largest difference of any pixel's red from a level.
local function worst(image, level)
  local most = 0
  for _, _, color in pictures.pixels(image) do most = math.max(most, math.abs(color.x - level)) end
  return most
end

describe("mipmaps", function()
  it("give a distant texture's mean in linear light with one sample, on any instruction set", function()
    for _, isa in ipairs(luar.isas()) do
      assert.is_near(0, worst(draw(square(M.matte{ color = CHECKS }), { isa = isa }), 0.5), HALF_A_CODE)
    end
  end)

  it("are off for an image that says so, and in an exact render", function()
    local without = texture(256, 256, checks, { mipmaps = false })
    assert.is_true(worst(draw(square(M.matte{ color = without })), 0.5) > 0.2)
    assert.is_true(worst(draw(square(M.matte{ color = CHECKS }), { exact = true }), 0.5) > 0.2)
  end)

  it("keep the mean of any size of image, in bytes, halves or floats", function()
    math.randomseed(2)
    for _, size in ipairs{ { 1, 1 }, { 1, 9 }, { 7, 5 }, { 33, 2 }, { 64, 64 }, { 100, 37 } } do
      local width, height = table.unpack(size)
      local bytes = texture(width, height, function() return math.random(0, 1) * math.random(255) end)
      local halves = {}
      for i = 1, width * height do halves[i] = ("<f"):pack(math.random(256) / 256) end
      for _, image in ipairs{
        bytes, bytes:filter(function(color) return color end),
        luar.decode_image(("Pf\n%d %d\n-1\n"):format(width, height) .. table.concat(halves)),
      } do
        local tiled = M.matte{ color = function(p) return image:sample(900 * p.x, 900 * p.y) end }
        assert.is_near(0, worst(draw(square(tiled)), pictures.mean(image).x), HALF_A_CODE)
      end
    end
  end)

  it("serve a large image, which has no half-size level, at every distance", function()
    local rows = ("\0\255"):rep(1026) .. ("\255\0"):rep(1026)
    local large = luar.decode_image("P5 2052 2048 255\n" .. rows:rep(1024))
    for _, texels in ipairs{ 1.5, 3, 4.1, 9, 5000 } do -- in the width of a pixel
      local function color(p) return large:sample(p.x * texels / 256, p.y * texels / 256) end
      local image = draw(square(M.matte{ color = color }), nil, nil, 2)
      assert.is_near(0.5, pictures.mean(image).x, 0.01)
      assert.is_near(0, worst(image, 0.5), 0.5 * math.max(4 - texels, 0) / 3 + HALF_A_CODE)
    end
  end)

  local lookups = {
    uv = function(_, hit) return CHECKS:sample(hit.uv.v * 3 % 1, hit.uv.u) end,
    p = function(p) return CHECKS:sample(p.x + p.z, p.y - 0.3 * math.sin(p.x)) end,
    ["the position"] = function(_, hit) return CHECKS:sample(99 * hit.position.x, 99 * hit.position.y) end,
    ["a branch"] = function(p)
      if p.x > 0 then return CHECKS:sample(p.x, p.y) end
      return CHECKS:sample(p.y * 2, p.x)
    end,
    ["a loop"] = function(p)
      local u, v = p.x / 64, p.y / 64
      for _ = 1, 7 + math.floor(p.x % 0.5 * 4) do u, v = 2 * v, 2 * u end
      return CHECKS:sample(u, v)
    end,
  }
  for name, color in pairs(lookups) do
    it("follow a place that comes from " .. name, function()
      local material = M.matte{ color = color }
      local placed = square(material):scale(0.01):rotate(30, { 0, 0, 1 })
      assert.is_near(0, worst(draw(placed, nil, nil, 0.013), 0.5), HALF_A_CODE)
      assert.is_near(0, worst(draw(luar.sphere{ radius = 2, material = material }), 0.5), 2 * HALF_A_CODE)
    end)
  end

  it("follow a place that comes from another image", function()
    local ramp = texture(256, 1, function(x) return x end, { linear = true })
    local function color(_, hit) return CHECKS:sample(ramp:sample(hit.uv.u, 0).x, hit.uv.v) end
    assert.is_near(0, worst(draw(square(M.matte{ color = color })), 0.5), HALF_A_CODE)
  end)

  it("leave a magnified texture as it is", function()
    for _, filter in ipairs{ "linear", "nearest" } do
      local shape = square(M.matte{ color = texture(4, 4, checks, { filter = filter }) })
      pictures.expect_alike(draw(shape, { exact = true }), draw(shape), 1e-6)
    end
  end)

  it("keep stripes that run into the distance sharp, and smooth those that cross them", function()
    -- A pixel covers 1 texel across the view and 12 along it. The stripes along it are 4 texels wide.
    local plaid = texture(16, 16, function(x, y) return x // 4 % 2 * y % 2 * 255 end)
    local function color(p) return plaid:sample(p.x, p.z) end
    local image = draw(luar.plane{ material = M.matte{ color = color } }, nil, { 0, 1, math.sqrt(143) }, 1)
    pictures.expect_everywhere(function(x) return x // 4 % 2 * 0.5 end, image, 0.01)
  end)

  it("blur less with more samples", function()
    -- Stripes one pixel wide. Interpolation spreads each edge over one texel of 16, which costs 1/64.
    local stripes = texture(256, 256, function(x) return x // 16 % 2 * 255 end)
    local function contrast(samples)
      local image = draw(square(M.matte{ color = stripes }), { samples = samples }, nil, 2)
      return image:get(7, 7) - image:get(8, 7)
    end
    assert.is_near(1 - 2 / 64, contrast(256), 0.005)
    assert.is_true(contrast(4) < contrast(256))
  end)

  it("follow a camera that is a function, however narrow its view", function()
    local stripes = texture(256, 256, function(x) return x // 32 % 2 * 255 end)
    local camera = luar.camera{
      eye = { 0, 0, 100 }, target = { 0, 0, 0 }, ray = function(x, y) return { x / 100, y / 100, -1 } end,
    }
    local image = pictures.draw({ square(M.matte{ color = stripes }), camera = camera },
      { size = { 16, 16 }, mode = "flat", samples = 1 })
    assert.is_near(1, image:get(6, 7) - image:get(8, 7), 0.02)
  end)

  describe("of an image with alpha", function()
    -- A quarter is opaque and white, and the rest is transparent and black.
    local net = texture(64, 64, function(x) return x % 4 == 0 and 255 or 0, x % 4 == 0 and 255 or 0 end,
      { filter = "nearest" })
    local function mean(material) return pictures.mean(draw(square(material), { samples = 16 }, nil, 2)).x end
    local function tiled(hit) return net:sample(hit.uv.u * 9.37, hit.uv.v * 9) end
    local function cut_out(_, hit) return select(2, tiled(hit)) > 0.5 and 1 or 0 end

    it("keep a cut-out's coverage and colour", function()
      assert.is_near(0.25, mean(M.matte{
        color = function(_, hit) return (tiled(hit)) end,
        opacity = cut_out,
      }), 0.02) -- three standard errors of 4096 samples
    end)

    it("keep the mean, whether or not the function uses the alpha", function()
      assert.is_near(0.25, mean(M.matte{ color = function(_, hit) return (tiled(hit)) end }), 0.02)
      local decal = M.matte{ color = function(_, hit)
        local color, alpha = tiled(hit)
        return color * alpha
      end }
      assert.is_near(0, worst(draw(square(decal)), 0.25), HALF_A_CODE)
    end)

    it("leave its shadow as dark as its coverage", function()
      local screen = square(M.matte{ opacity = cut_out })
      local lit = pictures.radiance({
        square(M.matte{ color = 1 }), screen:scale(3):translate(0, 0, 9), ambient = 0,
        luar.light.sun{ direction = { 0, 0, 1 }, intensity = math.pi, angle = 0 },
        camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 1.9),
      }, { mode = "whitted", samples = 256 })
      assert.is_near(0.75, lit.x, 0.02)
    end)
  end)

  it("leave the light from a textured lamp and wall unchanged", function()
    local function light(mipmaps)
      local options = { wrap = "clamp", mipmaps = mipmaps }
      local spot = texture(64, 64, function(x, y) return x < 20 and y < 20 and 255 or 0 end, options)
      local wall = square(M.matte{ color = texture(64, 64, checks, options) }):scale(3)
      local lamp = square(M.emissive{ color = spot }):rotate(180, { 0, 1, 0 }):translate(0, 0, 1)
      return pictures.radiance({
        wall, lamp, wall:translate(0, 0, 1.5),
        camera = pictures.meter({ 0, 0, 0.5 }, { 0, 0, 0 }, 1),
      }, { mode = "path", size = { 128, 128 }, samples = 4 }).x
    end
    assert.is_near(1, light(true) / light(false), 0.02) -- the noise is about 0.5%
  end)

  it("flatten bumps that are finer than a pixel, and keep wider slopes", function()
    local rough_ramp = texture(128, 128, function(x, y) return x + checks(x // 2, y // 2) // 2 end,
      { linear = true })
    -- The height rises by 128/255 over a width of 2.
    local bumped = M.matte{ bump = function(_, hit) return rough_ramp:sample(hit.uv.u, hit.uv.v).x end }
    local expected = vec3(-64 / 255, 0, 1):unit()
    local normals = draw(square(bumped), { pass = "normal", size = { 8, 8 } }, nil, 1)
    assert.is_near(0, worst(normals, expected.x), 0.03)
  end)
end)
