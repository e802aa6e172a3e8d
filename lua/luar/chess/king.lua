--- The king: a cross on a paraboloid crown. Its body is five quadrics of revolution with C1 joins.
local luar = require "luar"
local piece = require "luar.chess.piece"

--- One quadric of revolution from each point { radius, y } to the next, each leaving at the slope at which
--- the last arrived. On such a quadric the radius squared is a parabola in y.
--- `flare` is d radius / d y at the start.
local function chain(flare, points)
  local links, slope = {}, 2 * points[1][1] * flare
  for i = 2, #points do
    local start, height = points[i - 1][1] ^ 2, points[i][2] - points[i - 1][2]
    local bend = (points[i][1] ^ 2 - start - slope * height) / height ^ 2
    local link = luar.quadric{ xx = 1, zz = 1, yy = -bend, y = -slope, c = -start }
      & luar.quadric{ yy = 1, y = -height }
    links[#links + 1] = link:translate(0, points[i - 1][2], 0)
    slope = slope + 2 * bend * height
  end
  return luar.group(links)
end

local foot, ankle = piece.foot(0.39)
local body = chain(-0.62, {
  { 0.245, ankle }, { 0.196, 0.3 }, { 0.15, 0.43 }, { 0.115, 0.62 }, { 0.1, 0.83 }, { 0.115, 1.06 },
})
local collars = piece.collar(1.02, 0.235, 0.07) | piece.collar(1.095, 0.16, 0.055)

local BRIM = 1.42
local crown = luar.quadric.paraboloid():scale(0.215, BRIM - 1.04, 0.215):translate(0, 1.04, 0)
  & luar.plane{ point = { 0, BRIM, 0 } }
local dome = piece.collar(BRIM, 0.215, 0.1) | piece.collar(BRIM + 0.055, 0.075, 0.05)

local arm = luar.cone{ from = { 0, 0.125, 0 }, to = { 0, 0, 0 }, radius = 0.062, top_radius = 0.022 }
  :scale(1, 1, 0.6)
local cross = luar.sphere{ radius = 0.042 }
for quarter = 1, 4 do cross = cross | arm:rotate(90 * quarter, { 0, 0, 1 }) end

return piece.new("king", foot | body | collars | crown | dome | cross:translate(0, BRIM + 0.19, 0))
