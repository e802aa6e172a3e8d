--- Blending, colour ramps and solid textures. All are plain Lua, to call or to compile.
local check = require "luar.check"
local core = require "luar.core"
local noise = require "luar.noise"
local results = require "luar.results"
local vec2 = require "luar.vector.vec2"
local vec3 = require "luar.vec3"

local abs, floor, max, min, sqrt = math.abs, math.floor, math.max, math.min, math.sqrt

local pattern = {}

---@alias luar.Pattern fun(p: luar.Vector, hit?: luar.SurfaceHit): luar.Vec3

local function color_of(...)
  local red, green, blue = results.color(...)
  return vec3(red, green, blue)
end

local function is_vector(v)
  return type(v) == "table"
    and type(v.x or v[1]) == "number" and type(v.y or v[2]) == "number" and type(v.z or v[3]) == "number"
end

-- These checks are compiled along with the patterns, which those of luar.check cannot be.
local function check_number(what, name, value)
  if type(value) ~= "number" then core.raise_wrong_value(what, name, "a number", value) end
end

local function check_vector(what, name, value)
  if type(value) ~= "number" and not is_vector(value) then
    core.raise_wrong_value(what, name, "a number or a vector", value)
  end
  return vec3(value)
end

local function check_color(what, name, value)
  local color = type(value) == "string" and core.read.color(value) or value
  if type(color) ~= "number" and not is_vector(color) then
    core.raise_wrong_value(what, name, "a number or a colour", value)
  end
  return vec3(color)
end

local function is_vec2(v)
  return getmetatable(v) == vec2.class
end

--- Exact at both ends, which `a + (b - a) * t` is not when one is much larger than the other.
local function lerp(a, b, t)
  return a * (1 - t) + b * t
end

--- `a` at 0 and `b` at 1. Two numbers give a number; colours in any form give a vector.
---@param a number|luar.Color|luar.Vec2
---@param b number|luar.Color|luar.Vec2
---@param t number
---@return any
function pattern.mix(a, b, t)
  if is_vec2(a) or is_vec2(b) then return lerp(vec2.new() + a, vec2.new() + b, t) end
  if type(a) ~= "number" or type(b) ~= "number" then
    a, b = check_color("pattern.mix", "a", a), check_color("pattern.mix", "b", b)
  end
  return lerp(a, b, type(t) == "number" and t or check_vector("pattern.mix", "t", t))
end

local function between(x, low, high)
  return min(max(x, low), high)
end

--- A vector is clamped coordinate by coordinate.
---@param x number|luar.Vector|luar.Vec2
---@param low? number|luar.Vector 0 by default
---@param high? number|luar.Vector 1 by default
---@return any
function pattern.clamp(x, low, high)
  low, high = low or 0.0, high or 1.0
  if type(x) == "number" and type(low) == "number" and type(high) == "number" then
    return between(x, low, high)
  end
  if is_vec2(x) then return (x --[[@as luar.Vec2]]):max(low):min(high) end
  local v = check_vector("pattern.clamp", "x", x)
  local a, b = check_vector("pattern.clamp", "low", low), check_vector("pattern.clamp", "high", high)
  return vec3(between(v.x, a.x, b.x), between(v.y, a.y, b.y), between(v.z, a.z, b.z))
end

--- Eases from 0, where x is at or before `from`, to 1 at `to`, which may be the lower of the two.
---@param from number
---@param to number
---@param x number
---@return number
function pattern.smoothstep(from, to, x)
  check_number("pattern.smoothstep", "from", from)
  check_number("pattern.smoothstep", "to", to)
  check_number("pattern.smoothstep", "x", x)
  if from == to then return x < from and 0.0 or 1.0 end
  local t = between((x - from) / (to - from), 0.0, 1.0)
  return t * t * (3 - 2 * t)
end

local mix, clamp, smoothstep = pattern.mix, pattern.clamp, pattern.smoothstep

