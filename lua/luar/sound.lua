--- Sounds, as values that an app can play.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local sources = require "luar.sources"

local RATE, LONGEST = 48000, 600
local FADE_SECONDS = 0.002 -- at each end of a wave, which would otherwise click

--- It has a path, or else samples.
---@class luar.Sound
---@field path? string
---@field samples? number[]
---@field rate integer
local Sound = { __name = "luar.sound" }

local sound = { read = check.instance(Sound, "a sound, from luar.sound") }

local SCHEMA = { file = check.string, wave = check.callback, length = check.range(1 / RATE, LONGEST) }

--- Only a sound device decodes the file, but the usual faults should show on a machine that has none.
local function find_wav(path)
  path = core.resolve(path, "luar.sound")
  sources.note(path)
  local bytes, cause = files.read(path)
  if not bytes then check.raise("luar.sound: cannot read %s: %s", path, cause) end
  if not (bytes or ""):find("^RIFF....WAVE") then check.raise("luar.sound: %s is not a WAV file", path) end
  return core.real_path(path)
end

local function sample(wave, length)
  local samples, count, fade = {}, math.floor(length * RATE + 0.5), FADE_SECONDS * RATE
  for i = 0, count - 1 do
    local value = check.value("luar.sound", "what wave gives", check.number, wave(i / RATE))
    samples[i + 1] = value * math.min(1, i / fade, (count - 1 - i) / fade)
  end
  return samples
end

---@alias luar.SoundFields string|{ file: string?, wave: (fun(time: number): number)?, length: number? }

--- A WAV file, or `length` seconds of a function from the time to a sample between -1 and 1.
---@param fields luar.SoundFields
---@return luar.Sound
function sound.new(fields)
  if type(fields) == "string" then fields = { file = fields } end
  local read = check.fields("luar.sound", fields, SCHEMA)
  if read.file and not (read.wave or read.length) then
    return setmetatable({ path = find_wav(read.file) }, Sound)
  end
  if read.file or not (read.wave and read.length) then
    check.raise("luar.sound: give either a file, or a wave and its length")
  end
  return setmetatable({ samples = sample(read.wave, read.length), rate = RATE }, Sound)
end

return sound
