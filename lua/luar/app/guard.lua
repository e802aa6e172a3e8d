--- Runs an app's callbacks so that one which never ends can be stopped, and any error names its line.
local blame = require "luar.blame"
local core = require "luar.core"

---@class luar.Guard
---@field package inspector fun(): string?
---@field package began? number
---@field package stop_message? string
local Guard = {}
Guard.__index = Guard

local SLOW_SECONDS = 0.4

--- `should_stop` is asked now and then once a callback has run for long.
---@param should_stop fun(line: string, seconds: number): boolean
---@return luar.Guard
function Guard.new(should_stop)
  local self = setmetatable({}, Guard)
  function self.inspector()
    local seconds = self.began and core.clock() - self.began or 0
    local line = not self.stop_message and seconds > SLOW_SECONDS and core.users_line() or ""
    if line ~= "" and should_stop(line:sub(1, -3), seconds) then
      self.stop_message = ("stopped after running for %.1f s"):format(seconds)
    end
    return self.stop_message
  end
  core.watchdog(self.inspector)
  return self
end

--- As `pcall`, but Ctrl+C is never caught.
---@param may_hang boolean false for the library's own work
---@param callback function
---@return boolean finished
---@return any result or the message
function Guard:call(may_hang, callback, ...)
  self.began = may_hang and core.clock() or nil
  local finished, result = xpcall(callback, blame, ...)
  self.began = nil
  if self.stop_message then
    self.stop_message = nil
    core.watchdog(self.inspector)
  end
  if not finished and core.caught_signal() then error(result, 0) end
  return finished, result
end

function Guard.close()
  core.watchdog(nil)
end

return Guard
