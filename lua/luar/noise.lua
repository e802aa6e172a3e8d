--- Solid noise. It gives the same values whether it is called or compiled.
local core = require "luar.core"
local vec3 = require "luar.vec3"

local native, type = core.noise, type

local noise = {}

local DEFAULT_OCTAVES = 5

local function optional_number(name, value, default)
  value = value or default
  if type(value) ~= "number" then core.raise_wrong_value("luar.noise", name, "a number", value) end
  return value
end

-- Each function can be a material's field as it is, and is then passed a hit after the point.
local function coordinates(p, y, z)
  local kind = type(p)
  if kind == "number" then return p, optional_number("y", y, 0), optional_number("z", z, 0) end
  if kind ~= "table" then error(core.users_line() .. "luar.noise: expected a point, got " .. kind, 0) end
  if #p == 2 then return p[1], p[2], 0 end
  if p.x then return p.x, p.y, p.z end
  return vec3(p):unpack()
end

local function fractal(sum, p, octaves, lacunarity, gain)
  -- Otherwise fbm(x, y, z) would quietly take y for the octaves.
  if type(p) == "number" then
    error(core.users_line() .. "luar.noise: fbm and turbulence take the point as one {x, y, z}", 0)
  end
  local x, y, z = coordinates(p)
  octaves = optional_number("octaves", type(octaves) ~= "table" and octaves, DEFAULT_OCTAVES)
  lacunarity, gain = optional_number("lacunarity", lacunarity, 2), optional_number("gain", gain, 0.5)
  return sum(x, y, z, octaves, lacunarity, gain)
end

--- Smooth, from -1 to 1, with features about a unit apart.
---@param p luar.Vector|number or else x, with y and z after it
---@return number
function noise.perlin(p, y, z)
  return native.perlin(coordinates(p, y, z))
end

--- The sum of gain^i * perlin(lacunarity^i * p), for i from 0.
---@param p luar.Vector
---@param octaves? number 5 by default, and at most 32; a fraction fades the last one in
---@param lacunarity? number 2 by default
---@param gain? number 0.5 by default
---@return number
function noise.fbm(p, octaves, lacunarity, gain)
  return fractal(native.fbm, p, octaves, lacunarity, gain)
end

--- As `fbm`, but without the signs of the terms, so that it has creases.
---@param p luar.Vector
---@param octaves? number
---@param lacunarity? number
---@param gain? number
---@return number
function noise.turbulence(p, octaves, lacunarity, gain)
  return fractal(native.turbulence, p, octaves, lacunarity, gain)
end

--- Of the points that are scattered one to each unit cell: the distances to the nearest two, and a number
--- from 0 to 1 that belongs to the nearest.
---@param p luar.Vector|number
---@return number nearest, number second, number label
function noise.cells(p, y, z)
  return native.worley(coordinates(p, y, z))
end

--- The first result of `cells`.
---@param p luar.Vector|number
---@return number
function noise.worley(p, y, z)
  return (noise.cells(p, y, z))
end

--- 1/2 plus 1/64 of the sum of 32 plane waves.
---@param p luar.Vector|number
---@return number
function noise.sines(p, y, z)
  return native.sines(coordinates(p, y, z))
end

--- One value for each unit cell, from 0 up to but not including 1.
---@param p luar.Vector|number
---@return number
function noise.hash(p, y, z)
  return native.hash(coordinates(p, y, z))
end

return noise
