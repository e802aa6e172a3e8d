--- One game: who plays each side, whose turn it is, and how to put that into words.
local tictactoe = require "luar.tictactoe"

---@alias luar.tictactoe.Players table<luar.Mark, "person"|"computer">

---@class luar.tictactoe.Match
---@field players luar.tictactoe.Players
---@field board luar.Board
---@field turn luar.Mark
---@field result? luar.Mark|"draw"
---@field line? integer[] the winner's squares
local Match = {}
Match.__index = Match

---@param players luar.tictactoe.Players
---@return luar.tictactoe.Match
function Match.new(players)
  local board = { false, false, false, false, false, false, false, false, false }
  return setmetatable({ players = players, board = board, turn = "x" }, Match)
end

--- Whether the computer is playing itself.
---@return boolean
function Match:is_demonstration()
  return self.players.x == "computer" and self.players.o == "computer"
end

---@return boolean
function Match:awaits_person()
  return not self.result and self.players[self.turn] == "person"
end

--- Why a person may not take this square now, if they may not.
---@param square integer
---@return string?
function Match:why_illegal(square)
  if self:is_demonstration() then return "The computer is playing itself. Press N to play." end
  if self.result then return "The game is over. Press N for another." end
  if not self:awaits_person() then return "It is the computer's turn." end
  return self.board[square] and "That square is taken." or nil
end

---@param square integer a free one
function Match:play(square)
  self.board[square], self.turn = self.turn, tictactoe.other[self.turn]
  self.result, self.line = tictactoe.outcome(self.board)
end

--- For a game that is over: how it ended for the people in it, and a headline.
---@return "win"|"loss"|"draw"
---@return string
function Match:result_text()
  local winner = self.result --[[@as string]]
  if winner == "draw" then return "draw", "A draw" end
  if self.players.x == self.players.o then return "win", winner:upper() .. " wins" end
  if self.players[winner] == "person" then return "win", "You win" end
  return "loss", "The computer wins"
end

---@return string
function Match:describe()
  if self:is_demonstration() then return "The computer is playing itself · N to play" end
  if self.result then return "N for a new game" end
  local mark = self.turn:upper()
  if self.players.x == self.players.o then return mark .. " to move" end
  return (self:awaits_person() and "Your move, as %s" or "The computer's move, as %s"):format(mark)
end

return Match
