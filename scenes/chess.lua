-- A chess set of plastic, silver, gold, gemstone and glass, a few moves into a game.
local chess = require "luar.chess"
local luar = require "luar"

local material, pattern, vec3 = luar.material, luar.pattern, luar.vec3

local POSITION = "r3k2r/1pp1qppp/p1np1n2/2b1p2b/2B1P2B/P1NP1N2/1PP1QPPP/R3K2R"

-- The gradient of this height tilts the normal, which dents the knights and bishops.
local function dents(p)
  return 0.003 * luar.noise.perlin(p * 17)
end

local white = {
  pawn = material.plastic{ color = "#e8dbc2" },
  knight = material.plastic{ color = "#e8dbc2", bump = dents },
  bishop = material.silver{ bump = dents },
  rook = material.glass{ ior = 1.77, absorption = { 0.2, 9, 5 } }, -- ruby
  queen = material.gold(),
  king = material.glass{ ior = 1.5 },
}
local black = {
  pawn = material.plastic{ color = "#202942" },
  knight = material.plastic{ color = "#202942", bump = dents },
  bishop = material.metal{ color = "#a4aab6", bump = dents }, -- tarnished silver
  rook = material.glass{ ior = 1.77, absorption = { 8, 3.5, 0.2 } }, -- sapphire
  queen = material.metal{ color = "#f0a878" }, -- rose gold
  king = material.glass{ ior = 1.5, absorption = { 1.6, 1.2, 0.8 } },
}

local KEY, RIM = vec3(0.3, 0.8, 0.9):unit(), vec3(0.55, 0.7, -0.7):unit()

-- A dim room with two windows, for the metal and the glass to catch.
local function room(direction)
  local function window(towards, edge)
    return pattern.smoothstep(edge, edge + 0.05, direction:dot(towards))
  end
  local walls = pattern.mix("#23272e", "#85817e", pattern.smoothstep(0, 0.3, direction.y))
  return walls + vec3(1.7, 1.55, 1.3) * window(KEY, 0.88) + vec3(0.9, 1.05, 1.3) * window(RIM, 0.9)
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 12.4, 5.6, 5.2 }, target = { 1.1, 0, -0.02 }, fov = 24.5 },
  sky = room,
  ambient = 0.2,
}
scene:add(chess.board())
scene:add(chess.position(POSITION, { white = white, black = black }))
scene:add(luar.plane{ point = { 0, -0.32, 0 }, material = material.matte{ color = "#4d5866" } })
scene:add(luar.light.spot{
  position = KEY * 16, angle = 62, softness = 0.7, color = "#fff1dc", intensity = 740,
})
scene:add(luar.light.spot{
  position = RIM * 16, angle = 70, softness = 0.9, color = "#d5e3ff", intensity = 220,
})
return scene
