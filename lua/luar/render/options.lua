--- What `scene:render`, a scene's `render` field and the command line can ask for.
local check = require "luar.check"
local core = require "luar.core"
local tables = require "luar.tables"
local timing = require "luar.animation.timing"

local limits = core.limits
local NO_NOISE = 1e-6 -- so that a render with a time to fill goes on refining
local PASS_SAMPLES = 16
local MOST_NOISY = 0.05 -- of the picture, without a warning

---@class luar.RenderOptions
---@field size? integer[] width and height
---@field mode? "flat"|"whitted"|"path"
---@field samples? integer for each pixel; left out, sampling adapts
---@field noise? number at which adaptive sampling stops, as a share of a screen's range
---@field time? number stop after about so many seconds
---@field caustics? boolean false leaves out photon mapping
---@field denoise? boolean|"fast" true is Open Image Denoise, and "fast" a filter that needs no library
---@field bloom? number the share of the light that spreads as glare
---@field tone_map? "none"|"filmic"|"raw" for 8-bit files
---@field exposure? number stops, for 8-bit files
---@field pass? "picture"|"depth"|"normal"|"albedo"|"object"|"element"
---@field filter? "gaussian"|"box" the pixel filter
---@field depth? integer how many surfaces along a path are lit; left out, 64 or 12, and any glass besides
---@field seed? integer
---@field threads? integer
---@field transparent? boolean
---@field exact? boolean no radiance cache, thin walls or widened reflections, and no ray too faint to trace
---@field frame? integer of the animation, from 1; left out, the scene is drawn as it stands
---@field shutter? number the share of a frame's time over which `path` mode blurs what moves
---@field isa? "avx512"|"avx2"|"baseline"
---@field progress? fun(done: number): boolean? is told the share that is done, and gives false to stop

local read_side = check.integer(1, limits.image_side)

local function read_size(size)
  if type(size) == "table" and #size == 2 then
    local width, height = read_side(size[1]), read_side(size[2])
    if width and height and width * height <= limits.image_pixels then return { width, height } end
  end
  local expected = "a width and a height, each a whole number from 1 to %d, with at most %d pixels in all"
  return nil, expected:format(limits.image_side, limits.image_pixels)
end

local function read_denoise(value)
  if type(value) == "boolean" or value == "fast" then return value end
  return nil, 'true, false or "fast"'
end

local render_options = {}

---@type table<string, luar.Reader>
render_options.schema = {
  size = read_size,
  mode = check.one_of{ "flat", "whitted", "path" },
  samples = check.integer(1, limits.samples),
  noise = check.that(function(n) return check.positive(n) and n <= 1 end, "above 0 and at most 1"),
  time = check.positive,
  caustics = check.boolean,
  denoise = read_denoise,
  bloom = check.range(0, 1),
  tone_map = check.one_of{ "none", "filmic", "raw" },
  exposure = check.that(function(n) return check.number(n) and math.abs(n) <= 64 end, "from -64 to 64 stops"),
  pass = check.one_of{ "picture", "depth", "normal", "albedo", "object", "element" },
  filter = check.one_of{ "gaussian", "box" },
  depth = check.integer(1, limits.depth),
  seed = check.integer(0, 0xFFFFFFFF),
  threads = check.integer(1, limits.threads),
  transparent = check.boolean,
  exact = check.boolean,
  frame = check.integer(1, timing.MOST_FRAMES),
  shutter = check.range(0, 1),
  isa = check.one_of(core.isas()),
  progress = check.callback,
}

render_options.defaults = {
  size = { 1280, 720 }, mode = "path", pass = "picture", filter = "gaussian", seed = 0,
}

---@param what string
---@param options? luar.RenderOptions
---@return luar.RenderOptions
function render_options.read(what, options)
  return check.fields(what, options, render_options.schema)
end

--- Fills in what `options` leaves out from the scene's own, and then from the defaults.
---@param options? luar.RenderOptions
---@param scenes_options luar.RenderOptions
---@return luar.RenderOptions
function render_options.complete(options, scenes_options)
  options = render_options.read("scene:render", options)
  scenes_options = render_options.read("scene.options", scenes_options)
  local complete = tables.merged(render_options.defaults, scenes_options, options)
  if complete.time and not complete.noise then complete.noise = NO_NOISE end
  return complete
end

--- What to say of a picture with that share of noisy pixels. A shard leaves this to the merge.
---@param options luar.RenderOptions|luar.LiveOptions
---@param noisy number
---@return string?
function render_options.noise_warning(options, noisy)
  if noisy <= MOST_NOISY or options.time or options.denoise or options.shards then return nil end
  return ("sampling stopped at its limit with %.0f%% of the picture still noisy: "):format(100 * noisy)
    .. "set samples (--samples 2048), or use denoise (--denoise fast)"
end

---@param options luar.RenderOptions complete
---@return boolean
function render_options.has_bloom(options)
  return (options.bloom or 0) > 0 and options.pass == "picture"
end

--- An 8-bit file needs no picture in floats, unless some later step does.
---@param options luar.RenderOptions complete
---@param path string
---@return boolean
function render_options.can_encode_tiles(options, path)
  return core.can_encode_tiles(path) and options.pass == "picture" and not options.denoise
    and not render_options.has_bloom(options)
end

--- The options for a pass that lines up with the picture that these draw.
---@param options luar.RenderOptions|luar.LiveOptions complete
---@param pass string
---@return luar.RenderOptions
function render_options.for_pass(options, pass)
  local samples = options.samples == 1 and options.mode ~= "path" and 1 or PASS_SAMPLES
  samples = options.pass_samples or samples
  local for_pass = tables.merged(options, { pass = pass, denoise = false, samples = samples })
  for_pass.into, for_pass.first_sample = nil, nil
  if pass == "guide" then for_pass.transparent = false end -- its alpha has another use
  return for_pass
end

return render_options
