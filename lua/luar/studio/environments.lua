--- The surroundings that a studio offers. Each is made for a key light that has been turned about y.
local core = require "luar.core"
local smoothstep = require("luar.pattern").smoothstep
local vec3 = require "luar.vec3"

local UP = vec3(0, 1, 0)

---@class luar.Environment
---@field floor luar.Color its albedo
---@field vignette? number the share of that which it loses away from the subject
---@field shine? number the reflectance of its polish
---@field surround fun(degrees: number): luar.Sky, luar.Light[]

--- Towards a place in the sky. Azimuth 0 is +z, where the camera starts, and 90 is +x.
local function towards(azimuth, elevation)
  local around, above = math.rad(azimuth), math.rad(elevation)
  return vec3(math.sin(around) * math.cos(above), math.sin(above), math.cos(around) * math.cos(above))
end

local function lamp(direction, color, intensity, angle)
  return core.light.sun{ direction = direction, color = color, intensity = intensity, angle = angle,
    visible = false }
end

--- A function of direction that is 1 within an upright rectangle, whose sides are given as slopes.
local function softbox(azimuth, elevation, half_width, half_height)
  local ahead = towards(azimuth, elevation)
  local across = UP:cross(ahead):unit()
  local up = ahead:cross(across)
  return function(direction)
    local depth = math.max(direction:dot(ahead), 1e-3)
    local x, y = math.abs(direction:dot(across)) / half_width, math.abs(direction:dot(up)) / half_height
    return 1 - smoothstep(0.85, 1, math.max(x, y) / depth)
  end
end

--- Glass shows by what it bends, so it stands in a pool of light with dark walls around.
local function soft(degrees)
  local top, strip = softbox(degrees - 20, 60, 0.7, 0.45), softbox(degrees + 115, 22, 0.12, 0.4)
  local function sky(direction)
    local wall = 0.06 + 0.14 * smoothstep(0.05, 0.6, direction.y)
    return vec3(0.88, 0.98, 1.16) * wall + 1.1 * top(direction) + 4 * strip(direction)
  end
  return sky, { lamp(towards(degrees - 35, 40), { 1, 0.96, 0.9 }, 2.6, 12) }
end

--- Strips behind the subject draw its edges against black.
local function dark(degrees)
  local left, right = softbox(degrees - 100, 25, 0.13, 0.42), softbox(degrees + 140, 25, 0.1, 0.42)
  local top = softbox(degrees, 70, 0.5, 0.5)
  local function sky(direction)
    return vec3(0.012, 0.013, 0.017) + 9 * left(direction) + 9 * right(direction) + 0.9 * top(direction)
  end
  return sky, { lamp(towards(degrees - 35, 40), { 1, 0.93, 0.84 }, 1.2, 10) }
end

local function outdoors(elevation)
  return function(degrees)
    return require("luar.sky.daylight"){ elevation = elevation, azimuth = 225 - degrees }, {}
  end
end

---@type table<string, luar.Environment>
return {
  soft = { floor = { 0.3, 0.315, 0.345 }, vignette = 0.75, surround = soft },
  dark = { floor = 0.02, shine = 0.03, surround = dark },
  noon = { floor = 0.4, surround = outdoors(55) },
  sunset = { floor = 0.4, surround = outdoors(9) },
}
