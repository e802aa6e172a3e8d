--- The efficiency of path tracers on surfaces.
local harness = require "harness"
local measure = require "report.efficiency"
local ours = require "peers.ours"

---@alias bench.PathJob { stem: string, size: integer, samples: integer, depth: integer }
---@alias bench.Take { seconds: number, picture: string, upside_down?: boolean }

--- Draws the model twice, with different random numbers. Loading and building trees are not timed.
---@alias bench.PathPeer fun(model: bench.Model, job: bench.PathJob): bench.Take[]

local PEERS = { require "peers.cycles", (require "peers.ospray") }
local SAMPLES, DEPTH = 64, 8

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
