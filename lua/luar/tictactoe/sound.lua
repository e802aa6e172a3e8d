--- What the game sounds like. With no sound device it is silent.
local core = require "luar.core"
local synth = require "luar.tictactoe.synth"

---@alias luar.tictactoe.Cue "move"|"refusal"|"win"|"loss"|"draw"|"drop"|"splash"|"rain"

---@class luar.tictactoe.Sound
---@field private speaker? luar.Speaker
---@field private clips table<luar.tictactoe.Cue, integer[]>
---@field private volume number
---@field private raining? boolean
local Sound = {}
Sound.__index = Sound

local VOICES = { move = "Move", refusal = "NoMove", win = "Win", loss = "Lose", draw = "Draw" }

--- The WAV files for each cue, or false for one that is to be silent.
local function files_by_cue(settings)
  ---@type table<luar.tictactoe.Cue, string[]|false>
  local paths = { rain = { settings.Rain.LoopFile }, drop = { settings.Rain.DropFile },
                  splash = { settings.Piece.DropFile } }
  for cue, name in pairs(VOICES) do
    local count = settings.Voices[name .. "Num"] or math.huge
    local named = {}
    for key, path in pairs(settings.Voices) do
      local number = tonumber(key:match("^" .. name .. "(%d+)$"))
      if number and number < count then table.insert(named, path) end
    end
    paths[cue] = count > 0 and named
  end
  return paths
end

local function load_clips(speaker, cue, paths)
  local clips = {}
  for _, path in ipairs(paths) do
    local clip, problem = speaker:add_wav(path)
    if not clip then warn(("%s is left out, as it cannot be played: %s"):format(path, problem)) end
    clips[#clips + 1] = clip
  end
  return clips[1] and clips or { assert(speaker:add(synth[cue](), synth.rate)) }
end

---@param settings luar.tictactoe.Settings
---@param speaker? luar.Speaker the sound device's by default
---@return luar.tictactoe.Sound
function Sound.open(settings, speaker)
  local self = setmetatable({ clips = {}, volume = settings.Game.Volume }, Sound)
  self.speaker = self.volume > 0 and (speaker or core.speaker()) or nil
  for cue, paths in pairs(self.speaker and files_by_cue(settings) or {}) do
    self.clips[cue] = paths and load_clips(self.speaker, cue, paths) or nil
  end
  return self
end

---@param cue luar.tictactoe.Cue
---@param volume? number
---@param pan? number from -1 at the left to 1 at the right
---@param speed? number
function Sound:play(cue, volume, pan, speed)
  local clips = self.clips[cue]
  if clips then self.speaker:play(clips[math.random(#clips)], self.volume * (volume or 1), pan, speed) end
end

---@param raining boolean
function Sound:set_rain(raining)
  if not self.speaker or raining == self.raining then return end
  local clip = self.clips.rain[1]
  self.raining = raining
  if raining then self.speaker:play(clip, self.volume, 0, 1, true) else self.speaker:stop(clip) end
end

function Sound:close()
  if self.speaker then self.speaker:close() end
  self.speaker, self.clips = nil, {}
end

return Sound
