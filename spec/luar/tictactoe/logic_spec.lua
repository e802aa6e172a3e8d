local assert = require "luassert"
local expect = require "spec.support.expect"
local tictactoe = require "luar.tictactoe"

local OTHER = { x = "o", o = "x" }

local function board_of(text)
  local board = {}
  for mark in text:gmatch("[xo.]") do board[#board + 1] = mark ~= "." and mark end
  return board
end

local function text_of(board)
  local marks = {}
  for square = 1, 9 do marks[square] = board[square] or "." end
  return table.concat(marks)
end

local function after(board, square, player)
  local copy = { table.unpack(board) }
  copy[square] = player
  return copy
end

local function free_squares(board)
  local squares = {}
  for square = 1, 9 do squares[#squares + 1] = not board[square] and square or nil end
  return squares
end

--- Plays out every game in which each side may make any move that its function lists.
local function count_results(choices, board, player, counts)
  local result = tictactoe.outcome(board)
  if result then counts[result] = counts[result] + 1 end
  for _, square in ipairs(result and {} or choices[player](board, player)) do
    assert(not board[square])
    count_results(choices, after(board, square, player), OTHER[player], counts)
  end
  return counts
end

local function results(choices, first)
  return count_results(choices, board_of("........."), first, { x = 0, o = 0, draw = 0 })
end

local function positions(board, player, found)
  local text = text_of(board)
  if found[text] then return found end
  found[text] = player
  for _, square in ipairs(tictactoe.outcome(board) and {} or free_squares(board)) do
    positions(after(board, square, player), OTHER[player], found)
  end
  return found
end

--- Whether this move wins within so many more of the player's own, whatever the answers.
local function forces_win(board, square, player, more)
  board = after(board, square, player)
  local result = tictactoe.outcome(board)
  if result or more == 0 then return result == player end
  for _, answer in ipairs(free_squares(board)) do
    local answered, wins = after(board, answer, OTHER[player]), false
    for _, next_square in ipairs(tictactoe.outcome(answered) and {} or free_squares(answered)) do
      wins = wins or forces_win(answered, next_square, player, more - 1)
    end
    if not wins then return false end
  end
  return true
end

describe("luar.tictactoe", function()
  local all = positions(board_of("........."), "x", {})

  it("knows the game's 5,478 positions, of which X wins 626, O 316 and 16 are drawn", function()
    local counts = { x = 0, o = 0, draw = 0, open = 0 }
    for text in pairs(all) do
      local result = tictactoe.outcome(board_of(text)) or "open"
      counts[result] = counts[result] + 1
    end
    assert.are.same({ x = 626, o = 316, draw = 16, open = 5478 - 958 }, counts)
    assert.are.same({ "o", { 3, 5, 7 } }, { tictactoe.outcome(board_of("xxo xo. o..")) })
  end)

  it("loses no line of play, as either mark, first or second", function()
    for _, first in ipairs{ "x", "o" } do
      assert.are.equal(0, results({ x = tictactoe.good_moves, o = free_squares }, first).o)
      assert.are.equal(0, results({ o = tictactoe.good_moves, x = free_squares }, first).x)
    end
  end)

  it("takes the fastest win in every position", function()
    for text, player in pairs(all) do
      local board, fastest = board_of(text), {}
      local may_win = not tictactoe.outcome(board) and #free_squares(board) < 8
      for more = 0, may_win and 2 or -1 do
        for _, square in ipairs(free_squares(board)) do
          fastest[#fastest + 1] = forces_win(board, square, player, more) and square or nil
        end
        if fastest[1] then break end
      end
      if fastest[1] then
        assert(table.concat(fastest) == table.concat(tictactoe.good_moves(board, player)), text)
      end
    end
  end)

  it("puts off a loss that it cannot avoid", function()
    assert.are.same({ 9 }, tictactoe.good_moves(board_of("xo. .x. ..."), "o"))
  end)

  it("varies its play, and leaves the board as it was", function()
    math.randomseed(1)
    local board, openings = board_of("........."), {}
    for _ = 1, 200 do openings[tictactoe.best_move(board, "x")] = true end
    for square = 1, 9 do assert.is_true(openings[square]) end
    assert.are.equal(".........", text_of(board))
  end)

  it("overlooks more at each lower skill", function()
    local threat, fork = board_of("xx. .o. ..."), board_of("x.. .o. ..x")
    assert.are.same({ 3 }, tictactoe.good_moves(threat, "x", "easy"))
    assert.are.equal(6, #tictactoe.good_moves(threat, "o", "easy"))
    assert.are.same({ 3 }, tictactoe.good_moves(threat, "o", "medium"))
    assert.are.equal(6, #tictactoe.good_moves(fork, "o", "medium"))
    assert.are.same({ 2, 4, 6, 8 }, tictactoe.good_moves(fork, "o", "hard"))
    assert.are.equal(8, #tictactoe.good_moves(board_of("x.. ... ..."), "o", "hard"))
    assert.are.same({ 5 }, tictactoe.good_moves(board_of("x.. ... ..."), "o", "perfect"))
  end)

  it("has no move once the game is over", function()
    assert.is_nil(tictactoe.best_move(board_of("xxx oo. ..."), "o"))
    assert.is_nil(tictactoe.best_move(board_of("xox xoo oxx"), "o"))
  end)

  it("names what is wrong with its arguments", function()
    expect.blame(function() tictactoe.best_move({ "X" }, "o") end, "the board must be nine squares")
    expect.blame(function() tictactoe.best_move({}, 1) end, "the player must be one of x, o")
    expect.blame(function() tictactoe.best_move({}, "x", "good") end, "the skill must be one of easy")
  end)
end)
