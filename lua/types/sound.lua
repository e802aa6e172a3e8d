---@meta

--- The sound device. Clips are numbers; adding one gives nil and the reason when it fails. `pan` runs from -1
--- at the left to 1 at the right, and `speed` raises the pitch.
---@class luar.Speaker
---@field add fun(self: luar.Speaker, samples: number[], rate: integer): integer?, string?
---@field add_wav fun(self: luar.Speaker, path: string): integer?, string?
---@field stop fun(self: luar.Speaker, clip: integer) fades it out wherever it is playing
---@field close fun(self: luar.Speaker)
local Speaker = {}

---@param clip integer
---@param volume? number
---@param pan? number
---@param speed? number
---@param loops? boolean
function Speaker:play(clip, volume, pan, speed, loops) end

---@class luar.core
---@field speaker fun(): luar.Speaker?, string?
