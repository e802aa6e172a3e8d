--- The efficiency of path tracers in volumes that vary. Each scene has the one peer that can describe it.
local harness = require "harness"
local measure = require "report.efficiency"
local ours = require "peers.ours"

local SAMPLES, DEPTH = 32, 64

---@type bench.Row
return function(options, sheet)
  for _, scene in ipairs(options.pick(require "scenes.media")) do
    for _, peer in ipairs(harness.present{ (require("peers." .. scene.peer)) }) do
      local model, size, efficiencies = scene.make(), options.size(256), {}
      local job = { stem = harness.path(scene.name), size = size, samples = SAMPLES, depth = DEPTH }
      if not sheet.verdicts[1] then sheet:line("Volumes", "Seconds", "Error", "Brightness", "Efficiency") end
      for i, tracer in ipairs{ ours, peer } do
        local found = measure(tracer.path(model, job))
        efficiencies[i] = found.efficiency
        sheet:line(scene.name .. ", " .. tracer.name, found.seconds, found.error, found.brightness,
          found.efficiency)
      end
      local ratios = { efficiencies[1] / efficiencies[2] }
      sheet:verdict{ work = scene.work, beside = peer.name, ratios = ratios, each = scene.target }
    end
  end
end
