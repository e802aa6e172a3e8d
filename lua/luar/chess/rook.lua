--- The rook: a round tower with battlements. It is one closed solid, so it can be cut from a gemstone.
local luar = require "luar"
local piece = require "luar.chess.piece"

local foot, ankle = piece.foot(0.35)
local tower = luar.lathe{ profile = {
  { 0.225, ankle }, { 0.18, 0.38 }, { 0.165, 0.68 }, { 0.165, 0.68 },
  { 0.21, 0.71 }, { 0.245, 0.77 }, { 0.245, 0.77 }, { 0.255, 1 },
} }
local well = luar.cylinder{ from = { 0, 0.87, 0 }, to = { 0, 1, 0 }, radius = 0.165 }
local crenels = piece.around(3, luar.box{ center = { 0, 1, 0 }, size = { 0.6, 0.18, 0.085 } })

return piece.new("rook", foot | tower - well - crenels)
