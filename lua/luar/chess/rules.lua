--- The moves that the laws of chess allow. Squares count from 0 at a1, 1 at b1, and 8 at a2.
local rules = {}

--- Positions are never changed.
---@class luar.chess.Position
---@field board table<integer, luar.chess.PlacedPiece> by square; only `name` and `side` matter
---@field side "white"|"black" to move
---@field castles table<integer, boolean> the squares of rooks that may still castle
---@field passed? integer the square that a pawn has just gone over

---@class luar.chess.LegalMove
---@field from integer
---@field to integer
---@field taken? integer the square of what it captures
---@field promotion? string
---@field rook? { from: integer, to: integer } when it castles

local OTHER, FORWARD = { white = "black", black = "white" }, { white = 1, black = -1 }
local HOME = { white = 4, black = 60 } -- of the kings
local PROMOTIONS = { "queen", "rook", "bishop", "knight" }
local STRAIGHT = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
local SLANTED = { { 1, 1 }, { -1, 1 }, { -1, -1 }, { 1, -1 } }
local ALL_ROUND = table.move(SLANTED, 1, 4, 5, { table.unpack(STRAIGHT) })
local LEAPS = { { 1, 2 }, { 2, 1 }, { 2, -1 }, { 1, -2 }, { -1, -2 }, { -2, -1 }, { -2, 1 }, { -1, 2 } }
local WAYS = { rook = STRAIGHT, bishop = SLANTED, queen = ALL_ROUND, king = ALL_ROUND, knight = LEAPS }
local SLIDES = { rook = true, bishop = true, queen = true }

local function beside(square, files, ranks)
  local file, rank = square % 8 + files, square // 8 + ranks
  return file >= 0 and file < 8 and rank >= 0 and rank < 8 and 8 * rank + file or nil
end

--- The squares on which the piece at `from` could capture.
local function reach(board, from)
  local man, squares = board[from], {}
  local forward = FORWARD[man.side]
  for _, way in ipairs(WAYS[man.name] or { { -1, forward }, { 1, forward } }) do
    local to = beside(from, way[1], way[2])
    while to do
      squares[#squares + 1] = to
      to = SLIDES[man.name] and not board[to] and beside(to, way[1], way[2]) or nil
    end
  end
  return squares
end

local function is_attacked(board, square, by)
  for from, man in pairs(board) do
    for _, to in ipairs(man.side == by and reach(board, from) or {}) do
      if to == square then return true end
    end
  end
  return false
end

local function is_in_check(board, side)
  for square, man in pairs(board) do
    if man.name == "king" and man.side == side then return is_attacked(board, square, OTHER[side]) end
  end
  return false
end

local function add_pawn_moves(position, from, moves)
  local board, forward = position.board, 8 * FORWARD[position.side]
  local function add(to, taken)
    for _, promotion in ipairs((to < 8 or to >= 56) and PROMOTIONS or { false }) do
      moves[#moves + 1] = { from = from, to = to, taken = taken, promotion = promotion or nil }
    end
  end
  if not board[from + forward] then
    add(from + forward)
    local is_unmoved = (from - forward) // 8 == HOME[position.side] // 8
    if is_unmoved and not board[from + 2 * forward] then add(from + 2 * forward) end
  end
  for _, to in ipairs(reach(board, from)) do
    if board[to] and board[to].side ~= position.side then add(to, to) end
    if to == position.passed then add(to, to - forward) end
  end
end

local function add_castling(position, rook, moves)
  local board, king = position.board, HOME[position.side]
  local way = rook > king and 1 or -1
  if not position.castles[rook] then return end
  for square = king + way, rook - way, way do
    if board[square] then return end
  end
  if is_in_check(board, position.side) or is_attacked(board, king + way, OTHER[position.side]) then return end
  moves[#moves + 1] = { from = king, to = king + 2 * way, rook = { from = rook, to = king + way } }
end

local function add_moves(position, from, moves)
  local board = position.board
  if board[from].name == "pawn" then return add_pawn_moves(position, from, moves) end
  for _, to in ipairs(reach(board, from)) do
    if not board[to] or board[to].side ~= position.side then
      moves[#moves + 1] = { from = from, to = to, taken = board[to] and to }
    end
  end
  if board[from].name ~= "king" or from ~= HOME[position.side] then return end
  add_castling(position, from + 3, moves)
  add_castling(position, from - 4, moves)
end

--- White is to move, and every rook in a corner may castle.
---@param men luar.chess.PlacedPiece[]
---@return luar.chess.Position
function rules.start(men)
  local board, castles = {}, {}
  for _, man in ipairs(men) do
    local square = 8 * man.rank + man.file - 9
    board[square], castles[square] = man, man.name == "rook"
  end
  return { board = board, side = "white", castles = castles }
end

---@param position luar.chess.Position
---@param move luar.chess.LegalMove
---@return luar.chess.Position
function rules.after(position, move)
  local board, man = table.move(position.board, 0, 63, 0, {}), position.board[move.from]
  local castles = table.move(position.castles, 0, 63, 0, {})
  board[move.taken or move.to], board[move.from] = nil, nil
  board[move.to] = move.promotion and { name = move.promotion, side = man.side } or man
  if move.rook then board[move.rook.to], board[move.rook.from] = board[move.rook.from], nil end
  castles[move.from], castles[move.to] = nil, nil
  if man.name == "king" then castles[HOME[man.side] - 4], castles[HOME[man.side] + 3] = nil, nil end
  local passed = man.name == "pawn" and math.abs(move.to - move.from) == 16 and (move.from + move.to) // 2
  return { board = board, side = OTHER[position.side], castles = castles, passed = passed or nil }
end

---@param position luar.chess.Position
---@return luar.chess.LegalMove[]
function rules.legal_moves(position)
  local moves, legal = {}, {}
  for from = 0, 63 do
    local man = position.board[from]
    if man and man.side == position.side then add_moves(position, from, moves) end
  end
  for _, move in ipairs(moves) do
    if not is_in_check(rules.after(position, move).board, position.side) then legal[#legal + 1] = move end
  end
  return legal
end

---@param position luar.chess.Position
---@return boolean
function rules.is_mate(position)
  return is_in_check(position.board, position.side) and not rules.legal_moves(position)[1]
end

return rules
