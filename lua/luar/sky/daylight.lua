--- A physical sky with its sun. The core integrates the atmosphere into a small image, which this reads.
local check = require "luar.check"
local core = require "luar.core"
local sky = require "luar.sky"
local vec3 = require "luar.vec3"

local abs, asin, max, min, sqrt = math.abs, math.asin, math.max, math.min, math.sqrt

local SUN_ANGLE = 0.53 -- degrees across its disc
local LUMINANCE = vec3(0.2126, 0.7152, 0.0722)
--- The levels of light under which the eye starts to adapt, and stops.
local DAY, NIGHT = 0.105, 2e-6

---@class luar.DaylightFields
---@field elevation? number of the sun, in degrees
---@field azimuth? number 0 is towards -z, and 90 towards +x
---@field haze? number 1 is a clear day
---@field intensity? number
---@field adaptation? number from 0, for the light as it is, to 1

local SCHEMA = {
  elevation = check.range(-90, 90), azimuth = check.number, haze = check.range(0, 20),
  intensity = check.range(0, 1e6), adaptation = check.fraction,
}

--- The last one serves again, since an animation usually moves only the sun.
local last_haze, last_atmosphere

local function atmosphere_with(haze)
  if haze ~= last_haze then last_haze, last_atmosphere = haze, core.atmosphere(haze) end
  return last_atmosphere
end

--- The image is laid out as luar_draw_daylight says, with samples at the centres of its pixels.
local function radiance_from(image, sun_x, sun_z, scale, compression)
  local width, height = image.width, image.height
  return function(direction)
    local x, y, z = direction:unit():unpack()
    local cosine = (x * sun_x + z * sun_z) / sqrt(x * x + z * z + 1e-12)
    local across = sqrt(max(0.5 - 0.5 * cosine, 0))
    local root = sqrt(asin(min(abs(y), 1)) * (2 / math.pi))
    local up = 0.5 + 0.5 * (y < 0 and -root or root)
    local color = image:sample((0.5 + across * (width - 1)) / width, (0.5 + up * (height - 1)) / height)
    return color * (scale / (1 + compression * max(color:unpack())))
  end
end

--- A display cannot show the range of daylight, so it is narrowed as the eye would. Gives the gains of the
--- sun and the sky, and how much the glow about the sun is held back.
local function adapt(adaptation, level)
  local dimming = (1 + (DAY / (level + NIGHT)) ^ 8) ^ (1 / 8)
  local sun_gain = (3.2 - 0.3 * adaptation) * dimming ^ adaptation -- a white floor shows 1 at noon
  local sky_gain = sun_gain * (1 + 1.8 * adaptation)
  return sun_gain, sky_gain, adaptation * sky_gain
end

---@param options? luar.DaylightFields
---@return luar.Daylight
return function(options)
  local fields = check.fields("luar.daylight", options, SCHEMA)
  local degrees = fields.elevation or 45
  local elevation, azimuth = math.rad(degrees), math.rad(fields.azimuth or 135)
  local image, sunlight, skylight = core.draw_daylight(atmosphere_with(fields.haze or 1), elevation)

  local level = (skylight + sunlight * (0.04 * max(math.sin(elevation), 0))):dot(LUMINANCE)
  local sun_gain, sky_gain, compression = adapt(fields.adaptation or 0.8, level)
  local intensity = fields.intensity or 1
  local x, z = math.sin(azimuth), -math.cos(azimuth)
  local direction = vec3(x * math.cos(elevation), math.sin(elevation), z * math.cos(elevation))
  local risen = min(0.5 + degrees / SUN_ANGLE, 1) -- the share of its disc
  local sun = risen > 0 and core.light.sun{
    direction = direction, color = sunlight, intensity = intensity * sun_gain * risen, angle = SUN_ANGLE,
  } or nil
  local radiance = radiance_from(image, x, z, intensity * sky_gain, compression)
  return setmetatable({ radiance = radiance, direction = direction, sun = sun }, sky.Daylight)
end
