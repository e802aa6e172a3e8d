--- The keys of tictactoe.ini, each with a reader of its text. Their defaults are in assets/tictactoe.ini.
local check = require "luar.check"
local reading = require "luar.reading"
local skills = require("luar.tictactoe").skills

local function number(least, most)
  return function(text)
    local value = reading.number(text)
    if value and value >= least and value <= most then return value end
    local hint = text:find(",") and ", written with a point and no comma" or ""
    return nil, ("a number from %g to %g%s"):format(least, most, hint)
  end
end

local function whole(least, most)
  local read = check.integer(least, most)
  return function(text) return read(reading.number(text)) end
end

local function switch(text)
  return reading.switch(text), "yes or no"
end

local function skill(text)
  return check.one_of(skills)(text:lower())
end

local share, anything = number(0, 1), number(-1e6, 1e6)

--- "image" and "sound" stand for the names of such files.
---@type table<string, table<string, luar.Reader|"image"|"sound">>
local keys = {
  Game = {
    WindowWidth = whole(16, 16384), WindowHeight = whole(16, 16384), FullScreen = switch,
    ViewDistance = number(2, 1000), MinPhi = number(-90, 0), MaxRefractPhi = anything,
    Skill = skill, Volume = share,
  },
  Water = {
    Height = number(-1000, 1000), FineVerts = whole(8, 2048), FineSquare = number(0.005, 10),
    RippleSmooth = number(0.001, 0.5), RippleDamp = number(0.001, 1), Relaxation = number(0, 15),
    SmallRippleSize = number(1, 1000), SmallRippleDepth = number(0, 100),
    LargeRippleSize = number(1, 1000), LargeRippleDepth = number(0, 100), PrecompFilters = anything,
    WaveHeight = number(0, 10), WaveLength = number(0.1, 1000), WaveXPhase = anything, WaveYPhase = anything,
    RefractFactor = number(0, 5), RefractAlpha = share,
    TexFile = "image", TexAlpha = share, EnvMapFile = "image", EnvMapAlpha = share,
  },
  Floor = { Height = number(-1000, 1000), TexFile = "image", TexSize = number(0.01, 1000) },
  Piece = {
    XTexFile = "image", OTexFile = "image", DropFile = "sound",
    StartHeight = number(0.1, 1000), StartVelocity = number(0, 1000), AirAccel = number(0.1, 1000),
    WaterVelocity = number(0, 1000), FloatFactor = share,
  },
  Rain = {
    NumRaindrops = whole(0, 2000), MinHeight = number(1, 1000), MaxHeight = number(1, 1000),
    VelocityX = number(-200, 200), VelocityY = number(-200, 200), VelocityZ = number(-200, -0.1),
    Size = number(0.0001, 1), Width = number(0, 1000),
    TexFile = "image", LoopFile = "sound", DropFile = "sound",
  },
  Voices = {},
}

local MAX_VOICES = 100 -- for one cue
for _, cue in ipairs{ "Move", "NoMove", "Win", "Lose", "Draw" } do
  keys.Voices[cue .. "Num"] = whole(0, MAX_VOICES)
  for i = 0, MAX_VOICES - 1 do keys.Voices[cue .. i] = "sound" end
end

return keys
