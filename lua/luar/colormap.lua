--- Colour maps for data. Each follows arcs of helices in Oklab (Ottosson, 2020) at a constant speed, so
--- that equal steps in the data are equal steps in lightness and in perceived colour. The arcs are about as
--- colourful as sRGB allows.
local check = require "luar.check"
local core = require "luar.core"
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

local abs, cos, sin, max, min, rad = math.abs, math.cos, math.sin, math.max, math.min, math.rad

--- The ends are a lightness, a chroma and a hue in degrees. Seen along the axis of lightness, the arc is
--- part of a circle, and its direction turns by `turn` degrees.
---@return fun(t: number): number, number, number
local function arc(from, to, turn)
  local function a_and_b(color) return color[2] * cos(rad(color[3])), color[2] * sin(rad(color[3])) end
  local a0, b0 = a_and_b(from)
  local a1, b1 = a_and_b(to)
  local offset = 0.5 / math.tan(rad(turn) / 2) -- of the centre from the chord, in lengths of the chord
  local center_a, center_b = (a0 + a1) / 2 - (b1 - b0) * offset, (b0 + b1) / 2 + (a1 - a0) * offset
  local radius = math.sqrt((a0 - center_a) ^ 2 + (b0 - center_b) ^ 2)
  local start, sweep = math.atan(b0 - center_b, a0 - center_a), rad(turn)
  return function(t)
    local angle = start + sweep * t
    return from[1] + (to[1] - from[1]) * t, center_a + radius * cos(angle), center_b + radius * sin(angle)
  end
end

--- Both halves have the same lightness and chroma at the same distance from the middle.
local function diverging(low, high)
  return function(t)
    if t < 0.5 then return low(abs(2 * t - 1)) end
    return high(abs(2 * t - 1))
  end
end

local NEUTRAL = { 0.97, 0, 0 }
local MAPS = {
  aurora = arc({ 0.28, 0.14, 310 }, { 0.92, 0.18, 110 }, -155),
  ember = arc({ 0.16, 0.06, 290 }, { 0.96, 0.08, 105 }, 280),
  ice = arc({ 0.18, 0.1, 285 }, { 0.97, 0.03, 205 }, -230),
  grey = function(t) return t, 0, 0 end,
  diverging = diverging(arc(NEUTRAL, { 0.42, 0.16, 266 }, 120), arc(NEUTRAL, { 0.42, 0.16, 20 }, -120)),
}

local function linear_rgb(lightness, a, b)
  local long = lightness + 0.3963377774 * a + 0.2158037573 * b
  local medium = lightness - 0.1055613458 * a - 0.0638541728 * b
  local short = lightness - 0.0894841775 * a - 1.2914855480 * b
  long, medium, short = long * long * long, medium * medium * medium, short * short * short
  return vec3(4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
    -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
    -0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short)
end

---@param name? "aurora"|"ember"|"ice"|"grey"|"diverging" "aurora" by default
---@param from? number the value that gets the first colour, 0 by default
---@param to? number the one that gets the last, 1 by default
---@return fun(value: number): luar.Vec3
return function(name, from, to)
  local what = "pattern.colormap"
  local map = MAPS[check.value(what, "the name", check.one_of(tables.sorted_keys(MAPS)), name or "aurora")]
  from = check.value(what, "from", check.number, from or 0)
  to = check.value(what, "to", check.number, to or 1)
  local scale = from == to and 0 or 1 / (to - from)
  return function(value)
    if type(value) ~= "number" then core.raise_wrong_value(what, "the value", "a number", value) end
    return linear_rgb(map(min(1.0, max(0.0, (value - from) * scale))))
  end
end
