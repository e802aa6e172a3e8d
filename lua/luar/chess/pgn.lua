--- Reads a game's moves from Portable Game Notation, and checks each against the rules.
local rules = require "luar.chess.rules"

local pgn = {}

---@class luar.chess.Move
---@field text string as it was written
---@field side "white"|"black"
---@field piece string
---@field from string such as "e2"
---@field to string
---@field taken? string the square of what it captures
---@field promotion? string
---@field rook? { from: string, to: string } when it castles
---@field mate? boolean

local NAMES = { [""] = "pawn", R = "rook", N = "knight", B = "bishop", Q = "queen", K = "king" }
local RESULTS = { ["1-0"] = true, ["0-1"] = true, ["1/2-1/2"] = true, ["½-½"] = true, ["*"] = true }
local MOVE = "^([RNBQK]?)([a-h]?)([1-8]?)[x-]?([a-h][1-8])=?([RNBQ]?)$"
local CASTLINGS = { ["O-O"] = 2, ["O-O-O"] = -2 } -- how far the king goes

local function name_of(square)
  return square and string.char(("a"):byte() + square % 8) .. square // 8 + 1
end

--- Without tags, comments, variations, move numbers and remarks.
local function words_of(text)
  text = text:gsub("^\u{FEFF}", ""):gsub("–", "-"):gsub("%b[]", " "):gsub("{.-}", " "):gsub(";[^\r\n]*", " ")
  return text:gsub("%b()", " "):gsub("%$%d+", " "):gsub("e%.p%.", " "):gsub("%d*%.+", " "):gmatch("%S+")
end

local function matches(word, position, play)
  local bare = word:gsub("[+#!?]+$", "")
  local castling = CASTLINGS[bare:upper():gsub("0", "O")]
  if castling then return play.rook and play.to - play.from == castling end
  local piece, file, rank, to, promotion = bare:match(MOVE)
  local from = name_of(play.from)
  return to == name_of(play.to) and NAMES[piece] == position.board[play.from].name and not play.rook
    and (file == "" or file == from:sub(1, 1)) and (rank == "" or rank == from:sub(2, 2))
    and NAMES[promotion] == (play.promotion or "pawn")
end

local function describe(word, position, play)
  return {
    text = word, side = position.side, piece = position.board[play.from].name, promotion = play.promotion,
    from = name_of(play.from), to = name_of(play.to), taken = name_of(play.taken),
    rook = play.rook and { from = name_of(play.rook.from), to = name_of(play.rook.to) },
  }
end

--- Of several games, it reads the first.
---@param text string
---@param men luar.chess.PlacedPiece[] as they start
---@return luar.chess.Move[]? moves
---@return string? fault
function pgn.parse(text, men)
  if text:find("%[%s*FEN%s") then return nil, "the game must begin from the usual position" end
  local position, moves = rules.start(men), {}
  for word in words_of(text) do
    if RESULTS[word] then break end
    local found = {}
    for _, play in ipairs(rules.legal_moves(position)) do
      found[#found + 1] = matches(word, position, play) and play or nil
    end
    if #found ~= 1 then
      local fault = found[2] and "could be played by more than one piece" or "is not a legal move"
      local shown = word:gsub("%c", "?")
      return nil, ("%s's move %d, '%s', %s"):format(position.side, #moves // 2 + 1, shown, fault)
    end
    local move = describe(word, position, found[1])
    position = rules.after(position, found[1])
    moves[#moves + 1], move.mate = move, rules.is_mate(position) or nil
  end
  return moves
end

return pgn
