--- Adapts the samples per pixel, and then the resolution, to keep frames within their time budget.

--- Levels from 0 up add a ray each, and those below it shrink the picture.
---@class luar.Budget
---@field missed boolean the last frame took too long
---@field private level integer
---@field private lowest integer
---@field private spare_frames integer
local Budget = {}
Budget.__index = Budget

local MAX_RAYS, SHRINK, SHRINKS = 4, 0.88, 12
local HEADROOM = 0.9 -- of the budget, which a level must be expected to fit in
local PATIENCE = 3 -- frames with time to spare, before a rise

---@param can_shrink boolean
---@return luar.Budget
function Budget.new(can_shrink)
  return setmetatable({
    level = 0, lowest = can_shrink and -SHRINKS or 0, spare_frames = 0, missed = false,
  }, Budget)
end

local function quality(level)
  return math.max(level + 1, 1), SHRINK ^ math.max(-level, 0)
end

local function cost(level)
  local rays, scale = quality(level)
  return rays * scale * scale
end

---@return integer rays
---@return number scale of the picture's sides
function Budget:quality()
  return quality(self.level)
end

---@param tracing number seconds of the last frame
---@param rest number its other seconds, which no level changes
---@param allowed number
function Budget:record_frame(tracing, rest, allowed)
  local from, room = self.level, math.max(allowed - rest, allowed / 2)
  local function fits(level) return tracing * cost(level) / cost(from) <= HEADROOM * room end
  self.missed = tracing + rest > allowed
  self.spare_frames = from < MAX_RAYS - 1 and fits(from + 1) and self.spare_frames + 1 or 0
  if tracing > room then
    -- Samples drop one level at a time. The resolution then drops as far as needed.
    self.level = math.max(from - 1, self.lowest)
    while self.level < 0 and self.level > self.lowest and not fits(self.level) do
      self.level = self.level - 1
    end
  elseif self.spare_frames >= PATIENCE then
    self.level, self.spare_frames = from + 1, 0
  end
end

return Budget
