-- Glass kings and gemstone rooks in low sunlight. The caustics need no setting: photons find the glass.
local chess = require "luar.chess"
local luar = require "luar"

local glass = luar.material.glass

local function dusk(direction)
  return luar.pattern.mix("#2a3144", "#66748f", luar.pattern.smoothstep(0, 0.7, direction.y))
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 2.9, 3.5, 5.6 }, target = { 0.1, 0.52, 0.1 }, fov = 26.5, aperture = 0.04 },
  sky = dusk,
  render = { tone_map = "filmic" },
}
scene:add(chess.board())
local crystal = glass{ ior = 1.45, dispersion = 0.008 }
local ruby = glass{ ior = 1.45, absorption = { 0.05, 5, 3 } }
local sapphire = glass{ ior = 1.45, absorption = { 6, 2.2, 0.05 } }

-- A piece on its side is a lens just above the board. It rests on its foot, of that radius, and its head.
local function toppled(piece, radius, tilt, heading)
  return piece:translate(radius, 0, 0):rotate(90 + tilt, { 0, 0, 1 }):rotate(heading, { 0, 1, 0 })
end

local pieces = luar.group{
  chess.king{ material = crystal }:translate(chess.square "d5"),
  toppled(chess.king{ material = crystal }, 0.39, 6.4, 215):translate(-0.35, 0, 1.15),
  chess.rook{ material = ruby }:translate(-1.75, 0, 0.45),
  toppled(chess.rook{ material = sapphire }, 0.35, 5.4, 235):translate(0.35, 0, -0.95),
}
-- Glass on wood has a film of air under it, which mirrors.
scene:add(pieces:translate(0, 0.002, 0))
scene:add(luar.light.sun{ direction = { -1, 0.72, -0.25 }, color = "#fff0da", intensity = 6.5, angle = 0.5 })
return scene
