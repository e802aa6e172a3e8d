--- A figure from a table of points: the Lorenz attractor, in a corner of dark graph paper.
local luar = require "luar"

local GRID = 5
local points = luar.load("../assets/lorenz.csv"):with(luar.material.plastic{}):rotate(50, { 0, 1, 0 })

local function on_grid(corner, round)
  return luar.vec3(round(corner.x / GRID), round(corner.y / GRID), round(corner.z / GRID)) * GRID
end

local min, max = points:bounds()
min, max = on_grid(min, math.floor) - { GRID, 0, 0 }, on_grid(max, math.ceil) + { GRID, 0, GRID }
local size = max - min

--- Of the three coordinates, one is on a line all over a wall. So ink goes where two are.
local paper = luar.material.matte{
  color = function(p)
    local lines = 0
    for _, coordinate in ipairs{ p.x, p.y, p.z } do
      if math.abs((coordinate + GRID / 2) % GRID - GRID / 2) < 0.07 then lines = lines + 1 end
    end
    return lines >= 2 and "#66748c" or "#303848"
  end,
}

local scene = luar.scene{
  camera = luar.camera{ eye = { 30, 44, 128 }, target = { 0, 23, 0 }, fov = 23 },
  sky = "#1c212c",
}
scene:add(points)
scene:add(luar.group{
  luar.quad{ corner = min, u = { 0, 0, size.z }, v = { size.x, 0, 0 } },
  luar.quad{ corner = min, u = { size.x, 0, 0 }, v = { 0, size.y, 0 } },
  luar.quad{ corner = min, u = { 0, size.y, 0 }, v = { 0, 0, size.z } },
  material = paper,
})
scene:add(luar.light.sun{ direction = { 0.35, 0.8, 0.7 }, intensity = 3.2, angle = 3 })
scene:add(luar.light.sun{
  direction = { 1, 0.3, 0.8 }, color = "#dbe6ff", intensity = 1.2, angle = 40, visible = false,
})
return scene
