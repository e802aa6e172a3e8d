--- A volume over a floor, under a sun and an even sky.
local Model = require "scenes.model"
local vec3 = require("luar").vec3

---@param volume bench.Volume
local function outdoors(volume)
  local model = Model.new{ eye = vec3(1.5, 1.2, 4), target = vec3(), fov = 34, sky = { 0.2, 0.25, 0.35 } }
  model.sun = { direction = vec3(-1, 1, 0.3), irradiance = { 3, 3, 3 }, degrees = 1 }
  model.volume = volume
  model:paint{ kind = "matte", color = { 0.3, 0.3, 0.3 } }
  model:floor(-1.01, 200)
  return model
end

local function cloud()
  return outdoors{
    scale = 15, color = { 0.98, 0.98, 0.98 }, anisotropy = 0.5, cloud = { frequency = 2, octaves = 5 },
  }
end

--- The walls of a gyroid, which fade towards the edge of a ball.
local function gyroid(x, y, z)
  local sin, cos, max = math.sin, math.cos, math.max
  local level = sin(9 * x) * cos(9 * y) + sin(9 * y) * cos(9 * z) + sin(9 * z) * cos(9 * x)
  return max(1 - 4 * level * level, 0) * max(1 - x * x - y * y - z * z, 0)
end

local function grid()
  return outdoors{
    scale = 40, color = { 0.9, 0.8, 0.6 }, anisotropy = 0, grid = { size = 256, value = gyroid },
  }
end

---@type { name: string, work: string, make: (fun(): bench.Model), peer: string, target: number }[]
return {
  { name = "cloud", work = "A cloud of five octaves", make = cloud, peer = "cycles", target = 5 },
  { name = "grid", work = "A grid of 256³", make = grid, peer = "ospray", target = 2 },
}
