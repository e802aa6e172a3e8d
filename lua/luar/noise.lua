--- Solid noise. It gives the same values whether it is called or compiled.
--- A point is any vector, or one number for noise along a line.
local native = require("luar.core").noise
local vec3 = require "luar.vec3"

local noise = {}

local DEFAULT_OCTAVES = 5

--- Smooth, from -1 to 1, with features about a unit apart.
---@param p luar.Vector|number or else x, with y and z after it
---@return number
function noise.perlin(p, ...)
  return native.perlin(vec3(p, ...):unpack())
end

--- The sum of gain^i * perlin(lacunarity^i * p), for i from 0.
---@param p luar.Vector|number
---@param octaves? number 5 by default, and at most 32; a fraction fades the last one in
---@param lacunarity? number 2 by default
---@param gain? number 0.5 by default
---@return number
function noise.fbm(p, octaves, lacunarity, gain)
  local x, y, z = vec3(p):unpack()
  return native.fbm(x, y, z, octaves or DEFAULT_OCTAVES, lacunarity or 2, gain or 0.5)
end

--- As `fbm`, but without the signs of the terms, so that it has creases.
---@param p luar.Vector|number
---@param octaves? number
---@param lacunarity? number
---@param gain? number
---@return number
function noise.turbulence(p, octaves, lacunarity, gain)
  local x, y, z = vec3(p):unpack()
  return native.turbulence(x, y, z, octaves or DEFAULT_OCTAVES, lacunarity or 2, gain or 0.5)
end

--- Of the points that are scattered one to each unit cell: the distances to the nearest two, and a number from
--- 0 to 1 that belongs to the nearest.
---@param p luar.Vector|number
---@return number nearest, number second, number label
function noise.cells(p, ...)
  return native.worley(vec3(p, ...):unpack())
end

--- The first result of `cells`.
---@param p luar.Vector|number
---@return number
function noise.worley(p, ...)
  return (noise.cells(p, ...))
end

--- 1/2 plus 1/64 of the sum of 32 plane waves.
---@param p luar.Vector|number
---@return number
function noise.sines(p, ...)
  return native.sines(vec3(p, ...):unpack())
end

--- One value for each unit cell, from 0 up to but not including 1.
---@param p luar.Vector|number
---@return number
function noise.hash(p, ...)
  return native.hash(vec3(p, ...):unpack())
end

return noise
