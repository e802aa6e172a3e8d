--- A shape that is only a distance function: a ball carved into a gyroid, with rounded edges.
local luar = require "luar"
local pattern = luar.pattern

local FREQUENCY = 6.5

--- Zero on a surface that parts space into two mazes of the same shape.
local function gyroid(p)
  local q = p * FREQUENCY
  return math.sin(q.x) * math.cos(q.y) + math.sin(q.y) * math.cos(q.z) + math.sin(q.z) * math.cos(q.x)
end

--- The intersection of two fields, with its edge rounded over a width.
local function rounded_intersection(a, b, width)
  local overlap = math.max(width - math.abs(a - b), 0)
  return math.max(a, b) + overlap ^ 2 / (4 * width)
end

local sculpture = luar.sdf{
  bounds = { { -1.05, -1.05, -1.05 }, { 1.05, 1.05, 1.05 } },
  distance = function(p)
    local wall = math.abs(gyroid(p)) / (1.75 * FREQUENCY) - 0.035 -- divided by the gyroid's steepest slope
    return rounded_intersection(wall, p:length() - 1, 0.05)
  end,
  material = luar.material.plastic{
    shininess = 500,
    color = function(p)
      local glaze = gyroid(p) > 0 and "#0f7d8c" or "#e0592a"
      return pattern.mix(glaze, "#f4efe4", pattern.smoothstep(0.965, 0.985, p:length()))
    end,
  },
}

local scene = luar.scene{
  camera = luar.camera{ eye = { 2.6, 2.6, 4.6 }, target = { 0, 0.92, 0 }, fov = 27 },
  sky = "#cfd6e0",
}
scene:add(sculpture:rotate(20, { 1, 0, 1 }):translate(0, 0.99, 0))
scene:add(luar.plane{ material = luar.material.matte{ color = "#9a9fa8" } })
scene:add(luar.light.sun{ direction = { -1, 2, 2 }, intensity = 2.2, angle = 8, visible = false })
return scene
