--- A piece: a function that gives a shape. It stands on y = 0, about the y axis.
local luar = require "luar"

--- Points of { radius, y }: up the outside, over the lip, and down the inside.
local PROFILE = {
  { 0.17, 0 }, { 0.17, 0.025 }, { 0.17, 0.025 }, { 0.32, 0.2 }, { 0.38, 0.42 }, { 0.29, 0.65 },
  { 0.12, 0.79 }, { 0.085, 0.88 }, { 0.14, 1 },
  { 0.12, 1 }, { 0.065, 0.88 }, { 0.1, 0.78 }, { 0.27, 0.64 }, { 0.36, 0.42 }, { 0.3, 0.21 }, { 0.14, 0.05 },
}

---@param options { material: luar.Material?, height: number?, girth: number? } each size is 1 by default
---@return luar.Shape
return function(options)
  local height = options.height or 1
  local width = height * (options.girth or 1)
  local shape = luar.lathe{ profile = PROFILE }:scale(width, height, width)
  return luar.group{ shape, material = options.material }
end
