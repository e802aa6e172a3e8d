--- Notices when files change, by polling. That works for any way of saving, on any file system.
local core = require "luar.core"

---@class luar.FileWatch
---@field private stamps luar.Stamps
---@field private rest_until number
---@field private noticed boolean
local Watch = {}
Watch.__index = Watch

local REST_SECONDS = 1e-4 -- for each file, about fifty times the cost of checking it

---@return luar.FileWatch
function Watch.new()
  return setmetatable({ stamps = {}, rest_until = 0, noticed = false }, Watch)
end

---@param stamps luar.Stamps
function Watch:follow(stamps)
  self.stamps, self.noticed, self.rest_until = stamps, false, 0
end

--- Stays true until `take` is called.
---@param now number
---@return boolean
function Watch:changed(now)
  if self.noticed or now < self.rest_until then return self.noticed end
  self.rest_until = now
  for path, stamp in pairs(self.stamps) do
    local latest = core.file_stamp(path)
    if stamp and latest ~= stamp then self.stamps[path], self.noticed = latest, true end
    self.rest_until = self.rest_until + REST_SECONDS
  end
  return self.noticed
end

---@param now number
---@return boolean changed
function Watch:take(now)
  local changed = self:changed(now)
  self.noticed = false
  return changed
end

return Watch
