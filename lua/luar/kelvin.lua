--- The colour of a black body. It is plain Lua, to call or to compile.
local core = require "luar.core"
local vec3 = require "luar.vec3"

local COOLEST, HOTTEST = 1000, 40000

--- The Planckian locus in CIE 1960 coordinates: Krystek, "An Algorithm to Calculate Correlated Colour
--- Temperature" (1985).
local function chromaticity(t)
  local u = (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7))
    / (1 + t * (8.42420235e-4 + t * 7.08145163e-7))
  local v = (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8))
    / (1 + t * (t * 1.61456053e-7 - 2.89741816e-5))
  return u, v
end

--- Linear sRGB, with a luminance of 1. Temperatures past 1,000 and 40,000 give the colours of those.
---@param temperature number in kelvins
---@return luar.Vec3
return function(temperature)
  if not (type(temperature) == "number" and math.abs(temperature) < math.huge) then
    core.raise_wrong_value("luar.kelvin", "the temperature", "a finite number", temperature)
  end
  local u, v = chromaticity(math.min(math.max(temperature, COOLEST), HOTTEST))
  local x, z = 1.5 * u / v, (2 - 0.5 * u - 5 * v) / v -- of XYZ, where Y is 1
  local red = 3.2406 * x - 1.5372 - 0.4986 * z
  local green = -0.9689 * x + 1.8758 + 0.0415 * z
  local blue = math.max(0.0557 * x - 0.2040 + 1.0570 * z, 0) -- under 1,900 K, outside the gamut
  return vec3(red, green, blue) / (0.2126 * red + 0.7152 * green + 0.0722 * blue)
end
