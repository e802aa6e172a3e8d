--- Makes `--time` hold for a scene's Lua as well as for its rays: a scene that takes longer than that to
--- load, to compile, or to reach its next frame is stopped.
local core = require "luar.core"
local finally = require "luar.finally"

local SLACK_SECONDS = 0.6
--- The watchdog looks 20 times a second. A longer gap is one call into the core, such as loading a model.
local LONGEST_GAP = 0.2

local time_limit = {}

---@type number? how long Lua has run since the limit was renewed, if there is one
local spent

--- Says that the command has got on with its work. Work that a scene asks for itself does not count.
function time_limit.renew()
  if spent and core.is_called_by_host() then spent = 0 end
end

--- The limit holds until the result is closed.
---@param seconds number
---@return table
function time_limit.start(seconds)
  local wall_time, processor_time = core.clock(), os.clock()
  spent = 0
  core.watchdog(function()
    -- The lesser of the two leaves out other programs' turns, and other threads' work.
    spent = spent + math.min(core.clock() - wall_time, os.clock() - processor_time, LONGEST_GAP)
    wall_time, processor_time = core.clock(), os.clock()
    if spent < seconds + SLACK_SECONDS then return nil end
    return ("stopped, since the scene's own code has run for longer than --time %g"):format(seconds)
  end)
  return finally(function()
    core.watchdog(nil)
    spent = nil
  end)
end

return time_limit
