-- Chess pieces of jade. The light behind them scatters through the stone, most where that is thin.
local chess = require "luar.chess"
local luar = require "luar"

local UP = { 0, 1, 0 }
local jade = luar.material.jade{ size = 0.5 }

local scene = luar.scene{
  camera = luar.camera{ eye = { 0.3, 0.85, 5 }, target = { 0, 0.55, 0 }, fov = 17, aperture = 0.09 },
  sky = { 0.008, 0.012, 0.016 },
  render = { tone_map = "filmic", bloom = 0.04 },
}
local pieces = luar.group{
  chess.board(),
  chess.knight{ material = jade }:rotate(190, UP):translate(chess.square "e4"),
  chess.pawn{ material = jade }:translate(chess.square "d5"),
  chess.rook{ material = jade }:translate(chess.square "f6"),
}
scene:add(pieces:translate(-chess.square "e4"):rotate(-3, UP):translate(0.15, 0, 0))
scene:add(luar.light.spot{
  position = { -0.1, 2.4, -3.4 }, target = { 0.2, 0.4, -0.4 }, radius = 0.25, angle = 84, softness = 0.9,
  color = luar.kelvin(7000), intensity = 250,
})
scene:add(luar.light.area{ position = { -4, 3, 3 }, size = { 1.2, 2.5 }, color = "#dce8ff", intensity = 20 })
return scene
