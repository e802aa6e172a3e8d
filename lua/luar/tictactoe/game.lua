--- Game after game on the water: takes moves, plays the computer's, and announces how each ends.
local BoardScene = require "luar.tictactoe.board_scene"
local Match = require "luar.tictactoe.match"
local Sound = require "luar.tictactoe.sound"
local View = require "luar.tictactoe.view"
local tictactoe = require "luar.tictactoe"

---@class luar.tictactoe.Game
---@field match luar.tictactoe.Match
---@field stage luar.tictactoe.BoardScene
---@field view luar.tictactoe.View
---@field skill luar.Skill
---@field options luar.tictactoe.Options|{ sound: boolean }
---@field score table<luar.Mark|"draw", integer> since the players last changed
---@field headline? string once the last piece of a game has landed
---@field private sound luar.tictactoe.Sound
---@field private calm number seconds since anything happened on the board
local Game = {}
Game.__index = Game

local THINKING_SECONDS, DEMONSTRATION_PACE, RESULT_SECONDS = 0.55, 1.1, 3.5

local function play_sound(self, ...)
  if self.options.sound then self.sound:play(...) end
end

--- No two drops sound alike, and most are faint.
local function play_effect(self, cue, x, z)
  local volume, speed = 1, 0.9 + 0.2 * math.random()
  if cue == "drop" then volume, speed = 0.06 + 0.4 * math.random() ^ 3, 0.7 + math.random() end
  play_sound(self, cue, volume, self.view:pan(x, z), speed)
end

---@param settings luar.tictactoe.Settings
---@param speaker? luar.Speaker
---@return luar.tictactoe.Game
function Game.new(settings, speaker)
  local self = setmetatable({ skill = settings.Game.Skill, view = View.new(settings) }, Game)
  self.options = { refraction = true, fresnel = true, texture = true, environment = true, caustics = true,
                   rain = true, detail = "medium", sound = true }
  self.stage = BoardScene.new(settings, function(...) play_effect(self, ...) end)
  self.sound = Sound.open(settings, speaker)
  self:set_option("rain", true)
  self:start{ x = "computer", o = "computer" }
  return self
end

---@param name string one of the options
---@param value any
function Game:set_option(name, value)
  self.options[name] = value
  self.stage:set(self.options)
  self.sound:set_rain(self.options.sound and self.stage.rain.rate > 0)
end

---@param players luar.tictactoe.Players
function Game:start(players)
  local before = self.match and self.match.players or {}
  if players.x ~= before.x or players.o ~= before.o then self.score = { x = 0, o = 0, draw = 0 } end
  self.match, self.headline, self.calm = Match.new(players), nil, 0
  self.stage:clear()
end

--- With the same players, unless the computer was playing itself.
function Game:play_again()
  self:start(self.match:is_demonstration() and { x = "person", o = "computer" } or self.match.players)
end

local function move(self, square)
  self.stage:drop(self.match.turn, square)
  self.match:play(square)
  self.calm = 0
  play_sound(self, "move")
end

--- A person's move.
---@param square integer
---@return string? objection
function Game:try(square)
  local why_illegal = self.match:why_illegal(square)
  if why_illegal then play_sound(self, "refusal") else move(self, square) end
  return why_illegal
end

local function announce(self)
  local match = self.match
  local cue, headline = match:result_text()
  self.headline, self.score[match.result] = headline, self.score[match.result] + 1
  if match.line then self.stage:strike_through(match.line) end
  play_sound(self, cue)
end

local function advance(self)
  local match = self.match
  if self.headline then
    if match:is_demonstration() and self.calm > RESULT_SECONDS then self:start(match.players) end
  elseif match.result then
    announce(self)
  elseif not match:awaits_person()
    and self.calm > (match:is_demonstration() and DEMONSTRATION_PACE or THINKING_SECONDS) then
    move(self, tictactoe.best_move(match.board, match.turn, self.skill))
  end
end

---@param dt number
function Game:step(dt)
  self.view:step(dt)
  self.stage:step(dt)
  if self.stage:has_piece_in_air() then return end
  self.calm = self.calm + dt
  advance(self)
end

function Game:close()
  self.sound:close()
end

return Game
