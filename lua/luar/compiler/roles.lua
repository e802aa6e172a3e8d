--- The uses of a compiled function: the arguments that each passes, and how it converts the results.
--- Each `call` is compiled along with the function. It takes a list of the inputs of src/tape/program.h.
local results = require "luar.results"
local vec3 = require "luar.vec3"

local P, POSITION, NORMAL, VIEW, UV, TIME = 1, 4, 7, 10, 13, 15
local LIGHT_DIRECTION, LIGHT_COLOR, TANGENT, UV2, COLOR, ALPHA = 16, 19, 22, 25, 27, 30
local SLOPES = { P, P + 1, P + 2, POSITION, POSITION + 1, POSITION + 2, UV, UV + 1 }
local FOOTPRINT = { max_taps = 31, first = 32, along = SLOPES }
local setmetatable, Vec3 = setmetatable, getmetatable(vec3())
local color, number = results.color, results.number

---@class luar.Role
---@field call fun(fn: function, inputs: number[]): ...: number
---@field count integer of its results
---@field derivatives? integer[] if set, the tape returns the gradient with respect to these inputs
---@field footprint? { max_taps: integer, first: integer, along: integer[] } if set, images are filtered

local function vector(inputs, first)
  return setmetatable({ x = inputs[first], y = inputs[first + 1], z = inputs[first + 2] }, Vec3)
end

local function texture_point(inputs, first)
  local u, v = inputs[first], inputs[first + 1]
  return setmetatable({ u, v, u = u, v = v, x = u, y = v, z = 0.0 }, Vec3)
end

local function surface(inputs)
  return vector(inputs, P), {
    position = vector(inputs, POSITION), normal = vector(inputs, NORMAL), view = vector(inputs, VIEW),
    tangent = vector(inputs, TANGENT), uv = texture_point(inputs, UV), uv2 = texture_point(inputs, UV2),
    color = vector(inputs, COLOR), alpha = inputs[ALPHA], time = inputs[TIME],
  }
end

local function height(fn, inputs) return number(fn(surface(inputs))) end
local function distance(fn, inputs) return number(fn(vector(inputs, P))) end

local function normal(fn, inputs)
  local x, y, z = fn(surface(inputs))
  if type(x) == "number" then return x, number(y), number(z) end
  return results.vector(x, "a vector")
end

local function shade(fn, inputs)
  local p, hit = surface(inputs)
  return color(fn(p, hit, {
    direction = vector(inputs, LIGHT_DIRECTION), color = vector(inputs, LIGHT_COLOR),
  }))
end

local function camera(fn, inputs)
  local direction, origin = fn(inputs[P], inputs[P + 1], inputs[P + 2], inputs[TIME])
  local x, y, z = results.vector(origin or { 0.0, 0.0, 0.0 }, "a direction and then an origin")
  return x, y, z, results.vector(direction or { 0.0, 0.0, 0.0 }, "a direction")
end

local function volume(fn, inputs)
  return color(fn(vector(inputs, P), { position = vector(inputs, POSITION), time = inputs[TIME] }))
end

--- A pixel's colour comes as P, and its column, row and alpha as POSITION.
local function filter(fn, inputs)
  local pixel = {
    x = math.floor(inputs[POSITION]), y = math.floor(inputs[POSITION + 1]), alpha = inputs[POSITION + 2],
    uv = texture_point(inputs, UV),
  }
  local r, g, b, alpha = color(fn(vector(inputs, P), pixel))
  return r, g, b, number(alpha or inputs[POSITION + 2])
end

---@type table<string, luar.Role>
return {
  color = {
    count = 3, call = function(fn, inputs) return color(fn(surface(inputs))) end, footprint = FOOTPRINT,
  },
  number = { count = 1, call = height, footprint = FOOTPRINT },
  -- Unfiltered, so that a cut-out covers as much from afar as close up, and as much as its shadow.
  opacity = { count = 1, call = height },
  normal = { count = 3, call = normal, footprint = FOOTPRINT },
  bump = { count = 1, call = height, derivatives = SLOPES, footprint = FOOTPRINT },
  shade = { count = 3, call = shade, footprint = FOOTPRINT },
  sky = { count = 3, call = function(fn, inputs) return color(fn(vector(inputs, P), inputs[TIME])) end },
  volume = { count = 3, call = volume },
  distance = { count = 1, call = distance },
  height = { count = 1, call = function(fn, inputs) return number(fn(inputs[P], inputs[P + 2])) end },
  gradient = { count = 1, call = distance, derivatives = { P, P + 1, P + 2 } },
  camera = { count = 6, call = camera },
  filter = { count = 4, call = filter },
}
