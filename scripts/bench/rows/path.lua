--- The efficiency of path tracers: 1 / (seconds × relative mean squared error).
local harness = require "harness"
local luar = require "luar"
local ours = require "peers.ours"

---@alias bench.PathJob { stem: string, size: integer, samples: integer, depth: integer }
---@alias bench.Take { seconds: number, picture: string, upside_down?: boolean }

--- Draws the model twice, with different random numbers. Loading and building trees are not timed.
---@alias bench.PathPeer fun(model: bench.Model, job: bench.PathJob): bench.Take[]

local PEERS = { require "peers.cycles", (require "peers.ospray") }
local SAMPLES, DEPTH = 64, 8
local DARK = 0.01 -- keeps the darkest pixels from ruling the error

local function channels_of(take)
  local image, channels = luar.image(take.picture), {}
  local last = image.width * image.height - 1
  for i = 0, last do
    local place = take.upside_down and last - i or i
    channels[3 * i + 1], channels[3 * i + 2], channels[3 * i + 3] =
      image:get(place % image.width, place // image.width)
  end
  return channels
end

--- Half the squared difference of two pictures is the variance of one.
local function measure(takes)
  local first, second, error, brightness = channels_of(takes[1]), channels_of(takes[2]), 0, 0
  for i, a in ipairs(first) do
    local mean = (a + second[i]) / 2
    error, brightness = error + (a - second[i]) ^ 2 / 2 / (mean ^ 2 + DARK), brightness + mean
  end
  local seconds = math.min(takes[1].seconds, takes[2].seconds)
  error, brightness = error / #first, brightness / #first
  return { seconds = seconds, error = error, brightness = brightness, efficiency = 1 / (seconds * error) }
end

---@type bench.Row
return function(options, sheet)
  local peers, size, ratios = harness.present(PEERS), options.size(256), {}
  if not peers[1] then return end
  sheet:line("Path tracing", "Seconds", "Error", "Brightness", "Efficiency", "luar's lead")
  for _, scene in ipairs(options.pick(require "scenes.path")) do
    local model, our_efficiency, leads = scene.make(), nil, {}
    local job = { stem = harness.path(scene.name), size = size, samples = SAMPLES, depth = DEPTH }
    for _, tracer in ipairs{ ours, table.unpack(peers) } do
      if not (scene.caustics and tracer.lacks_caustics) then
        local found = measure(tracer.path(model, job))
        our_efficiency = our_efficiency or found.efficiency
        if tracer ~= ours then table.insert(leads, our_efficiency / found.efficiency) end
        sheet:line(scene.name .. ", " .. tracer.name, found.seconds, found.error, found.brightness,
          found.efficiency, leads[1] and sheet.times(leads[#leads]) or "")
      end
    end
    if leads[1] then table.insert(ratios, math.min(table.unpack(leads))) end
  end
  sheet:verdict{ work = "Path tracing efficiency", beside = "the best peer", ratios = ratios, each = 3 }
end
