--- The bishop: a slit mitre on a stem.
local luar = require "luar"
local piece = require "luar.chess.piece"

local foot, ankle = piece.foot(0.34)
local stem = luar.lathe{ profile = { { 0.205, ankle }, { 0.115, 0.38 }, { 0.075, 0.68 }, { 0.085, 0.82 } } }
local collars = piece.collar(0.7, 0.2, 0.06) | piece.collar(0.765, 0.135, 0.05)
local mitre = luar.lathe{ profile = {
  { 0.08, 0.79 }, { 0.14, 0.86 }, { 0.16, 0.945 }, { 0.12, 1.075 }, { 0.025, 1.2 },
} }
local slit = luar.box{ center = { 0, 0.15, 0 }, size = { 0.035, 0.3, 0.5 } }
  :rotate(-35, { 0, 0, 1 }):translate(0.01, 0.97, 0)
local finial = luar.sphere{ center = { 0, 1.23, 0 }, radius = 0.048 }

return piece.new("bishop", foot | stem | collars | mitre - slit | finial)
