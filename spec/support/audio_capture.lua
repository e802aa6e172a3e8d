--- Captures what a program plays, through SDL's disk driver, which writes to the file out.raw.
local audio_capture = { ENVIRONMENT = "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=out.raw SDL_DISKAUDIODELAY=2" }

--- For the start of that program.
audio_capture.LISTEN = [[
--- Until the driver has written so many more seconds of sound.
local function listen(seconds)
  local file <close> = assert(io.open("out.raw", "rb"))
  local wanted, deadline = file:seek("end") + (seconds + 0.1) * 48000 * 8, os.time() + 60
  while file:seek("end") < wanted do
    assert(os.time() < deadline, "the driver writes nothing")
    os.execute("sleep 0.02")
  end
end
]]

function audio_capture.wav(hertz, seconds, rate)
  local samples = {}
  for i = 1, seconds * rate do
    samples[i] = string.pack("<i2", math.floor(16384 * math.sin(2 * math.pi * hertz * i / rate)))
  end
  local body = string.pack("<c8s4c4s4", "WAVEfmt ", string.pack("<i2i2i4i4i2i2", 1, 1, rate, 2 * rate, 2, 16),
    "data", table.concat(samples))
  return string.pack("<c4s4", "RIFF", body)
end

--- The left and right channels, without the silence at either end.
function audio_capture.channels(bytes)
  local left, right = {}, {}
  for at = 1, #bytes - 7, 8 do
    local a, b = string.unpack("ff", bytes, at)
    if left[1] or a ~= 0 or b ~= 0 then left[#left + 1], right[#right + 1] = a, b end
  end
  while left[#left] == 0 and right[#right] == 0 do left[#left], right[#right] = nil, nil end
  return left, right
end

function audio_capture.peak(samples)
  local most = 0
  for _, sample in ipairs(samples) do most = math.max(most, math.abs(sample)) end
  return most
end

function audio_capture.cycles(samples)
  local count, half, was_high = 0, audio_capture.peak(samples) / 2, false
  for _, sample in ipairs(samples) do
    if sample > half and not was_high then count = count + 1 end
    if math.abs(sample) > half then was_high = sample > 0 end
  end
  return count
end

return audio_capture
