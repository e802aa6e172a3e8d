--- An app's picture: a fast preview while things move, refined progressively once they are still.
local check = require "luar.check"
local core = require "luar.core"
local read_scene = require("luar.scene").read
local render = require "luar.render"
local render_options = require "luar.render.options"

---@class luar.Picture
---@field rays integer for each pixel of the quick picture
---@field scale number of its sides
---@field depth integer
---@field samples integer in each pixel of the path-traced one
---@field warning? string why it is blank
---@field frame luar.Frame
---@field private aspect number
---@field private images table<string|number, luar.Image> by name or scale, drawn into again and again
---@field private quick? luar.Image
---@field private drawn_scene? luar.Scene
---@field private most_samples integer
---@field private options table
---@field private pass_seconds number for each sample
---@field private interruptions integer
local Picture = {}
Picture.__index = Picture

local STILL_RAYS, STILL_SAMPLES = 4, 256
local PASS_SECONDS = 0.15
local FADE_SAMPLES = 24 -- until the path-traced picture has these, the quick one shows through its noise
local BACKDROP = 0x14171c

---@param width integer
---@param height integer
---@param aspect number
---@return luar.Picture
function Picture.new(width, height, aspect)
  return setmetatable({
    frame = core.frame(width, height), aspect = aspect, images = {}, options = {},
    rays = 1, scale = 1, depth = 0, samples = 0, most_samples = STILL_SAMPLES,
    pass_seconds = 0, interruptions = 0,
  }, Picture)
end

--- The scene's own options, but for those that are about files.
local function settle(self, app, mode, samples, scale)
  local width, height = self.frame:size()
  local scene = check.value("luar.app", "scene", read_scene, app.scene)
  local options = render_options.complete({ mode = mode, samples = samples }, scene.options)
  ---@cast options luar.LiveOptions
  options.size, options.transparent = { math.ceil(width * scale), math.ceil(height * scale) }, false
  options.shape, options.quiet = { self.aspect * options.size[2], options.size[2] }, true
  options.pass, options.time, options.denoise, options.progress = "picture", nil, nil, nil
  return scene:settings(app.camera), options
end

---@param app luar.App
---@return luar.Viewport
function Picture:viewport(app)
  return render.viewport(app.scene, settle(self, app, app.mode, 1, 1))
end

local function draw_into(self, name, app, settings, options)
  options.into = self.images[name]
  local image, report = render.draw(app.scene, settings, options)
  self.images[name], self.options = image, options
  return image, report
end

---@param app luar.App
---@param rays integer
---@param scale number
function Picture:draw(app, rays, scale)
  local settings, options = settle(self, app, app.mode, rays, scale)
  options.hurried = true
  options.diagnose = app.scene ~= self.drawn_scene or self.warning ~= nil
  local image, report = draw_into(self, scale, app, settings, options)
  self.warning = report.warning
  self.quick, self.drawn_scene = image, app.scene
  self.most_samples = app.scene.options.samples or STILL_SAMPLES
  self.rays, self.scale, self.samples, self.interruptions = rays, scale, 0, 0
  self.depth = options.depth or core.limits.default_depth
end

local function is_low_quality(self, app)
  return not app.rays and (self.scale < 1 or self.rays < STILL_RAYS)
end

--- Whether `improve` has anything left to do.
---@param app luar.App
---@return boolean
function Picture:can_improve(app)
  if not self.quick or app.scene ~= self.drawn_scene then return false end
  return is_low_quality(self, app) or app.refine == true and self.samples < self.most_samples
end

local function sharpen(self, app, progress)
  local rays = self.scale < 1 and 1 or STILL_RAYS
  local settings, options = settle(self, app, app.mode, rays, 1)
  options.progress = progress
  local image, report = draw_into(self, "spare", app, settings, options)
  if report.stopped then return false end
  self.images.spare, self.images[1] = self.images[1], image
  self.quick, self.rays, self.scale = image, rays, 1.0
  return true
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

local function add_samples(self, app, progress)
  local count, start = pass_size(self), core.clock()
  local settings, options = settle(self, app, "path", count, 1)
  -- Part of the picture has had the samples of a pass that was stopped, and must not get the same again.
  options.seed = (options.seed + self.interruptions) % (1 << 32)
  options.progress, options.first_sample = progress, self.samples
  if select(2, draw_into(self, "path", app, settings, options)).stopped then
    self.interruptions = self.interruptions + 1
    return false
  end
  local images, has_bloom = self.images, render_options.has_bloom(options)
  images.bloomed = has_bloom and core.bloom(images.path, options, images.bloomed) or nil
  self.samples, self.pass_seconds = self.samples + count, (core.clock() - start) / count
  return true
end

--- Takes one step towards the finished picture. Returns false if `progress` stopped it.
---@param app luar.App
---@param progress fun(): boolean
---@return boolean
function Picture:improve(app, progress)
  return (is_low_quality(self, app) and sharpen or add_samples)(self, app, progress)
end

--- Leaves the picture as it is until it is next drawn.
function Picture:abandon()
  self.drawn_scene = nil
end

--- Fills the frame with the best image so far.
---@return luar.Frame
function Picture:expose()
  local opacity = math.min(self.samples / math.min(FADE_SAMPLES, self.most_samples), 1)
  if not self.quick then self.frame:clear(BACKDROP) end
  if self.quick and opacity < 1 then core.blit(self.frame, self.quick, 1, self.options) end
  local traced = self.images.bloomed or self.images.path
  if opacity > 0 then core.blit(self.frame, traced, opacity, self.options) end
  return self.frame
end

return Picture
