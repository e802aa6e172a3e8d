local expect = require "spec.support.expect"
local luar = require "luar"

local vec3 = luar.vec3
local LUMINANCE = vec3(0.2126, 0.7152, 0.0722)

local function mean_color(scene, mode)
  local image, sum = scene:render{ size = { 8, 8 }, samples = 16, mode = mode }, vec3()
  for i = 0, 63 do sum = sum + vec3(table.unpack({ image:get(i % 8, i // 8) }, 1, 3)) end
  return sum / 64
end

--- What a white plane shows.
local function white_plane(sky, normal, mode)
  local camera = luar.camera{ eye = vec3(normal) + 0.01, target = { 0, 0, 0 } }
  local scene = luar.scene{ sky = sky, camera = camera }
  scene:add(luar.plane{ normal = normal, material = luar.material.matte{ color = 1 } })
  return mean_color(scene, mode or "path")
end

local function sunlight(fields)
  local daylight = luar.daylight(fields)
  daylight.radiance = function() return 0 end
  return white_plane(daylight, daylight.direction, "whitted")
end

describe("luar.daylight", function()
  it("makes a white floor show about 1 at noon", function()
    for _, mode in ipairs{ "path", "whitted" } do
      for _, adaptation in ipairs{ 0, 0.8 } do
        local color = white_plane(luar.daylight{ elevation = 90, adaptation = adaptation }, { 0, 1, 0 }, mode)
        assert.is_near(1, color:dot(LUMINANCE), 0.07)
      end
    end
  end)

  it("puts the sun where it is told, with a disc, until it sets", function()
    expect.vector({ 0, 0.5, -math.sqrt(0.75) }, luar.daylight{ elevation = 30, azimuth = 0 }.direction)
    local sky = luar.daylight{ elevation = 45, azimuth = 90 }
    local camera = luar.camera{ eye = { 0, 0, 0 }, target = { 1, 1, 0 }, fov = 1 }
    for _, mode in ipairs{ "path", "whitted" } do
      assert.is_true(mean_color(luar.scene{ sky = sky, camera = camera }, mode).y > 1000)
    end
    assert.is_true(sky.radiance(vec3(1, 1, 0)).y > 2 * sky.radiance(vec3(-1, 1, 0)).y)
    assert.is_nil(luar.daylight{ elevation = -0.3 }.sun)
  end)

  it("dims the sun by Beer's law over the air mass", function()
    -- Kasten and Young give air masses of 2.0 at 30 degrees, and 5.6 at 10. At 550 nm, the optical depths are
    -- 0.097 for air, 0.035 for each unit of haze, and about 0.04 for the ozone.
    local noon = sunlight{ elevation = 90, adaptation = 0 }
    for elevation, mass in pairs{ [30] = 2, [10] = 5.6 } do
      local depth = math.log(noon.y / sunlight{ elevation = elevation, adaptation = 0 }.y) / (mass - 1)
      assert.is_near(0.172, depth, 0.01)
    end
    local hazy = sunlight{ elevation = 90, adaptation = 0, haze = 11 }
    assert.is_near(0.35 * math.exp(-0.1 / 1.2), math.log(noon.y / hazy.y), 0.01) -- from 100 m up in the haze
    local low = sunlight{ elevation = 2 }
    assert.is_true(low.x > 1.5 * low.y and low.y > 3 * low.z)
  end)

  it("scatters as a thin layer of air does", function()
    -- Seen straight up, single scattering is E * phase * depth * exp(-depth * (1 + air mass) / 2), nearly.
    -- Higher orders and the ground add a tenth to a half in red light, where the depth is about 0.06.
    local fields = { elevation = 45, haze = 0, adaptation = 0 }
    local irradiance = math.pi * sunlight(fields).x
    local single = irradiance * 3 / (16 * math.pi) * 1.5 * 0.06
    local zenith = luar.daylight(fields).radiance(vec3(0, 1, 0))
    assert.is_near(1.3, zenith.x / single, 0.25)
    assert.is_true(zenith.z > 3 * zenith.x)
  end)

  it("has a red glow under a blue sky after sunset, and fades steadily", function()
    local dusk = luar.daylight{ elevation = -3, azimuth = 0 }
    local glow, zenith = dusk.radiance(vec3(0, 0.03, -1)), dusk.radiance(vec3(0, 1, 0))
    assert.is_true(glow.x > 2 * glow.z and zenith.z > 2 * zenith.x)
    local last = math.huge
    for elevation = 10, -18, -1 do
      local light = luar.daylight{ elevation = elevation, adaptation = 0 }.radiance(vec3(0, 1, 0)).y
      assert.is_true(light < last and light >= 0, elevation)
      last = light
    end
  end)
end)

describe("luar.panorama", function()
  it("turns an image as a shape is turned, and scales it", function()
    local blank = assert(luar.decode_image("Pf\n64 32\n-1\n" .. ("\0"):rep(4 * 64 * 32)))
    local image = blank:filter(function(_, pixel) return pixel.uv.u, pixel.uv.v, 0 end)
    local sky = luar.panorama{ image = image, rotate = 70, intensity = 3 }
    local turn = luar.transform.rotate(70, { 0, 1, 0 })
    expect.vector({ 1.5, 1.5, 0 }, sky(turn * vec3(0, 0, -1)), 1e-4)
    expect.vector({ 2.25, 2.25, 0 }, sky(turn * vec3(1, 1, 0)), 1e-4)
    assert.error_matches(function() luar.panorama{} end, "image must be an image or its path")
  end)
end)
