--- Path tracing of matte, mirror and glass, and how soon that gives a clean picture.
local Sheet = require "report.sheet"
local compare = require "report.path_tracers"
local scenes = require "scenes.path"

local PEERS = { require "peers.cycles", (require "peers.ospray") }
local CLEAN = 0.001 -- a relative mean squared error, which is noise of about 3%

--- The error falls as 1 / time.
local function seconds_to_clean(efficiency)
  return efficiency and 1 / (efficiency * CLEAN) or ""
end

local function write_clean(sheet, picked, efficiencies, ratios)
  sheet:line("Seconds to a clean picture", "luar", "Cycles", "OSPRay", "Sooner by")
  for i, scene in ipairs(picked) do
    local of = efficiencies[scene.name]
    sheet:line(scene.title, seconds_to_clean(of.luar), seconds_to_clean(of.Cycles),
      seconds_to_clean(of.OSPRay), #ratios == #picked and Sheet.times(ratios[i]) or "")
  end
end

---@type bench.Row
return function(options, sheet)
  local ratios, efficiencies = compare(options, sheet, "Path tracing", scenes, PEERS)
  sheet.others.clean = Sheet.new()
  if not ratios then return end
  write_clean(sheet.others.clean, options.pick(scenes), efficiencies, ratios)
  sheet:verdict{ work = "Time to a clean picture", beside = "the best peer", ratios = ratios, each = 3 }
end
