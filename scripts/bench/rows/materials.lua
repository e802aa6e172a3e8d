--- Path tracing of textured, coated and rough materials, beside Cycles' Principled BSDF.
local compare = require "report.path_tracers"

local PEERS = { (require "peers.cycles") }

---@type bench.Row
return function(options, sheet)
  local ratios = compare(options, sheet, "Materials", require "scenes.materials", PEERS)
  if not ratios then return end
  sheet:verdict{ work = "Layered materials", beside = "Cycles", ratios = ratios, each = 5 }
end
