-- A chess set of lacquer, pearl, silver, gold, gemstone and glass, a few moves into a game.
local chess = require "luar.chess"
local luar = require "luar"

local material, pattern, vec3 = luar.material, luar.pattern, luar.vec3

local POSITION = "r3k2r/1pp1qpp1/p1np1n1p/2b1p2b/2B1PPPP/PPNPBN2/2PQ4/R2K2R1"

-- The gradient of this height tilts the normal, which dents the knights and bishops.
local function dents(depth)
  return function(p) return depth * luar.noise.worley(p * 12) ^ 2 end
end

local function lacquered(color, bump)
  return material.principled{ color = color, bump = bump, coat = 1, coat_roughness = 0.21 }
end

local white = {
  pawn = lacquered "#e8dec8",
  knight = material.pearl{ metallic = 0.5, coat_roughness = 0.21, bump = dents(0.005) },
  bishop = material.silver{ bump = dents(0.004) },
  rook = material.ruby{ size = 0.25 },
  queen = material.gold(),
  king = material.glass{ ior = 1.5 },
}
local black = {
  pawn = lacquered "#34467a",
  knight = lacquered("#34467a", dents(0.003)),
  bishop = material.metal{ color = "#a4aab6", bump = dents(0.004) }, -- tarnished silver
  rook = material.sapphire{ size = 0.25 },
  queen = material.copper{ size = 0.3, roughness = 0 },
  king = material.glass{ ior = 1.5, absorption = { 1.6, 1.2, 0.8 } },
}

-- A low sun from behind throws the caustics towards the eye, and a softer lamp lights the faces.
local SUN, FILL = vec3(-0.8, 0.42, 0.4):unit(), vec3(0.9, 0.8, 0.5):unit()

-- A dim room with two windows, for the metal and the glass to catch.
local function room(direction)
  local function window(towards, edge)
    return pattern.smoothstep(edge, edge + 0.05, direction:dot(towards))
  end
  local walls = pattern.mix("#1b1e25", "#5c5b60", pattern.smoothstep(0, 0.3, direction.y))
  return walls + vec3(1.3, 1.4, 1.65) * window(FILL, 0.88) + vec3(0.9, 0.75, 0.55) * window(SUN, 0.93)
end

local scene = luar.scene{
  camera = luar.camera{
    eye = { 10.8, 4.4, 7.2 }, target = { 0.4, 0.2, 0.68 }, fov = 21.8,
    aperture = 0.07, focus = 11.8,
  },
  sky = room,
  ambient = 0.26,
  render = { tone_map = "filmic", exposure = 0.3, noise = 0.015 },
}
scene:add(chess.board())
-- Glass on wood has a film of air under it, which mirrors.
scene:add(chess.position(POSITION, { white = white, black = black }):translate(0, 0.001, 0))
scene:add(luar.plane{ point = { 0, -0.32, 0 }, material = material.matte{ color = "#56647a" } })
scene:add(luar.light.spot{
  position = SUN * 20, angle = 60, softness = 0.8, color = "#ffe9cc", intensity = 3400,
})
scene:add(luar.light.spot{
  position = FILL * 16, angle = 70, softness = 0.9, color = "#dbe6ff", intensity = 130,
})
return scene