local function read_stops(list)
  local stops = {}
  for i, stop in ipairs(check.value("pattern.ramp", "its argument", check.table, list)) do
    local at, color = (i - 1) / max(#list - 1, 1), stop
    if type(stop) == "table" and #stop == 2 then at, color = stop[1], stop[2] end
    at = check.value("pattern.ramp", "the place of stop " .. i, check.number, at)
    stops[i] = { at = at, color = check.value("pattern.ramp", "stop " .. i, check.color, color) }
    if i > 1 and at < stops[i - 1].at then
      check.raise("pattern.ramp: stop %d comes before stop %d", i, i - 1)
    end
  end
  if #stops == 0 then check.raise("pattern.ramp: give at least one colour") end
  return stops
end

--- Takes `{place, colour}` stops in order, or bare colours to spread from 0 to 1. Two stops at one place make
--- a sharp edge.
---@param list table
---@return fun(t: number): luar.Vec3
local function ramp(list)
  local stops = read_stops(list)
  return function(t)
    check_number("pattern.ramp", "the place", t)
    local red, green, blue = stops[1].color:unpack()
    for i = 2, #stops do
      local from, to = stops[i - 1], stops[i]
      local share = t < to.at and 0.0 or 1.0
      if to.at > from.at then share = clamp((t - from.at) * (1 / (to.at - from.at))) end
      local x, y, z = to.color:unpack()
      red, green, blue = lerp(red, x, share), lerp(green, y, share), lerp(blue, z, share)
    end
    return vec3(red, green, blue)
  end
end

--- Makes a constructor from a texture of unit size. Its colour fields each take a colour or a function.
---@param defaults table<string, luar.Color>
---@param texture fun(p: luar.Vec3, paint: fun(name: string): luar.Vec3): luar.Vec3
local function constructor(name, defaults, texture)
  local what, schema = "pattern." .. name, { size = check.positive }
  for field in pairs(defaults) do schema[field] = check.or_function(check.color) end
  return check.public(function(options)
    local fields = check.fields(what, options, schema)
    for field, color in pairs(defaults) do fields[field] = fields[field] or check.color(color) end
    local frequency = 1 / (fields.size or 1)
    return function(p, hit)
      return texture(check_vector(what, "the point", p) * frequency, function(field)
        local paint = fields[field]
        return type(paint) == "function" and color_of(paint(p, hit)) or paint
      end)
    end
  end)
end

--- p * frequency + shift, as noise takes it. Called from plain Lua, this is much quicker than the operators.
local function scale_and_shift(p, frequency, shift)
  return { x = p.x * frequency + shift, y = p.y * frequency + shift, z = p.z * frequency + shift }
end

local CELL_OFFSET = 2 ^ -10 -- a face that lies between two layers of cubes is then wholly in one

local function checker(p, paint)
  local parity = (floor(p.x + CELL_OFFSET) + floor(p.y + CELL_OFFSET) + floor(p.z + CELL_OFFSET)) * 0.5 % 1
  if parity == 0 then return paint("even") end
  return paint("odd")
end

--- Mixes in steps that look even, so that pale veins in a dark stone do not flood it.
local function blend(a, b, t)
  local function channel(from, to) return lerp(sqrt(from), sqrt(to), t) ^ 2 end
  return vec3(channel(a.x, b.x), channel(a.y, b.y), channel(a.z, b.z))
end

--- 1 on the surfaces where a field is zero, falling away softly on both sides.
local function vein(field, width)
  return 1 / (1 + (field / width) ^ 2)
end

--- Veins are level surfaces of noise, drawn out along one direction. They swell and fade as they go, stain
--- the stone around them, and have finer ones between.
local function marble(p, paint)
  local x, y, z = p.x, p.y, p.z
  local q = { x = 0.62 * x + 0.66 * y + 0.42 * z, y = 0.24 * y - 0.26 * x, z = 0.32 * z - 0.1 * x - 0.11 * y }
  local rough = noise.fbm(scale_and_shift(p, 2.3, 4.7), 5, 2.1, 0.56)
  local main = noise.perlin(scale_and_shift(q, 1.3, 0.37)) + 0.24 * rough
  local fine = noise.perlin(q.x * 3.1 + x * 0.6 + 7.3, q.y * 3.1 + y * 0.6 + 7.3, q.z * 3.1 + z * 0.6 + 7.3)
    + 0.38 * rough
  local strength = smoothstep(-0.45, 0.45, noise.perlin(scale_and_shift(p, 0.9, 13.1)))
  local veins = vein(main, 0.004 + 0.02 * strength) * (0.35 + 0.55 * strength)
    + vein(fine, 0.012) * (0.4 - 0.28 * strength)
  local stain = 0.3 * vein(main - 0.03, 0.13) * strength + 0.16 * smoothstep(-0.2, 0.9, rough)
  return blend(paint("color"), paint("vein"), 1 - (1 - clamp(veins)) * (1 - stain))
end

--- Growth rings about a trunk along z, which lies a little off the origin and leans, so that flat faces cut
--- them in arches. Each ring darkens slowly and ends sharply.
local function wood(p, paint)
  local along = vec3(p.x, p.y, p.z * 0.12)
  local x, y = p.x - 0.23, p.y + 0.83 + 0.07 * p.z
  local radius = sqrt(x * x + y * y) + 0.16 * noise.fbm(scale_and_shift(along, 1.4, 3.3), 3, 2.6, 0.3)
  local years = radius * 13 + 1.6 * noise.perlin(radius * 3.1, 0.4, 0.7)
  local fibres = noise.fbm({ x = p.x * 55 + 0.5, y = p.y * 55 + 0.5, z = p.z * 1.7 + 0.5 }, 2, 2.7, 0.8)
  local age = years + 0.09 * fibres
  local season = age % 1
  local late = season ^ 3 * smoothstep(1, 0.88, season) * (0.55 + 0.75 * noise.hash(age))
  local pores = smoothstep(0.3, 0.75, fibres)
  local shade = 0.2 + 0.75 * late + 0.25 * pores + 0.16 * fibres
    + 0.4 * noise.perlin(scale_and_shift(along, 2.9, 9.1))
  return mix(paint("light"), paint("dark"), clamp(shade))
end

--- Ragged crystals of feldspar and quartz, with smaller dark flakes that gather in drifts.
local function granite(p, paint)
  local grain = noise.fbm(scale_and_shift(p, 41, 0.3), 2)
  local warp = vec3(grain, noise.perlin(scale_and_shift(p, 47, 5.2)),
    noise.perlin(scale_and_shift(p, 43, 9.7)))
  local warped = p * 17 + warp * 0.5
  local _, _, crystal = noise.cells(warped)
  local _, _, flake = noise.cells(scale_and_shift(warped, 2.1, 3.5))
  local drift = 0.3 * noise.perlin(scale_and_shift(p, 9, 1.7))
  if flake + drift < 0.17 then return paint("fleck") * (0.6 + 5 * abs(flake)) end
  local mineral = crystal < 0.56 and paint("color") or paint("quartz")
  return mineral * (0.55 + 0.45 * (crystal * 37 % 1)) * (0.9 + 0.25 * grain)
end

pattern.ramp = check.public(ramp)
---@module "luar.colormap"
pattern.colormap = check.public(function(...) return require("luar.colormap")(...) end)

---@type fun(fields?: { even?: luar.SurfaceColor, odd?: luar.SurfaceColor, size?: number }): luar.Pattern
pattern.checker = constructor("checker", { even = "#e6e1d6", odd = "#30323a" }, checker)
---@type fun(fields?: { color?: luar.SurfaceColor, vein?: luar.SurfaceColor, size?: number }): luar.Pattern
pattern.marble = constructor("marble", { color = "#efede8", vein = "#3d414b" }, marble)
---@type fun(fields?: { light?: luar.SurfaceColor, dark?: luar.SurfaceColor, size?: number }): luar.Pattern
pattern.wood = constructor("wood", { light = "#c8965c", dark = "#5c3418" }, wood)
---@type fun(fields?: table<"color"|"quartz"|"fleck"|"size", luar.SurfaceColor>): luar.Pattern
pattern.granite = constructor("granite", {
  color = "#d3ab98", quartz = "#cfcdcb", fleck = "#1f1e21",
}, granite)

return pattern
