--- The two denoisers: what each needs drawn beside the picture, and running it.
local core = require "luar.core"

local denoise = {}

local OPEN_IMAGE_DENOISE = { passes = { "albedo", "normal" } }
local FAST = { passes = { "guide", "normal" }, aov = "moments" }

---@class luar.Denoiser
---@field passes string[]
---@field aov? string

--- The denoiser that the options ask for, if any.
---@param options luar.RenderOptions
---@return luar.Denoiser?
local function chosen(options)
  if not options.denoise or options.pass ~= "picture" then return nil end
  return options.denoise == "fast" and FAST or OPEN_IMAGE_DENOISE
end

--- The passes that it needs, and the AOV of the picture.
---@param options luar.RenderOptions
---@return string[] passes, string? aov
function denoise.inputs(options)
  local denoiser = chosen(options) or { passes = {} }
  return denoiser.passes, denoiser.aov
end

--- Raises if it is missing. Call this before a long render.
---@param options luar.RenderOptions
function denoise.check(options)
  if chosen(options) == OPEN_IMAGE_DENOISE then core.check_denoiser() end
end

--- Changes the picture in place, if the options ask for that.
---@param picture luar.Image
---@param input fun(name: string): luar.Image? gives a pass or, if it was drawn, the AOV
---@param options luar.RenderOptions
function denoise.apply(picture, input, options)
  local denoiser = chosen(options)
  if denoiser == FAST then
    core.denoise_fast(picture, input("guide"), input("normal"), input("moments"), options, picture)
  elseif denoiser then
    core.denoise(picture, assert(input("albedo")), assert(input("normal")), options)
  end
end

return denoise
