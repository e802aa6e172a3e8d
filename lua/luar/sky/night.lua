--- A sky that darkens from the horizon up, with stars and a moon.
local check = require "luar.check"
local noise = require "luar.noise"
local pattern = require "luar.pattern"
local vec3 = require "luar.vec3"

local mix, smoothstep = pattern.mix, pattern.smoothstep

local STAR_CELLS = 70 -- along each unit of direction; a cell holds one star at most
local STAR_RADIUS, STARRY_SHARE = 0.17, 0.3
local WARM_STAR, COOL_STAR = vec3(1, 0.88, 0.74), vec3(0.76, 0.86, 1)

---@class luar.NightSkyFields
---@field top? luar.Color
---@field horizon? luar.Color
---@field stars? number their brightness
---@field moon? luar.Vector the direction towards it
---@field moon_color? luar.Color
---@field moon_angle? number degrees across its disc

local SCHEMA = {
  top = check.color,
  horizon = check.color,
  stars = check.nonnegative,
  moon = check.direction,
  moon_color = check.color,
  moon_angle = check.positive,
}

local function fraction(x)
  return x - x // 1
end

--- The digits of one hash give a cell's star its place, brightness and tint.
local function starlight(direction)
  local p = direction * STAR_CELLS
  local hash = noise.hash(p)
  local place = vec3(fraction(hash * 61), fraction(hash * 397), fraction(hash * 2503))
  local in_cell = vec3(fraction(p.x), fraction(p.y), fraction(p.z))
  local off = in_cell - place * (1 - 2 * STAR_RADIUS) - vec3(1, 1, 1) * STAR_RADIUS
  local core = math.max(1 - off:dot(off) / STAR_RADIUS ^ 2, 0)
  local brightness = math.max(1 - hash / STARRY_SHARE, 0)
  return mix(WARM_STAR, COOL_STAR, place.x) * (core * core * (0.3 * brightness + 1.5 * brightness ^ 4))
end

--- The moon, with dark maria and limb darkening. `off` is from its centre, in radii.
local function moon_face(off, radii)
  local seas = smoothstep(-0.1, 0.35, noise.fbm(off * 1.6 + vec3(3.1, 7.7, 1.3), 3))
  return (1 - 0.2 * seas) * (1 - 0.14 * radii ^ 4)
end

---@param options? luar.NightSkyFields
---@return fun(direction: luar.Vec3): luar.Vec3
return function(options)
  local fields = check.fields("luar.night_sky", options, SCHEMA)
  local top, horizon = fields.top or check.color("#060916"), fields.horizon or check.color("#384876")
  local stars, moon_color = fields.stars or 1, fields.moon_color or check.color("#e8ecff")
  local moon = fields.moon and fields.moon:unit()
  local moon_radius = 2 * math.sin(math.rad(math.min(fields.moon_angle or 7, 360)) / 4) -- as a chord

  return function(direction)
    local color = mix(horizon, top, 1 - (1 - math.max(direction.y, 0)) ^ 2)
    if direction.y > 0 then
      color = color + starlight(direction) * (stars * smoothstep(0, 0.25, direction.y))
    end
    if not moon then return color end
    local off = (direction - moon) / moon_radius
    local radii = off:length()
    color = color + moon_color * (0.3 / (1 + radii * radii) * math.max(1 - radii / 6, 0))
    if radii >= 1 then return color end
    return mix(color, moon_color * moon_face(off, radii), smoothstep(1, 0.96, radii))
  end
end
