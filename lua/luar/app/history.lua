--- What an app has shown while things move. Each frame is jittered, and sharpens the ones before it.
local core = require "luar.core"

---@class luar.History
---@field count integer of frames since it was last empty
---@field private upscaler luar.Upscaler
---@field private waiting? table the arguments for a frame that has yet to be added
local History = {}
History.__index = History

--- Halton's sequence. One with even steps would keep sampling the same points of what moves at their speed.
local function radical_inverse(number, base)
  return number > 0 and (number % base + radical_inverse(number // base, base)) / base or 0
end

---@param frame luar.Frame
---@return luar.History
function History.new(frame)
  return setmetatable({ upscaler = core.upscaler(frame), count = 0 }, History)
end

local function add_waiting(self)
  local waiting = self.waiting
  self.waiting = nil
  if waiting then self.upscaler:add(table.unpack(waiting, 1, 5)) end
  return waiting ~= nil
end

function History:forget()
  self.count, self.waiting = 0, nil
end

--- Sets the options that the next frame needs. The last one's images are then free to be drawn into.
---@param options luar.LiveOptions
---@param scale number of the frame's sides
function History:prepare(options, scale)
  add_waiting(self)
  local count = self.count
  options.aov, options.seed = "hits", (options.seed + count) % (1 << 32)
  if options.samples > 1 then return end -- they are spread over their pixel already
  options.jitter = { radical_inverse(count + 1, 2) - 0.5, radical_inverse(count + 1, 3) - 0.5, scale }
end

--- The work is left to `show`, as it takes about as long at any scale.
---@param image luar.Image
---@param options luar.LiveOptions
---@param extras luar.RenderExtras
---@param motions? (integer|luar.Transform|false)[]
function History:add(image, options, extras, motions)
  self.waiting = { image, options, extras.viewport, self.count > 0 and extras.aov or nil, motions }
  self.count = self.count + 1
end

--- Fills the frame.
function History:show()
  if not add_waiting(self) then self.upscaler:show() end
end

return History
