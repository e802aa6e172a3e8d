local assert = require "luassert"
local audio_capture = require "spec.support.audio_capture"
local luar = require "luar"
local shell = require "spec.support.shell"

local APP = audio_capture.LISTEN .. [[
local luar = require "luar"
local driver <close> = luar.app():headless()
local app = driver.app
driver.loop.audio = require("luar.app.audio").new() -- the device, as on a screen
]]

describe("an app's sound", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  local function run(environment, code)
    folder:write("app.lua", APP .. code)
    local result = folder:run(("%s %s run app.lua"):format(environment, shell.luar))
    assert.are.same({ 0, "" }, { result.status, result.err })
  end

  local function record(code)
    run(audio_capture.ENVIRONMENT, code .. " listen(0.3)")
    return audio_capture.channels(folder:read("out.raw"))
  end

  it("is a wave, at its volume, side and speed", function()
    local left, right = record[[
      local tone = luar.sound{ length = 0.2, wave = function(t) return math.sin(1000 * math.pi * t) end }
      app:play_sound(tone, { volume = 0.25, pan = 1, speed = 2 })
    ]]
    assert.is_near(100, audio_capture.cycles(right), 2) -- of 500 Hz, less one that fades at each end
    assert.is_near(0.1, #right / 48000, 0.005)
    assert.is_near(0.25, audio_capture.peak(right), 0.005)
    assert.are.equal(0, audio_capture.peak(left))
  end)

  it("is a WAV file, which loops until it is stopped", function()
    folder:write("tone.wav", audio_capture.wav(500, 0.02, 8000))
    local left = record[[
      local tone = luar.sound("tone.wav")
      app:play_sound(tone, { loop = true })
      listen(0.1)
      app:stop_sound(tone)
    ]]
    assert.is_true(audio_capture.cycles(left) > 50)
    assert.are.equal(("\0"):rep(64), folder:read("out.raw"):sub(-64))
  end)

  it("is silent when there is no device", function()
    run("SDL_AUDIODRIVER=alsa AUDIODEV=no_such_device", [[
      local tone = luar.sound{ length = 0.01, wave = math.sin }
      app:play_sound(tone)
      app:stop_sound(tone)
    ]])
  end)

  it("is listed for a spec", function()
    local tone = luar.sound{ length = 0.01, wave = math.sin }
    local driver <close> = luar.app{ keypressed = function(app) app:play_sound(tone) end }:headless()
    assert.are.same({ tone, tone }, driver:press("a"):press("b"):sounds())
  end)

  it("is refused when it is made, with the cause", function()
    assert.error_matches(function() luar.sound(folder.path .. "/a.wav") end, "a.wav: No such file")
    assert.error_matches(function() luar.sound(folder:write("a.mp3", "ID3")) end, "a.mp3 is not a WAV file")
    assert.error_matches(function() luar.sound{ wave = math.sin } end, "a wave and its length")
    assert.error_matches(function() luar.sound{ wave = tostring, length = 1 } end, "wave gives must be a")
  end)
end)
