--- The rules of tic-tac-toe, and a player. Nothing here draws or changes a board.
local check = require "luar.check"

---@alias luar.Mark "x"|"o"
---@alias luar.Board (luar.Mark|false)[] nine squares, row by row
---@alias luar.Skill "easy"|"medium"|"hard"|"perfect"

local tictactoe = {}

local LINES = {
  { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 },
}
local OTHER = { x = "o", o = "x" }
local DIGITS = { [false] = 0, x = 1, o = 2 }

--- In moves, counting both sides': one sees a win, two a threat, and four a fork.
local SEARCH_DEPTH = { easy = 1, medium = 2, hard = 4, perfect = 9 }
local SKILLS = { "easy", "medium", "hard", "perfect" }

local read_mark, read_skill = check.one_of{ "x", "o" }, check.one_of(SKILLS)

--- Returns a copy, which the search may write on.
local function read_board(board)
  local expected, copy = 'nine squares, each "x", "o" or false', {}
  if type(board) ~= "table" or board[10] ~= nil then return nil, expected end
  for square = 1, 9 do
    copy[square] = board[square] or false
    if not DIGITS[copy[square]] then return nil, expected end
  end
  return copy
end

local function outcome(board)
  for _, line in ipairs(LINES) do
    local mark = board[line[1]]
    if mark and mark == board[line[2]] and mark == board[line[3]] then return mark, { table.unpack(line) } end
  end
  for square = 1, 9 do
    if not board[square] then return nil end
  end
  return "draw"
end

local known_worths = {}

--- The minimax score for the player who has just moved: positive for a win within the search depth, and
--- higher for an earlier one.
local function minimax(board, player, depth)
  local key = 2 * depth + DIGITS[player]
  for square = 1, 9 do key = 3 * key + DIGITS[board[square]] end
  if known_worths[key] then return known_worths[key] end
  local result, least = outcome(board), math.huge
  if result or depth == 1 then return result == player and depth or 0 end
  for square = 1, 9 do
    if not board[square] then
      board[square] = OTHER[player]
      least = math.min(least, -minimax(board, OTHER[player], depth - 1))
      board[square] = false
    end
  end
  known_worths[key] = least
  return least
end

local function good_moves(what, board, player, skill)
  board = check.value(what, "the board", read_board, board)
  player = check.value(what, "the player", read_mark, player)
  local depth = SEARCH_DEPTH[check.value(what, "the skill", read_skill, skill or "perfect")]
  local moves, best = {}, -math.huge
  if outcome(board) then return moves end
  for square = 1, 9 do
    if not board[square] then
      board[square] = player
      local value = minimax(board, player, depth)
      board[square] = false
      if value > best then moves, best = {}, value end
      if value == best then moves[#moves + 1] = square end
    end
  end
  return moves
end

--- Every square that `best_move` might choose.
---@param board luar.Board
---@param player luar.Mark
---@param skill? luar.Skill
---@return integer[]
function tictactoe.good_moves(board, player, skill)
  return good_moves("tictactoe.good_moves", board, player, skill)
end

--- Never loses, wins as soon as it can, and chooses among equals with `math.random`. A lesser skill looks
--- less far ahead.
---@param board luar.Board
---@param player luar.Mark
---@param skill? luar.Skill
---@return integer? square nil once the game is over
function tictactoe.best_move(board, player, skill)
  local moves = good_moves("tictactoe.best_move", board, player, skill)
  return moves[1] and moves[math.random(#moves)]
end

---@param board luar.Board
---@return luar.Mark|"draw"|nil result nil while the game goes on
---@return integer[]? line the winner's three squares
function tictactoe.outcome(board)
  return outcome(check.value("tictactoe.outcome", "the board", read_board, board))
end

tictactoe.skills, tictactoe.other = SKILLS, OTHER

return check.publish(tictactoe)
