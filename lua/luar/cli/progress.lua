--- A progress bar on one line of a terminal. Quick jobs never show it, and closing it leaves no trace.
local FIRST_DRAW_SECONDS, REDRAW_SECONDS = 0.25, 0.1
local WIDTH = 20 -- the whole line fits in 50 columns
local ERASE_LINE = "\r\27[K"

---@class luar.ProgressBar
---@field private stream file*
---@field private clock fun(): number
---@field private start? number
---@field private next_draw number
---@field private drawn boolean
local Bar = {}
Bar.__index = Bar

local function format_duration(seconds)
  seconds = math.ceil(math.min(seconds, 1e9))
  if seconds < 60 then return ("%d s"):format(seconds) end
  if seconds < 3600 then return ("%d min %02d s"):format(seconds // 60, seconds % 60) end
  return ("%d h %02d min"):format(seconds // 3600, seconds % 3600 // 60)
end

---@param stream file*
---@param clock fun(): number
---@return luar.ProgressBar
function Bar.new(stream, clock)
  return setmetatable({ stream = stream, clock = clock, next_draw = FIRST_DRAW_SECONDS, drawn = false }, Bar)
end

---@param done number from 0 to 1
function Bar:show(done)
  if done >= 1 then return self:erase() end
  local now = self.clock()
  self.start = self.start or now -- not counting the time that the scene took to build
  local elapsed = now - self.start
  if elapsed < self.next_draw then return end
  self.next_draw, self.drawn = elapsed + REDRAW_SECONDS, true
  local filled = math.floor(done * WIDTH)
  local left = done > 0 and format_duration(elapsed * (1 - done) / done) .. " left" or ""
  local bar = ("#"):rep(filled) .. ("-"):rep(WIDTH - filled)
  self.stream:write(("%s[%s] %3d%%  %s"):format(ERASE_LINE, bar, math.floor(done * 100), left))
  self.stream:flush()
end

function Bar:erase()
  if not self.drawn then return end
  self.drawn = false
  self.stream:write(ERASE_LINE)
  self.stream:flush()
end

Bar.__close = Bar.erase

return Bar
