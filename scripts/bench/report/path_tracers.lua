--- Compares the efficiency of path tracers on surfaces.
local harness = require "harness"
local measure = require "report.efficiency"
local ours = require "peers.ours"

---@alias bench.PathJob { stem: string, size: integer, samples: integer, depth: integer }
---@alias bench.Take { seconds: number, picture: string, upside_down?: boolean }

--- Draws the model twice, with different random numbers. Loading and building trees are not timed.
---@alias bench.PathPeer fun(model: bench.Model, job: bench.PathJob): bench.Take[]

local SAMPLES, DEPTH = 64, 8

--- Writes a line for each scene and tracer.
---@param options bench.Options
---@param sheet bench.Sheet
---@param title string
---@param scenes { name: string, make: (fun(): bench.Model), caustics?: boolean }[]
---@param wanted table[] the peers
---@return number[]? ratios luar's lead over the best peer in each scene, if any peer is installed
---@return table<string, table<string, number>>? efficiencies by the names of the scene and the tracer
return function(options, sheet, title, scenes, wanted)
  local peers, size, ratios = harness.present(wanted), options.size(256), {}
  local efficiencies = {}
  if not peers[1] then return nil end
  sheet:line(title, "Seconds", "Error", "Brightness", "Efficiency", "luar's lead")
  for _, scene in ipairs(options.pick(scenes)) do
    local model, our_efficiency, leads = scene.make(), nil, {}
    local job = { stem = harness.path(scene.name), size = size, samples = SAMPLES, depth = DEPTH }
    efficiencies[scene.name] = {}
    for _, tracer in ipairs{ ours, table.unpack(peers) } do
      if not (scene.caustics and tracer.lacks_caustics) then
        local found = measure(tracer.path(model, job))
        efficiencies[scene.name][tracer.name] = found.efficiency
        our_efficiency = our_efficiency or found.efficiency
        if tracer ~= ours then table.insert(leads, our_efficiency / found.efficiency) end
        sheet:line(scene.name .. ", " .. tracer.name, found.seconds, found.error, found.brightness,
          found.efficiency, leads[1] and sheet.times(leads[#leads]) or "")
      end
    end
    if leads[1] then table.insert(ratios, math.min(table.unpack(leads))) end
  end
  return ratios, efficiencies
end
