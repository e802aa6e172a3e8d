--- Interiors, whose light is hard for a path to find. Metres.
local Model = require "scenes.model"
local vec3 = require("luar").vec3

local WALL = 0.1

local function paint(model, r, g, b)
  model:paint{ kind = "matte", color = { r, g or r, b or r } }
end

--- A wall at x, facing along x, with a hole from `low` to `high`, each as { y, z }.
local function pierced_wall(model, x, height, depth, low, high)
  local function part(y0, z0, y1, z1)
    if y1 > y0 then model:box(vec3(x, y0, z0), vec3(x + WALL, y1, z1)) end
  end
  part(0, 0, height, low[2])
  part(0, high[2], height, depth)
  part(0, low[2], low[1], high[2])
  part(high[1], low[2], height, high[2])
end

--- All of a room from the origin to `size`, but for the wall at x = 0.
local function shell(model, size)
  paint(model, 0.45, 0.33, 0.22)
  model:box(vec3(-WALL, -WALL, -WALL), vec3(size.x + WALL, 0, size.z + WALL))
  paint(model, 0.75, 0.74, 0.7)
  model:box(vec3(-WALL, size.y, -WALL), size + vec3(WALL, WALL, WALL))
  model:box(vec3(size.x, 0, 0), vec3(size.x + WALL, size.y, size.z))
  model:box(vec3(-WALL, 0, -WALL), vec3(size.x + WALL, size.y, 0))
  model:box(vec3(-WALL, 0, size.z), size + vec3(WALL, 0, WALL))
end

local function desk(model, x, z)
  model:box(vec3(x, 0.7, z), vec3(x + 1.4, 0.74, z + 0.7))
  for _, along in ipairs{ 0.03, 1.33 } do
    model:box(vec3(x + along, 0, z + 0.05), vec3(x + along + 0.04, 0.7, z + 0.65))
  end
end

local function furnish(model, x)
  paint(model, 0.5, 0.25, 0.1)
  desk(model, x + 1.2, 1.3)
  paint(model, 0.15, 0.3, 0.45)
  model:box(vec3(x + 2.6, 0, 0.02), vec3(x + 3.7, 1.9, 0.5))
  paint(model, 0.7, 0.15, 0.1)
  model:sphere(vec3(x + 1.7, 0.92, 1.65), 0.18)
end

--- The sun and the sky, through a solid pane of glass.
local function sunlit()
  local size, low, high = vec3(4.2, 2.6, 4.6), { 0.9, 1.1 }, { 2.2, 2.9 }
  local model = Model.new{ eye = vec3(3.7, 1.5, 4.3), target = vec3(1.2, 1, 1), fov = 60 }
  model.sky = { 1.2, 1.5, 2 }
  model.sun = { direction = vec3(-1, 0.7, 0.25):unit(), irradiance = { 18, 16, 13 }, degrees = 0.53 }
  shell(model, size)
  pierced_wall(model, -WALL, size.y, size.z, low, high)
  furnish(model, 0)
  model:paint{ kind = "glass", color = { 1, 1, 1 }, ior = 1.5 }
  model:box(vec3(-0.054, low[1] - 0.01, low[2] - 0.01), vec3(-0.048, high[1] + 0.01, high[2] + 0.01))
  return model
end

--- The only lamp is in the hall, behind a door that is open by a hand's width.
local function door()
  local size, hall, low, high = vec3(6, 2.6, 4.6), 1.8, { 0, 0.9 }, { 2.05, 1.8 }
  local model = Model.new{ eye = vec3(5.6, 1.5, 4.3), target = vec3(3, 1, 1), fov = 60 }
  model:lamp(vec3(0.6, 2.58, 2.6), vec3(0.5, 0, 0), vec3(0, 0, 0.5), { 3600, 3200, 2500 })
  shell(model, size)
  model:box(vec3(-WALL, 0, 0), vec3(0, size.y, size.z))
  pierced_wall(model, hall - WALL, size.y, size.z, low, high)
  paint(model, 0.6, 0.5, 0.4)
  model:quad(vec3(hall, 0, high[2]), vec3(0.14, 0, -0.89), vec3(0, high[1], 0))
  furnish(model, hall + 0.3)
  return model
end

--- 80 offices, each with four lamps. Doorways join them in rows, and the walls hide nearly every lamp.
local function offices()
  local columns, rows, side, height = 10, 8, 4, 2.6
  local model = Model.new{ eye = vec3(19.6, 1.5, 15.2), target = vec3(16, 1.1, 14), fov = 65 }
  local size = vec3(columns * side, height, rows * side)
  for office = 0, columns * rows - 1 do
    local x, z = office % columns * side, office // columns * side
    local warmth = 0.15 * (office % 3)
    for lamp = 0, 3 do
      local corner = vec3(x + 0.9 + lamp % 2 * 2, height - 0.02, z + 0.9 + lamp // 2 * 2)
      model:lamp(corner, vec3(0.25, 0, 0), vec3(0, 0, 0.25), { 30, 29 - 10 * warmth, 28 - 30 * warmth })
    end
    paint(model, 0.7, 0.72, 0.7)
    model:box(vec3(x - WALL, 0, z), vec3(x, height, z + 2.4))
    model:box(vec3(x - WALL, 0, z + 3.4), vec3(x, height, z + side))
    model:box(vec3(x - WALL, 2.05, z + 2.4), vec3(x, height, z + 3.4))
    if z > 0 then model:box(vec3(x, 0, z - WALL), vec3(x + side - WALL, height, z)) end
    paint(model, 0.5, 0.25, 0.1)
    desk(model, x + 0.5, z + 0.6)
  end
  shell(model, size)
  model:box(vec3(-2 * WALL, 0, 0), vec3(-WALL, height, size.z))
  return model
end

return { sunlit = sunlit, door = door, offices = offices }
