--- The path-traced picture of a view that rests. It gains samples pass by pass, and is denoised after each.
local core = require "luar.core"
local render = require "luar.render"
local render_options = require "luar.render.options"
local tables = require "luar.tables"

---@class luar.Refinement
---@field samples integer in each pixel
---@field most_samples integer
---@field still? luar.Still as it is shown
---@field learning table which frames go on using while only the camera moves
---@field private clock fun(): number
---@field private images table<string, luar.Image> drawn into again and again
---@field private guide_samples integer that the denoiser's passes have
---@field private planned_samples integer that the learning is for
---@field private pass_seconds number for each sample
---@field private interruptions integer
local Refinement = {}
Refinement.__index = Refinement

local MOST_SAMPLES = 256 -- the denoiser has faded out by then
local PASS_SECONDS = 0.3
--- The denoiser's passes and the learning start cheap, and are made again, better, at so many samples.
local EARLY_SAMPLES, FIRST_GUIDE_SAMPLES, GUIDE_SAMPLES = 16, 4, 16

---@param clock fun(): number
---@return luar.Refinement
function Refinement.new(clock)
  local self = { clock = clock, images = {}, learning = core.learning(), pass_seconds = 0 }
  setmetatable(self, Refinement)
  self:restart()
  return self
end

---@param most_samples? integer
function Refinement:restart(most_samples)
  self.samples, self.guide_samples, self.planned_samples, self.interruptions = 0, 0, 0, 0
  self.most_samples, self.still = most_samples or MOST_SAMPLES, nil
end

--- A pass doubles the samples at most, which keeps them stratified.
local function pass_size(self)
  local count = 1
  while self.samples > 0 and self.samples % (2 * count) == 0 and self.samples + 2 * count <= self.most_samples
    and 2 * count * self.pass_seconds <= PASS_SECONDS do
    count = 2 * count
  end
  return count
end

local function draw_guides(self, scene, settings, options)
  local wanted = self.samples < EARLY_SAMPLES and FIRST_GUIDE_SAMPLES or GUIDE_SAMPLES
  for _, pass in ipairs(self.guide_samples < wanted and { "guide", "normal" } or {}) do
    local for_pass = render_options.for_pass(options, pass) --[[@as luar.LiveOptions]]
    for_pass.samples, for_pass.into = wanted, self.images[pass]
    local image, report = render.draw(scene, settings, for_pass)
    self.images[pass] = image
    if report.stopped then return false end
  end
  self.guide_samples = wanted
  return true
end

--- What was learned before the view came to rest may be out of date.
local function plan_learning(self)
  local wanted = self.samples < EARLY_SAMPLES and EARLY_SAMPLES or MOST_SAMPLES
  if self.planned_samples < wanted then self.learning:forget() end
  self.planned_samples = wanted
  return math.min(wanted, self.most_samples)
end

local function finish(self, options)
  local images = self.images
  local image = images.path
  options.denoise_strength = 1 - self.samples / MOST_SAMPLES
  if options.denoise_strength > 0 then
    image = core.denoise_fast(image, images.guide, images.normal, images.moments, options, images.denoised)
    images.denoised = image
  end
  if not render_options.has_bloom(options) then return image end
  images.bloomed = core.bloom(image, options, images.bloomed)
  return images.bloomed
end

--- Returns false if the options' `progress` stopped it.
---@param scene luar.Scene
---@param settings luar.SceneFields
---@param options luar.LiveOptions for `path` mode
---@return boolean
function Refinement:add_samples(scene, settings, options)
  if not draw_guides(self, scene, settings, options) then return false end
  local count, start, images = pass_size(self), self.clock(), self.images
  local image, report, extras = render.draw(scene, settings, tables.merged(options, {
    samples = count, first_sample = self.samples, into = images.path,
    aov = "moments", aov_into = images.moments,
    learning = self.learning, planned_samples = plan_learning(self),
    -- Part of the picture has had the samples of a pass that was stopped, and must not get the same again.
    seed = (options.seed + self.interruptions) % (1 << 32),
  }))
  images.path, images.moments = image, extras.aov
  if report.stopped then
    self.interruptions = self.interruptions + 1
    return false
  end
  self.samples, self.pass_seconds = self.samples + count, (self.clock() - start) / count
  options.samples = self.samples
  self.still = { image = finish(self, options), options = options, extras = { viewport = extras.viewport } }
  return true
end

return Refinement
