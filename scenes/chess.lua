-- A chess set of plastic, silver, gold, gemstone and glass, a few moves into a game.
local chess = require "luar.chess"
local luar = require "luar"

local material, pattern, vec3 = luar.material, luar.pattern, luar.vec3

local POSITION = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R"

-- The gradient of this height tilts the normal, which dents the knights and bishops.
local function dents(p)
  return 0.004 * luar.noise.perlin(p * 22)
end

local white = {
  pawn = material.plastic{ color = "#f0e4cc", specular = 0.1 },
  knight = material.plastic{ color = "#f0e4cc", specular = 0.1, bump = dents },
  bishop = material.silver{ bump = dents },
  rook = material.glass{ ior = 1.77, absorption = { 0.2, 9, 5 } }, -- ruby
  queen = material.gold(),
  king = material.glass{ ior = 1.5 },
}
local black = {
  pawn = material.plastic{ color = "#1f2c44", specular = 0.1 },
  knight = material.plastic{ color = "#1f2c44", specular = 0.1, bump = dents },
  bishop = material.metal{ color = "#8d94a0", bump = dents }, -- tarnished silver
  rook = material.glass{ ior = 1.77, absorption = { 8, 3.5, 0.2 } }, -- sapphire
  queen = material.metal{ color = "#f0a878" }, -- rose gold
  king = material.glass{ ior = 1.5, absorption = { 1.6, 1.2, 0.8 } },
}

local KEY, RIM = vec3(-0.5, 0.9, 0.75):unit(), vec3(0.5, 0.6, -0.9):unit()

-- A dim room with two windows, for the metal and the glass to catch.
local function room(direction)
  local function window(towards, edge)
    return pattern.smoothstep(edge, edge + 0.06, direction:dot(towards))
  end
  local walls = pattern.mix("#20242c", "#9aa3b2", pattern.smoothstep(0, 0.6, direction.y))
  return walls + vec3(2.4, 2.2, 1.9) * window(KEY, 0.86) + vec3(1, 1.2, 1.5) * window(RIM, 0.88)
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 9.5, 5.2, 8.5 }, target = { 0.3, -0.3, 0.4 }, fov = 28 },
  sky = room,
}
scene:add(chess.board())
scene:add(chess.position(POSITION, { white = white, black = black }))
scene:add(luar.plane{ point = { 0, -0.32, 0 }, material = material.matte{ color = "#39414d" } })
scene:add(luar.light.sun{ direction = KEY, color = "#fff1dc", intensity = 2 })
scene:add(luar.light.sun{ direction = RIM, color = "#cfe0ff", intensity = 0.8 })
return scene
