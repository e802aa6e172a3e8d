--- The sound device of one run of an app. It is opened for the first sound, and without one all is silent.
local check = require "luar.check"
local core = require "luar.core"

---@class luar.PlayOptions
---@field volume? number
---@field pan? number from -1 at the left to 1 at the right
---@field speed? number raises the pitch
---@field loop? boolean

---@class luar.Audio
---@field private heard? luar.Sound[] what was played, in place of playing it
---@field private speaker? luar.Speaker|false
---@field private clips table<luar.Sound, integer>
local Audio = {}
Audio.__index = Audio

Audio.OPTIONS = {
  volume = check.range(0, 16), pan = check.range(-1, 1), speed = check.range(0.01, 100), loop = check.boolean,
}

---@param heard? luar.Sound[]
---@return luar.Audio
function Audio.new(heard)
  return setmetatable({ heard = heard, clips = {} }, Audio)
end

local function add_clip(speaker, sound)
  if sound.samples then return assert(speaker:add(sound.samples, sound.rate)) end
  local clip, problem = speaker:add_wav(sound.path)
  return clip or check.raise("cannot play %s: %s", sound.path, problem)
end

---@param sound luar.Sound
---@param options luar.PlayOptions
function Audio:play(sound, options)
  if self.heard then return table.insert(self.heard, sound) end
  if self.speaker == nil then self.speaker = core.speaker() or false end
  if not self.speaker then return end
  self.clips[sound] = self.clips[sound] or add_clip(self.speaker, sound)
  self.speaker:play(self.clips[sound], options.volume, options.pan, options.speed, options.loop)
end

---@param sound luar.Sound
function Audio:stop(sound)
  if self.clips[sound] then self.speaker:stop(self.clips[sound]) end
end

function Audio:close()
  if self.speaker then self.speaker:close() end
end

return Audio
