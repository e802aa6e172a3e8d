local assert = require "luassert"
local chess = require "luar.chess"
local expect = require "spec.support.expect"
local fen = require "luar.chess.fen"
local luar = require "luar"
local rules = require "luar.chess.rules"

local function count_games(position, depth)
  local legal_moves, total = rules.legal_moves(position), 0
  if depth == 1 then return #legal_moves end
  for _, play in ipairs(legal_moves) do
    total = total + count_games(rules.after(position, play), depth - 1)
  end
  return total
end

describe("the rules of chess", function()
  -- The "perft" counts of the Chess Programming Wiki. Between them they have every special move.
  it("allow as many games as are published", function()
    for text, case in pairs{
      [chess.START] = { 2, 400 },
      ["r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R"] = { 2, 2039 },
      ["8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8"] = { 3, 2812 },
      ["rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R"] = { 2, 1486 },
    } do
      assert.are.equal(case[2], count_games(rules.start(fen.parse(text)), case[1]), text)
    end
  end)
end)

describe("chess.moves", function()
  it("reads a game as it is saved, with its special moves", function()
    local moves = chess.moves('\u{FEFF}[Event "a"]\r\n1.e4 {ok} a6 2.e5!? (2. d4 (2. c4)) 2... d5 $1 ; hm\r\n'
      .. "3. exd6 e.p. a5 4. dxc7 a4 5. cxb8=N a3 6. Nf3 h6 7. Bb5+ Bd7 8. 0-0 1-0\n\n1. d4")
    assert.are.equal(15, #moves)
    assert.are.same({ "d6", "d5" }, { moves[5].to, moves[5].taken })
    assert.are.equal("knight", moves[9].promotion)
    assert.are.same({ "g1", { from = "h1", to = "f1" } }, { moves[15].to, moves[15].rook })
  end)

  it("names a move that cannot be played", function()
    expect.blame(function() chess.moves "1. e4 e5 2. Ke3" end, "white's move 2, 'Ke3', is not a legal move")
    expect.blame(function() chess.moves "1. d4 d5 2. Nf3 e6 3. Nd2" end, "more than one piece")
  end)

  it("takes the Opera Game to its published end", function()
    local scene, expected = luar.load_scene("scenes/opera.lua"), {}
    scene:render{ size = { 8, 8 }, mode = "flat", frame = scene:frame_count() }
    for _, man in ipairs(fen.parse("1n1Rkb1r/p4ppp/4q3/4p1B1/4P3/8/PPP2PPP/2K5")) do
      expected[string.char(96 + man.file) .. man.rank] = select(2, chess[man.name]():bounds()).y
    end
    for square = 0, 63 do
      local name = string.char(97 + square % 8) .. square // 8 + 1
      local hit = scene:raycast(chess.square(name) + { 0, 5, 0 }, { 0, -1, 0 })
      assert.is_near(expected[name] or 0, select(2, hit.node:get():bounds()).y, 0.01, name)
    end
  end)
end)
