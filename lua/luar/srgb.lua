--- The linear light that a screen shows for a level from 0 to 1. Compiled functions can call it.
---@param shown number
---@return number
return function(shown)
  return shown <= 0.04045 and shown / 12.92 or ((shown + 0.055) / 1.055) ^ 2.4
end
