--- The sRGB transfer function, on values from 0 to 1. It is in Lua so that compiled functions can call it.
local curve = require("luar.core").srgb

local srgb = {}

---@param encoded number
---@return number
function srgb.to_linear(encoded)
  if encoded <= curve.encoded_knee then return encoded / curve.slope end
  return ((encoded + curve.offset) / curve.scale) ^ curve.gamma
end

---@param linear number
---@return number
function srgb.from_linear(linear)
  if linear <= curve.linear_knee then return curve.slope * linear end
  return curve.scale * linear ^ (1 / curve.gamma) - curve.offset
end

return srgb
