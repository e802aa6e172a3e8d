--- Balls of textured plastic, metal and lacquer on a varnished floor, in a corner lit by two lamps.
local Model = require "scenes.model"
local harness = require "harness"
local luar = require "luar"

local vec3 = luar.vec3

local TEXTURE_SIZE = 1024

--- Saves the picture of a function over a unit square, and gives its path.
local function texture(name, color_at)
  local path, scene = harness.path(name .. ".png"), luar.scene()
  scene:add(luar.sphere())
  local blank = scene:render{ size = { TEXTURE_SIZE, TEXTURE_SIZE }, mode = "flat", samples = 1 }
  blank:filter(function(_, pixel) return color_at(vec3(pixel.uv.u, pixel.uv.v, 0.5)) end):save(path)
  return path
end

local function still_life()
  local model = Model.new{ eye = vec3(5, 4.5, 7), target = vec3(0, 0, 0), fov = 40, sky = { 0.2, 0.2, 0.25 } }
  local grain = texture("grain", function(p) return vec3(1, 1, 1) * (0.7 + 0.4 * luar.noise.fbm(24 * p)) end)
  local veins = texture("veins", luar.pattern.marble{ size = 0.12 })
  local function paint(color, roughness, metallic, coat)
    model:paint{ kind = "principled", color = color, roughness = roughness, metallic = metallic, coat = coat,
      color_map = veins, roughness_map = grain }
  end
  model:lamp(vec3(-3.5, 6, 2), vec3(2.5, 0, 0), vec3(0, 0, 2.5), { 22, 20, 17 })
  model:lamp(vec3(4, 5, -2), vec3(0.6, 0, 0), vec3(0, 0, 0.6), { 70, 80, 100 })
  paint({ 0.5, 0.3, 0.15 }, 0.7, 0, 1)
  model:floor(0, 40)
  paint({ 0.7, 0.7, 0.7 }, 0.9, 0, 0)
  model:quad(vec3(-4, 0, -4), vec3(12, 0, 0), vec3(0, 5, 0))
  model:quad(vec3(-4, 0, -4), vec3(0, 5, 0), vec3(0, 0, 12))
  math.randomseed(1)
  local random = math.random
  for i = 0, 35 do
    local is_metal, is_coated, radius = i % 3 == 0, i // 2 % 2 == 0, 0.35 + 0.15 * random()
    local least = is_metal and 0.6 or 0.1
    local function channel() return least + (0.9 - least) * random() end
    local color = { channel(), channel(), channel() }
    paint(color, 0.3 + 0.5 * random(), is_metal and 1 or 0, is_coated and 1 or 0)
    model:sphere(vec3(1.15 * (i // 6 - 2.5), radius + 0.005, 1.15 * ((i + i // 6) % 6 - 2.5)), radius)
  end
  return model
end

return { { name = "coated", make = still_life } }
