--- The knight: a horse's head that faces +x, carved from spheres and cones.
local luar = require "luar"
local piece = require "luar.chess.piece"

local vec3 = luar.vec3
local Z = { 0, 0, 1 }

--- A smooth sweep through circles { x, y, radius }: spheres, and the cones that touch each and the next.
---@param width number across, as a share of the thickness seen from the side
---@param circles number[][]
local function limb(width, circles)
  local parts = {}
  for i, circle in ipairs(circles) do
    local center, radius, before = vec3(circle[1], circle[2], 0), circle[3], circles[i - 1]
    parts[#parts + 1] = luar.sphere{ center = center, radius = radius }
    if before then
      local start = vec3(before[1], before[2], 0)
      local sine = (before[3] - radius) / (center - start):length()
      local shift, cosine = (center - start):unit() * sine, math.sqrt(1 - sine ^ 2)
      parts[#parts + 1] = luar.cone{
        from = start + shift * before[3], radius = before[3] * cosine,
        to = center + shift * radius, top_radius = radius * cosine,
      }
    end
  end
  return luar.group(parts):scale(1, 1, width)
end

local function ellipsoid(size, degrees, center)
  return luar.sphere():scale(table.unpack(size)):rotate(degrees, Z):translate(center)
end

local function both_sides(shape)
  return shape | shape:scale(1, 1, -1)
end

local foot, ankle = piece.foot(0.35)

local neck = limb(0.7, {
  { 0.015, 0.32, 0.255 }, { -0.075, 0.6, 0.2 }, { -0.085, 0.78, 0.17 }, { -0.02, 0.92, 0.14 },
}) & luar.plane{ point = { 0, ankle, 0 }, normal = { 0, -1, 0 } }

local face = limb(0.82, { { 0.04, 0.93, 0.138 }, { 0.325, 0.755, 0.08 } })
local jaw = limb(0.9, { { 0.085, 0.835, 0.125 }, { 0.275, 0.685, 0.048 } })
local mouth = luar.cylinder{ from = { 0, 0, -0.2 }, to = { 0, 0, 0.2 } }
  :scale(0.1, 0.013, 1):rotate(-38, Z):translate(0.33, 0.685, 0)
local nostrils = both_sides(ellipsoid({ 0.028, 0.016, 0.022 }, -55, { 0.365, 0.778, 0.052 }))
local sockets = both_sides(ellipsoid({ 0.045, 0.025, 0.028 }, -30, { 0.125, 0.945, 0.108 }))
local eyes = both_sides(ellipsoid({ 0.03, 0.021, 0.022 }, -30, { 0.125, 0.945, 0.078 }))
local head = (face | jaw) - mouth - nostrils - sockets

local ear = luar.lathe{ profile = { { 0.03, 0 }, { 0.043, 0.055 }, { 0, 0.155 } } }
  - ellipsoid({ 0.026, 0.048, 0.02 }, 0, { 0.034, 0.085, 0.012 })
local ears = both_sides(ear:rotate(12, { 1, 0, 0 }):rotate(-12, Z):translate(-0.005, 1.01, 0.05))

local locks = {}
for i = 0, 10 do
  local angle = math.rad(104 + 11.5 * i)
  local root = { -0.02 + 0.235 * math.cos(angle), 0.59 + 0.43 * math.sin(angle), 0 }
  locks[#locks + 1] = ellipsoid({ 0.125, 0.074, 0.056 }, 150 + 9 * i, root)
end

return piece.new("knight", foot | neck | head | eyes | ears | luar.group(locks))
