--- A chess set. Squares are one unit wide, the board's top is centred on the origin, and White is at +z.
local check = require "luar.check"
local fen = require "luar.chess.fen"
local luar = require "luar"

---@class luar.chess
local chess = {
  START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",

  pawn = require "luar.chess.pawn",
  rook = require "luar.chess.rook",
  knight = require "luar.chess.knight",
  bishop = require "luar.chess.bishop",
  queen = require "luar.chess.queen",
  king = require "luar.chess.king",
  board = require "luar.chess.board",
}

local IVORY = luar.material.principled{ color = "#eadfc8", roughness = 0.25 }
local EBONY = luar.material.principled{ color = "#2a2523", roughness = 0.25 }

---@param read luar.Reader
---@param new table<string, string> the names of further pieces, by small letter
---@return table<string, luar.Reader>
local function for_each_piece(read, new)
  local schema = { pawn = read, rook = read, knight = read, bishop = read, queen = read, king = read }
  for _, name in pairs(new) do schema[name] = read end
  return schema
end

--- A piece that the set lacks is named by its letter in the FEN.
local function find_new_pieces(pieces)
  local new = {}
  for name in pairs(pieces or {}) do
    if type(name) == "string" and name:find("^%a$") and not name:find("[prnbqkPRNBQK]") then
      new[name:lower()] = name
    end
  end
  return new
end

local materials = check.that(function(value)
  return type(value) == "table" or check.material(value)
end, "a material, or a table of them by piece")

local OPTIONS = { white = materials, black = materials, pieces = check.table }

local square_name = check.that(function(value)
  return type(value) == "string" and value:match("^[a-hA-H][1-8]$")
end, "the name of a square, from a1 to h8")

local function read_side(side, given, default, new)
  local by_piece = type(given) == "table" and given or nil
  local read = check.fields("chess.position: " .. side, by_piece, for_each_piece(check.material, new))
  return function(name) return read[name] or not by_piece and given or default end
end

local function center(file, rank)
  return luar.vec3(file - 4.5, 0, 4.5 - rank)
end

--- Pieces face +x. On the board they look at the other side, turned slightly.
local HEADINGS = { white = 70, black = -110 }

--- The middle of a square, on the board's top.
---@type fun(name: string): luar.Vec3
chess.square = check.public(function(name)
  local file, rank = check.value("chess.square", "its argument", square_name, name):lower():byte(1, 2)
  return center(file - ("a"):byte() + 1, rank - ("0"):byte())
end)

---@class luar.chess.PositionOptions
---@field white? luar.Material|table<string, luar.Material> for the whole side, or by piece
---@field black? luar.Material|table<string, luar.Material>
---@field pieces? table<string, luar.chess.Piece> in place of the set's by name, or new ones by letter

--- The pieces of a position, without the board.
---@type fun(text?: string, options?: luar.chess.PositionOptions): luar.Shape
chess.position = check.public(function(text, options)
  text = check.value("chess.position", "the FEN", check.string, text or chess.START)
  options = check.fields("chess.position", options, OPTIONS)
  local new = find_new_pieces(options.pieces)
  local men, fault = fen.parse(text, new)
  if not men then check.raise("chess.position: %s", fault) end
  local own = check.fields("chess.position: pieces", options.pieces, for_each_piece(check.callback, new))
  local sides = {
    white = read_side("white", options.white, IVORY, new),
    black = read_side("black", options.black, EBONY, new),
  }
  local shapes = {}
  for i, man in ipairs(men --[[@as luar.chess.PlacedPiece[] ]]) do
    local shape = (own[man.name] or chess[man.name]){ material = sides[man.side](man.name) }
    shape = check.value("chess.position", "what pieces." .. man.name .. " gives", check.shape, shape)
    shapes[i] = shape:rotate(HEADINGS[man.side], { 0, 1, 0 }):translate(center(man.file, man.rank))
  end
  return luar.group(shapes)
end)

--- The moves of a game, such as "1. e4 e5 2. Nf3", each with the squares that it concerns.
---@type fun(text: string): luar.chess.Move[]
chess.moves = check.public(function(text)
  check.value("chess.moves", "its argument", check.string, text)
  local moves, fault = require("luar.chess.pgn").parse(text, assert(fen.parse(chess.START)))
  return moves or check.raise("chess.moves: %s", fault)
end)

return chess
