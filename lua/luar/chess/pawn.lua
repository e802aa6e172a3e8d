--- The pawn: a sphere on a cone.
local luar = require "luar"
local piece = require "luar.chess.piece"

local foot, ankle = piece.foot(0.29)
local body = luar.cone{ from = { 0, ankle, 0 }, to = { 0, 0.56, 0 }, radius = 0.165, top_radius = 0.062 }
local head = luar.sphere{ center = { 0, 0.685, 0 }, radius = 0.145 }

return piece.new("pawn", foot | body | piece.collar(0.535, 0.16, 0.06) | head)
