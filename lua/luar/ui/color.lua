--- Between luar's linear colours, what a screen shows, and hue, saturation and value.
local srgb = require "luar.srgb"
local vec3 = require "luar.vec3"

local color = {}

local function shown(light) return srgb.from_linear(math.min(light, 1)) end

local function byte(fraction) return math.floor(fraction * 255 + 0.5) end

--- As the painters take it: 0xRRGGBBAA.
---@param light luar.Vec3
---@param opacity? number
---@return integer
function color.pack(light, opacity)
  local rgb = byte(shown(light.x)) << 16 | byte(shown(light.y)) << 8 | byte(shown(light.z))
  return rgb << 8 | byte(opacity or 1)
end

--- Each runs from 0 to 1. A grey has no hue, and black has no saturation.
---@param light luar.Vec3
---@return number? hue, number? saturation, number value
function color.to_hsv(light)
  local r, g, b = shown(light.x), shown(light.y), shown(light.z)
  local value = math.max(r, g, b)
  local range = value - math.min(r, g, b)
  if range < 1e-9 then return nil, value > 0 and 0 or nil, value end
  local sixths = value == r and (g - b) / range or value == g and 2 + (b - r) / range or 4 + (r - g) / range
  return sixths / 6 % 1, range / value, value
end

---@return luar.Vec3
function color.from_hsv(hue, saturation, value)
  local function channel(sixths)
    local turned = (sixths + 6 * hue) % 6
    return srgb.to_linear(value * (1 - saturation * math.max(0, math.min(turned, 4 - turned, 1))))
  end
  return vec3(channel(5), channel(3), channel(1))
end

return color
