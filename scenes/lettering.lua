-- Text and extrusions: bevelled letters, an engraved slab, gears from points and a heart from SVG path data.
local luar = require "luar"

local M, X, Y = luar.material, { 1, 0, 0 }, { 0, 1, 0 }

local function ring(x, y, count, radius_at)
  local points = {}
  for i = 1, count do
    local angle = 2 * math.pi * i / count
    points[i] = { x + radius_at(angle) * math.cos(angle), y + radius_at(angle) * math.sin(angle) }
  end
  return points
end

local function hole(x, y, radius) return ring(x, y, 48, function() return radius end) end

local function gear(teeth, material)
  local radius = teeth / 22
  local function rim(angle) return radius + 0.06 * math.max(-1, math.min(1, 2 * math.cos(teeth * angle))) end
  local outline = { ring(0, 0, 16 * teeth, rim), hole(0, 0, radius / 7) }
  for _, center in ipairs(ring(0, 0, 6, function() return 0.52 * radius end)) do
    table.insert(outline, hole(center[1], center[2], radius / 5))
  end
  return luar.extrude{ outline = outline, depth = 0.12, bevel = 0.014, smooth = 15, material = material }
end

local HEART = "M0 9C-3 6-9 2-9-3a4.6 4.6 0 0 1 9-1.4A4.6 4.6 0 0 1 9-3c0 5-6 9-9 12z"
local ruby = M.glass{ absorption = { 0.2, 9, 6 } }
local heart = luar.extrude{ outline = HEART, depth = 4.4, bevel = 1.8, material = ruby }
  :translate(0, -9, -2.2):scale(0.075, -0.075, 0.075)

local title = luar.text{
  text = "luar", size = 2.3, depth = 0.42, bevel = 0.045, align = "center",
  material = M.gold{ roughness = 0.25 },
}

-- The letters' fronts lie exactly in the face of the slab, and the cut takes their material.
local slab = luar.box{ min = { -3.7, -0.62, -1.2 }, max = { 3.7, 0, 1.2 }, round = 0.025 }:with(M.slate())
local motto = luar.text{
  text = "OUTLINES  &  TEXT", size = 0.4, depth = 0.02, align = "center",
  material = M.matte{ color = "#f4e6c4" },
}

local function studio(direction)
  local height = math.max(direction.y, 0)
  return luar.vec3(0.16, 0.17, 0.2) + luar.vec3(0.55, 0.52, 0.48) * height
end

local scene = luar.scene{
  camera = { eye = { -3, 3.1, 14 }, target = { -0.05, 0.42, 0 }, fov = 17 },
  sky = studio,
  render = { tone_map = "filmic" },
}
scene:add(slab - motto:translate(0, -0.455, 1.18))
scene:add(title:translate(0, 0, -0.1))
scene:add(heart:rotate(12, Y):translate(2.7, 0, 0.2))
scene:add(gear(18, M.copper{ roughness = 0.3 }):rotate(20, Y):translate(-2.8, 0.87, -0.55))
scene:add(gear(11, M.silver{ roughness = 0.3 }):rotate(-90, X):translate(-2.6, 0, 0.55))
scene:add(luar.plane{ point = { 0, -0.62, 0 }, material = M.matte{ color = "#5d6068" } })
scene:add(luar.light.area{ position = { -8, 8, 8 }, target = { 0, 0, 0 }, size = { 6, 6 }, intensity = 230 })
scene:add(luar.light.area{ position = { 4, 1.5, 16 }, target = { 0, 1, 0 }, size = { 9, 4 }, intensity = 95 })
scene:add(luar.light.area{ position = { 8, 6, -5 }, target = { 0, 0, 0 }, size = { 3, 6 }, intensity = 90 })
return scene
