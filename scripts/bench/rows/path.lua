--- Path tracing of matte, mirror and glass.
local compare = require "report.path_tracers"

local PEERS = { require "peers.cycles", (require "peers.ospray") }

---@type bench.Row
return function(options, sheet)
  local ratios = compare(options, sheet, "Path tracing", require "scenes.path", PEERS)
  if not ratios then return end
  sheet:verdict{ work = "Path tracing efficiency", beside = "the best peer", ratios = ratios, each = 3 }
end
