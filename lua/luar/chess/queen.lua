--- The queen: a hyperboloid waist, and a coronet whose points are left by subtracting eight shapes.
local luar = require "luar"
local piece = require "luar.chess.piece"

--- A hyperboloid between two heights, which is `narrowest` in radius at `waist` and `widest` at `from`.
local function hyperboloid(from, to, widest, waist, narrowest)
  local stretch = math.abs(waist - from) / math.sqrt((widest / narrowest) ^ 2 - 1)
  local slab = luar.quadric.slab():scale(1, (to - from) / 2, 1):translate(0, (from + to) / 2, 0)
  return luar.quadric.hyperboloid():scale(narrowest, stretch, narrowest):translate(0, waist, 0) & slab
end

local foot, ankle = piece.foot(0.38)
local skirt = luar.lathe{ profile = { { 0.24, ankle }, { 0.187, 0.28 }, { 0.16, 0.36 } } }
local waist = hyperboloid(0.36, 0.98, 0.16, 0.8, 0.082) | piece.collar(0.36, 0.175, 0.035)
local collars = piece.collar(0.93, 0.22, 0.065) | piece.collar(1, 0.15, 0.05)

local flare = hyperboloid(1.4, 1, 0.245, 1.08, 0.105)
local hollow = luar.sphere{ center = { 0, 1.56, 0 }, radius = 0.27 }
local bites = piece.around(8, luar.sphere{ center = { 0.25, 1.41, 0 }, radius = 0.088 })
local pearls = piece.around(8, luar.sphere{ center = { 0.228, 1.4, 0 }, radius = 0.026 })
  :rotate(22.5, { 0, 1, 0 })
local cap = luar.sphere():scale(0.125, 0.14, 0.125):translate(0, 1.3, 0)
local finial = luar.sphere{ center = { 0, 1.475, 0 }, radius = 0.048 }

return piece.new("queen", foot | skirt | waist | collars | flare - hollow - bites | pearls | cap | finial)
