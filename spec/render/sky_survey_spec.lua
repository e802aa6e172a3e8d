local luar = require "luar"
local pictures = require "spec.support.pictures"

local vec3 = luar.vec3
local POWER, BACKGROUND, ALBEDO = 2, 0.04, 0.5
local FLOOR = luar.plane{ material = luar.material.matte{ color = ALBEDO } }
local CAMERA = pictures.meter({ 0, 1, 1 }, { 0, 0, 0 })

local function floor_under(sky, options)
  return pictures.radiance({ FLOOR, sky = sky, camera = CAMERA }, options)
end

--- Ways to write a sun of that power, about `radius` radians across half its width.
local SUNS = {
  ["a disc, by distance"] = function(toward, radius)
    local radiance = POWER / (math.pi * radius ^ 2)
    return function(d) return (d - toward):length() < radius and radiance or 0 end
  end,
  ["a Gaussian"] = function(toward, radius)
    local peak = POWER / (math.pi * radius ^ 2)
    return function(d) return peak * math.exp(-(d - toward):dot(d - toward) / radius ^ 2) end
  end,
  ["a disc with a soft rim"] = function(toward, radius)
    local radiance = POWER / (math.pi * radius ^ 2 * 1.002) -- the rim adds 0.2%
    return function(d)
      return radiance * (1 - luar.pattern.smoothstep(0.9, 1.1, (d:unit() - toward):length() / radius))
    end
  end,
}

describe("a small sun in a sky function", function()
  local function expect_lit(sun, toward, share, note)
    local function sky(d) return sun(d) + BACKGROUND end
    local direct, ambient = POWER * toward.y / math.pi, POWER / (4 * math.pi)
    local traced = floor_under(sky, { mode = "path", samples = 256, depth = 1 })
    pictures.expect(ALBEDO * (direct + BACKGROUND), traced, share, note .. " in path")
    pictures.expect(ALBEDO * (ambient + BACKGROUND), floor_under(sky), share, note .. " in whitted")
  end

  for name, make in pairs(SUNS) do
    it("gives the same light at every width, as " .. name, function()
      for _, toward in ipairs{ vec3(0.4, 0.8, -0.3):unit(), vec3(0, 1, 0), vec3(-1, 0.3, 0):unit() } do
        for _, degrees in ipairs{ 6, 1, 0.3, 0.1, 0.02 } do
          expect_lit(make(toward, math.rad(degrees / 2)), toward, 0.03, ("%g degrees"):format(degrees))
        end
      end
    end)
  end

  it("is found when written with a dot product, an angle or a power", function()
    local toward, radius = vec3(0.2, 0.7, 0.5):unit(), math.rad(0.25)
    local cosine, exponent = math.cos(radius), 2 / radius ^ 2
    local radiance = POWER / (2 * math.pi * (1 - cosine))
    -- A float so near to 1 is good to 1% of this disc.
    expect_lit(function(d) return d:dot(toward) > cosine and radiance or 0 end, toward, 0.04, "dot")
    expect_lit(function(d) return math.acos(math.min(d:dot(toward), 1)) < radius and radiance or 0 end,
      toward, 0.04, "angle")
    expect_lit(function(d) return radiance * math.max(d:dot(toward), 0) ^ exponent end, toward, 0.04, "power")
  end)

  it("is found beside a second sun, and above clouds that run to the horizon", function()
    local first, second = vec3(0.5, 0.6, 0):unit(), vec3(-0.3, 0.6, 0.4):unit()
    local wide, narrow = SUNS["a Gaussian"](first, 0.01), SUNS["a disc, by distance"](second, 0.0005)
    local function clouds(d)
      return d.y > 0 and math.exp(-0.1 / d.y) * (1 + luar.noise.fbm(d / d.y)) * 0.05 or 0.02
    end
    local function both(d) return clouds(d) + wide(d) + narrow(d) end
    pictures.expect(ALBEDO * 2 * POWER / (4 * math.pi), floor_under(both) - floor_under(clouds), 0.03)
  end)

  it("is found among stars", function()
    local night, sun = luar.night_sky{ stars = 2 }, SUNS["a disc, by distance"](vec3(0.6, 0.8, 0), 0.0008)
    local function both(d) return night(d) + vec3(1, 1, 1) * sun(d) end
    pictures.expect(ALBEDO * POWER / (4 * math.pi), floor_under(both) - floor_under(night), 0.03)
  end)

  it("is found in a panorama, in whitted mode too", function()
    local width, height, row = 1024, 512, 200
    local before = (height - 1 - row) * width + 300 -- the file's rows run upwards
    local function black(count) return ("\0"):rep(4 * count) end
    local pixels = black(before) .. ("<f"):pack(1e5) .. black(width * height - before - 1)
    local image = luar.decode_image(("Pf\n%d %d\n-1.0\n"):format(width, height) .. pixels)
    local solid_angle = 2 * math.pi ^ 2 / (width * height) * math.sin(math.pi * (row + 0.5) / height)
    pictures.expect(ALBEDO * 1e5 * solid_angle / (4 * math.pi), floor_under(image), 0.03)
  end)

  it("gives the same bytes on any number of threads", function()
    local contents = { FLOOR, sky = SUNS["a Gaussian"](vec3(0, 0.6, 0.8), 0.001), camera = CAMERA }
    local function on(threads)
      return pictures.draw(contents, { mode = "path", samples = 4, threads = threads })
    end
    assert.is_true(on(1):pixels() == on(5):pixels())
  end)
end)

describe("a sky function's survey", function()
  local function glow(level) return function(d) return level * (1 + d.y) end end

  --- Gives whether the sky was surveyed, and the floor's light.
  local function render(scene, mode)
    local image, report = scene:render{ size = { 2, 2 }, mode = mode or "whitted", samples = 1 }
    return report.sky_seconds > 0, pictures.mean(image)
  end

  it("is kept for each mode while the sky is the same, even as a new closure", function()
    local scene = pictures.scene{ FLOOR, sky = glow(0.3), camera = CAMERA }
    for _, is_first in ipairs{ true, false } do
      assert.equal(is_first, (render(scene, "whitted")))
      assert.equal(is_first, (render(scene, "path")))
      scene.sky, scene.time = glow(0.3), 5
    end
  end)

  it("is made again when a number or an image changes", function()
    local level = 0.3
    local scene = pictures.scene{ FLOOR, sky = function(d) return level * (1 + d.y) end, camera = CAMERA }
    for _, value in ipairs{ 0.3, 0.5, 0.7, 0.3 } do
      level = value
      pictures.expect(ALBEDO * value, select(2, render(scene)))
    end
    for _, value in ipairs{ 0.25, 0.5 } do
      scene.sky = luar.decode_image("Pf\n2 1\n-1.0\n" .. ("<ff"):pack(value, value))
      pictures.expect(ALBEDO * value, select(2, render(scene)))
    end
  end)

  it("is made again when the time changes, if the sky reads it", function()
    local scene = pictures.scene{ FLOOR, sky = function(_, time) return time end, camera = CAMERA }
    for _, time in ipairs{ 1, 2 } do
      scene.time = time
      pictures.expect(ALBEDO * time, select(2, render(scene)))
      assert.is_false((render(scene)))
    end
  end)

  it("is not kept if the render was stopped during it", function()
    local scene = pictures.scene{ FLOOR, sky = glow(0.3), camera = CAMERA }
    scene:render{ size = { 2, 2 }, mode = "whitted", threads = 1, progress = function() return false end }
    pictures.expect(ALBEDO * 0.3, select(2, render(scene)))
  end)
end)
