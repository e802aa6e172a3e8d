--- The efficiency of a path tracer: 1 / (seconds × relative mean squared error).
local luar = require "luar"

local DARK = 0.01 -- keeps the darkest pixels from ruling the error

local function channels_of(take)
  local image, channels = luar.image(take.picture), {}
  local last = image.width * image.height - 1
  for i = 0, last do
    local place = take.upside_down and last - i or i
    channels[3 * i + 1], channels[3 * i + 2], channels[3 * i + 3] =
      image:get(place % image.width, place // image.width)
  end
  return channels
end

--- Half the squared difference of two pictures is the variance of one.
---@param takes bench.Take[]
---@return { seconds: number, error: number, brightness: number, efficiency: number }
return function(takes)
  local first, second, error, brightness = channels_of(takes[1]), channels_of(takes[2]), 0, 0
  for i, a in ipairs(first) do
    local mean = (a + second[i]) / 2
    error, brightness = error + (a - second[i]) ^ 2 / 2 / (mean ^ 2 + DARK), brightness + mean
  end
  local seconds = math.min(takes[1].seconds, takes[2].seconds)
  error, brightness = error / #first, brightness / #first
  return { seconds = seconds, error = error, brightness = brightness, efficiency = 1 / (seconds * error) }
end
