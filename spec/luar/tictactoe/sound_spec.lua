local assert = require "luassert"
local audio_capture = require "spec.support.audio_capture"
local shell = require "spec.support.shell"

local channels, cycles = audio_capture.channels, audio_capture.cycles
local peak, wav = audio_capture.peak, audio_capture.wav
local RATE = 48000

local PRELUDE = [[
local core = require "luar.core"
local Sound = require "luar.tictactoe.sound"
local settings = require("luar.tictactoe.settings").read(core.real_path("my.ini"))
]] .. audio_capture.LISTEN

describe("the game's sound", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  local function run(environment, script)
    folder:write("play.lua", PRELUDE .. script)
    local result = folder:run(("%s %s run play.lua"):format(environment, shell.luar))
    assert.are.equal(0, result.status, result.err)
    return result.err
  end

  local function record(script)
    local err = run(audio_capture.ENVIRONMENT, script)
    local left, right = channels(folder:read("out.raw"))
    return left, right, err
  end

  it("synthesises each cue, audible and unclipped, and ends it without a click", function()
    local synth = require "luar.tictactoe.synth"
    for _, cue in ipairs{ "rain", "drop", "splash", "move", "refusal", "win", "loss", "draw" } do
      local samples = synth[cue]()
      assert(peak(samples) > 0.05 and peak(samples) < 1, cue)
      assert(cue == "rain" or math.abs(samples[#samples]) < 0.002, cue)
    end
  end)

  it("reaches the driver from a game, as rain with louder splashes", function()
    local left, _, err = record[[
      local driver <close> = require("luar.tictactoe.app")(settings):headless{ size = { 8, 8 } }
      listen(0.5)
      driver:wait(2)
      listen(0.5)
    ]]
    local rain = peak{ table.unpack(left, 1, RATE // 2) }
    assert.is_true(rain > 0.01 and peak(left) > 2 * rain and peak(left) <= 1)
    assert.are.equal("", err)
  end)

  it("plays a WAV file in place of a cue, at its own pitch, length and level", function()
    folder:write("tone.wav", wav(500, 0.2, 11025))
    folder:write("my.ini", "[Game]\nVolume=0.5\n[Voices]\nWinNum=1\nWin0=tone.wav\nWin1=my.ini")
    local left, right, err = record[[
      local sound = Sound.open(settings)
      sound:play("win", 1, 0.5)
      listen(0.3)
    ]]
    assert.is_near(100, cycles(left), 1)
    assert.is_near(0.2, #left / RATE, 0.01)
    assert.is_near(0.25, peak(right), 0.005)
    assert.is_near(peak(right) / 2, peak(left), 1e-6)
    assert.are.equal("", err)
  end)

  it("loops until it is stopped, and never clips however much plays", function()
    local left = record[[
      local speaker = assert(core.speaker())
      local clip = speaker:add({ 1, 1, -1, -1 }, 48000)
      for _ = 1, 100 do speaker:play(clip, 1, 0, 1, true) end
      listen(0.3)
      speaker:stop(clip)
      listen(0.3)
    ]]
    assert.is_true(#left > 0.5 * RATE and peak(left) > 0.9 and peak(left) <= 1)
    assert.are.equal(("\0"):rep(64), folder:read("out.raw"):sub(-64))
  end)

  it("falls back on its own cue when a file is no WAV", function()
    folder:write("my.ini", "[Voices]\nMove0=my.ini")
    local left, _, err = record[[local sound = Sound.open(settings) sound:play("move") listen(0.3)]]
    assert.is_true(peak(left) > 0.05)
    assert.matches("my.ini is left out, as it cannot be played", err)
  end)

  it("carries on silently when there is no device", function()
    assert.are.equal("", run("SDL_AUDIODRIVER=alsa AUDIODEV=no_such_device", [[
      assert(not core.speaker())
      local driver <close> = require("luar.tictactoe.app")(settings):headless{ size = { 8, 8 } }
      assert(driver:wait(2).app.game.match.turn == "o")
    ]]))
  end)
end)
