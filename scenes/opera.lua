-- The Opera Game: Paul Morphy against the Duke of Brunswick and Count Isouard, Paris, 1858.
--   luar render scenes/opera.lua -o opera.mp4
-- `--mode path` adds soft light and motion blur, and takes far longer. Any other game can go in GAME.
local chess = require "luar.chess"
local luar = require "luar"

local material, pattern, transform, vec3 = luar.material, luar.pattern, luar.transform, luar.vec3

local GAME = [[
1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5
10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0
]]
local PAUSE, MOVE, CARRY = 0.25, 0.65, 0.8 -- seconds
local UP, TABLE = vec3(0, 1, 0), -0.32
local BACK_RANK = { "rook", "knight", "bishop", "queen", "king", "bishop", "knight", "rook" }
local SIDES = {
  white = { heading = 70, way = 1, lost = 0, paint = material.plastic{ color = "#e6d5b3" } },
  black = { heading = -110, way = -1, lost = 0, paint = material.plastic{ color = "#8c1710" } },
}

local LAMP, WINDOW = vec3(-0.55, 0.75, 0.45):unit(), vec3(0.8, 0.7, -0.1):unit()

local function room(direction)
  local walls = pattern.mix("#151013", "#4d4140", pattern.smoothstep(0, 0.5, direction.y))
  return walls + vec3(1.1, 1.25, 1.6) * pattern.smoothstep(0.88, 0.94, direction:dot(WINDOW))
end

local scene = luar.scene{
  sky = room,
  ambient = { 0.3, 0.3, 0.34 },
  render = { mode = "whitted", tone_map = "filmic", shutter = 0.5, noise = 0.015 },
}
scene:add(chess.board())
scene:add(luar.plane{ point = { 0, TABLE, 0 }, material = material.matte{ color = "#1f3a30" } })
scene:add(luar.light.spot{
  position = LAMP * 20, angle = 70, softness = 0.9, color = "#ffe6c4", intensity = 2100,
})
scene:add(luar.light.point{ position = WINDOW * 20, color = "#cfdcff", intensity = 330 })

-- Each piece has a list of flights, which are all planned before the first frame.
local pieces, standing = {}, {}

local function shape_of(name, side)
  return chess[name]{ material = side.paint }:rotate(side.heading, UP)
end

local function set_up(name, side, square)
  local piece = { side = side, shape = shape_of(name, side), place = chess.square(square), flights = {} }
  piece.node, piece.home = scene:add(piece.shape), piece.place
  pieces[#pieces + 1], standing[square] = piece, piece
end

for i, name in ipairs(BACK_RANK) do
  local file = ("abcdefgh"):sub(i, i)
  set_up(name, SIDES.white, file .. 1)
  set_up("pawn", SIDES.white, file .. 2)
  set_up("pawn", SIDES.black, file .. 7)
  set_up(name, SIDES.black, file .. 8)
end

local function fly(piece, to, start, seconds, height)
  local flight = { from = piece.place, to = to, start = start, seconds = seconds, height = height }
  piece.flights[#piece.flights + 1], piece.place = flight, to
end

local function move_piece(from, to, start, height)
  standing[to], standing[from] = standing[from], nil
  fly(standing[to], chess.square(to), start, MOVE, height)
end

-- What is captured is lifted over the rest, and lined up behind the side that took it.
local function capture(square, start)
  local side = standing[square].side
  local place = vec3((side.lost % 8 * 0.9 - 3.2) * side.way, TABLE, -(5.4 + side.lost // 8 * 0.9) * side.way)
  fly(standing[square], place, start, CARRY + 0.2, 2.3)
  standing[square], side.lost = nil, side.lost + 1
end

local length = 1
for _, move in ipairs(chess.moves(GAME)) do
  if move.taken then capture(move.taken, length + 0.15) end
  move_piece(move.from, move.to, length, move.piece == "knight" and 1.9 or 0.08)
  if move.rook then move_piece(move.rook.from, move.rook.to, length + MOVE / 2, 1.8) end
  if move.promotion then
    local piece = standing[move.to]
    piece.promoted = { time = length + MOVE, shape = shape_of(move.promotion, piece.side) }
  end
  length = length + ((move.taken or move.rook) and CARRY + 0.35 or MOVE) + PAUSE
end
scene.animation = { length = length + 2.5, fps = 30 }

-- A piece rises before it sets out, and arrives before it lands.
local function place_at(piece, time)
  local place = piece.home
  for _, flight in ipairs(piece.flights) do
    local share = pattern.clamp((time - flight.start) / flight.seconds)
    if share == 0 then break end
    local lift = pattern.smoothstep(0, 0.35, share) * pattern.smoothstep(0, 0.35, 1 - share)
    local along = pattern.smoothstep(0.1, 0.9, share)
    place = pattern.mix(flight.from, flight.to, along) + UP * flight.height * lift
  end
  return place
end

function scene.update(_, _, time)
  for _, piece in ipairs(pieces) do
    local place = place_at(piece, time)
    if place ~= piece.shown then piece.node:place(transform.translate(place)) end
    if piece.promoted and time >= piece.promoted.time then
      piece.node:replace(piece.promoted.shape)
      piece.promoted = nil
    end
    piece.shown = place
  end
  local along = pattern.smoothstep(0, scene.animation.length, time)
  local eye = transform.rotate(55 + 55 * along, UP) * vec3(0, 11.5 - along, 17.5)
  scene.camera = luar.camera{ eye = eye, target = { 0.5, 0, 0 }, fov = 24 }
end

scene:step(0)
return scene
