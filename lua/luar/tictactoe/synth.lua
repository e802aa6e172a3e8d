--- The game's own sounds, each a list of samples.
local noise = require "luar.noise"

local exp, floor, min, sin, TURN = math.exp, math.floor, math.min, math.sin, 2 * math.pi

local RATE = 24000

local synth = { rate = RATE }

--- Random numbers from 0 to 1, independent of `math.random`, so that the sounds are always the same.
local function random_source(seed)
  local state = floor(noise.hash(seed) * 2 ^ 31)
  return function()
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 40) / 2 ^ 24
  end
end

local function silence(seconds)
  local samples = {}
  for i = 1, floor(seconds * RATE) do samples[i] = 0.0 end
  return samples
end

--- Adds a sine that dies away by e every `decay` seconds, while its pitch rises by the share `rise`.
--- What runs past the end comes round to the start.
local function ring(samples, start, hertz, decay, volume, rise)
  local first, count, phase, fading = floor(start * RATE), #samples, 0.0, exp(-1 / (decay * RATE))
  local turn = TURN * hertz / RATE
  local acceleration, attack = turn * (rise or 0) / (decay * RATE), min(0.002, decay / 8) * RATE
  for i = 0, floor(7 * decay * RATE) do
    local at = (first + i) % count + 1
    samples[at] = samples[at] + sin(phase) * (i < attack and volume * i / attack or volume)
    phase, turn, volume = phase + turn, turn + acceleration, volume * fading
  end
end

--- A drop is heard through the bubble that it traps. Small ones ring higher and die sooner, and the pitch of
--- each climbs as it nears the surface.
local function bubble(samples, start, hertz, volume)
  ring(samples, start, hertz, 1 / (0.043 * hertz + 0.0004 * hertz ^ 1.5), volume, 0.1)
end

--- Adds noise between two frequencies, as loud as `envelope(seconds)` says.
local function hiss(samples, random, low, high, envelope)
  local slow_share, fast_share, slow, fast = 1 - exp(-TURN * low / RATE), 1 - exp(-TURN * high / RATE), 0, 0
  for i = 1, #samples do
    fast = fast + (2 * random() - 1 - fast) * fast_share
    slow = slow + (fast - slow) * slow_share
    samples[i] = samples[i] + (fast - slow) * envelope(i / RATE)
  end
end

--- Notes on wooden bars, a `gap` apart, in semitones from the A above middle C.
local function melody(notes, gap, decay)
  local samples = silence(#notes * gap + 7 * decay)
  for i, note in ipairs(notes) do
    local hertz = 440 * 2 ^ (note / 12)
    ring(samples, (i - 1) * gap, hertz, decay, 0.26)
    ring(samples, (i - 1) * gap, 3.93 * hertz, decay / 5, 0.07)
  end
  return samples
end

--- A loop with no seam.
function synth.rain()
  local seconds = 4
  local samples, random = silence(seconds), random_source(1)
  hiss(samples, random, 700, 4500, function(time) return 0.06 + 0.008 * sin(TURN * time / seconds) end)
  for _ = 1, 90 * seconds do
    bubble(samples, random() * seconds, 1800 + 4200 * random(), 0.07 * random() ^ 4)
  end
  return samples
end

function synth.drop()
  local samples = silence(0.14)
  ring(samples, 0, 3200, 0.0008, 0.1)
  bubble(samples, 0.012, 1150, 0.4)
  return samples
end

--- A slap, the gulp of the hollow as it closes, and spray falling back.
function synth.splash()
  local samples, random = silence(1.1), random_source(2)
  hiss(samples, random, 350, 3800, function(time)
    return min(time / 0.004, 1) * (0.6 * exp(-time / 0.035) + 0.25 * exp(-time / 0.17))
  end)
  bubble(samples, 0.03, 190, 0.35)
  bubble(samples, 0.11, 330, 0.25)
  for _ = 1, 46 do
    local start = 0.06 + 0.7 * random() ^ 1.6
    bubble(samples, start, 500 + 2600 * random(), 0.17 * random() * (1 - start))
  end
  return samples
end

function synth.move() return melody({ 3, 10 }, 0.06, 0.06) end
function synth.refusal() return melody({ -11, -12 }, 0.11, 0.04) end
function synth.win() return melody({ 3, 7, 10, 15, 19 }, 0.1, 0.2) end
function synth.loss() return melody({ -2, -6, -9, -14 }, 0.2, 0.2) end
function synth.draw() return melody({ 5, 0, 5 }, 0.16, 0.14) end

return synth
