--- An app's picture: temporally upscaled while things move, and refined progressively once they are still.
local History = require "luar.app.history"
local Refinement = require "luar.app.refinement"
local check = require "luar.check"
local core = require "luar.core"
local read_scene = require("luar.scene").read
local render = require "luar.render"
local render_options = require "luar.render.options"

--- A picture at full resolution that owes nothing to earlier frames.
---@alias luar.Still { image: luar.Image, options: luar.LiveOptions, extras: luar.RenderExtras }

---@class luar.Picture
---@field rays integer for each pixel of the quick picture
---@field scale number of its sides
---@field depth? integer none for paths that end by themselves
---@field samples integer in each pixel of the path-traced one
---@field warning? string why it is blank
---@field frame luar.Frame
---@field private aspect number
---@field private images table<string, luar.Image> drawn into again and again
---@field private history luar.History the quick picture...
---@field private still? luar.Still ...unless this is
---@field private refinement luar.Refinement
---@field private drawn_scene? luar.Scene
---@field private drawn_mode? string
---@field private drawn_eye? luar.Vec3
---@field private unchanged_frames integer since anything but the camera was seen to change
local Picture = {}
Picture.__index = Picture

local STILL_RAYS = 4
local FADE_SAMPLES = 3 -- until the path-traced picture has these, the quick one shows through
local LEARNED_FRAMES = 120 -- that one learning serves, since a function may change unseen
local LEARNED_SAMPLES = 16
local BACKDROP = 0x14171c

---@param width integer
---@param height integer
---@param aspect number
---@param clock? fun(): number by which passes are kept short
---@return luar.Picture
function Picture.new(width, height, aspect, clock)
  local frame = core.frame(width, height)
  return setmetatable({
    frame = frame, aspect = aspect, images = {}, history = History.new(frame),
    refinement = Refinement.new(clock or core.clock),
    rays = 1, scale = 1, samples = 0, unchanged_frames = 0,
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

--- Draws into the image that is kept under `name`.
local function draw_into(self, name, app, settings, options)
  local images = self.images
  options.into, options.aov_into = images[name], images.hits
  local image, report, extras = render.draw(app.scene, settings, options)
  images[name], images.hits = image, extras.aov or images.hits
  return { image = image, options = options, extras = extras }, report
end

--- When things begin to move, the history starts from the picture that was at rest.
local function leave_rest(self, app)
  local still = self.refinement.still or self.still
  if still and still.options.mode == app.mode then
    self.history:forget()
    self.history:add(still.image, still.options, { viewport = still.extras.viewport })
  end
end

--- A frame in `path` mode is denoised, and keeps what was learned for as long as only the camera moves.
local function prepare_paths(self, options)
  options.denoise, options.pass_samples = "fast", options.samples
  if self.unchanged_frames == 0 then return end
  options.learning, options.planned_samples = self.refinement.learning, LEARNED_SAMPLES
end

--- Returns the report.
local function draw_frame(self, app, settings, options, scale, motions)
  self.history:prepare(options, scale)
  if app.mode == "path" then prepare_paths(self, options) end
  local drawn, report = draw_into(self, "frame", app, settings, options)
  if report.stopped then return report end
  -- Another scene, seen from the same place, is most likely this one with a parameter changed.
  local eye = drawn.extras.viewport.eye
  if app.scene ~= self.drawn_scene and eye ~= self.drawn_eye then self.history:forget() end
  self.history:add(drawn.image, options, drawn.extras, motions)
  self.still, self.drawn_eye = nil, eye
  return report
end

--- Returns the motions of the nodes.
local function follow_changes(self, app)
  local motions, has_changed = app.scene:take_motions()
  local is_same = app.scene == self.drawn_scene and not has_changed
  self.unchanged_frames = is_same and self.unchanged_frames + 1 or 0
  if self.unchanged_frames % LEARNED_FRAMES == 0 then self.refinement.learning:forget() end
  return app.scene == self.drawn_scene and motions or nil
end

---@param app luar.App
---@param rays integer
---@param scale number
function Picture:draw(app, rays, scale)
  local settings, options = settle(self, app, app.mode, rays, scale)
  options.hurried = true
  options.diagnose = app.scene ~= self.drawn_scene or self.warning ~= nil
  local motions = follow_changes(self, app)
  local report
  if app.mode ~= self.drawn_mode then self.history:forget() end
  if app.rays or rays >= STILL_RAYS and app.mode ~= "path" then
    self.history:forget()
    self.still, report = draw_into(self, "still", app, settings, options)
  else
    leave_rest(self, app)
    report = draw_frame(self, app, settings, options, scale, motions)
  end
  self.warning, self.drawn_scene, self.drawn_mode = report.warning, app.scene, app.mode
  self.refinement:restart(app.scene.options.samples)
  self.rays, self.scale, self.samples = rays, scale, 0
  self.depth = options.depth or app.mode ~= "path" and core.limits.default_depth or nil
end

local function add_full_frame(self, app, progress)
  local settings, options = settle(self, app, app.mode, 1, 1)
  options.progress, options.hurried = progress, true
  if draw_frame(self, app, settings, options, 1).stopped then return false end
  self.rays, self.scale = 1, 1.0
  return true
end

local function draw_still(self, app, progress)
  local settings, options = settle(self, app, app.mode, STILL_RAYS, 1)
  options.progress = progress
  local still, report = draw_into(self, "still", app, settings, options)
  if report.stopped then return false end
  self.still, self.rays = still, STILL_RAYS
  return true
end

local function add_samples(self, app, progress)
  local settings, options = settle(self, app, "path", 1, 1)
  options.progress = progress
  local finished = self.refinement:add_samples(app.scene, settings, options)
  self.samples, self.depth = self.refinement.samples, options.depth
  return finished
end

local function next_step(self, app)
  if not app.scene or app.scene ~= self.drawn_scene then return nil end
  if self.scale < 1 and app.mode ~= "path" then return add_full_frame end
  if app.refine or app.mode == "path" and not app.rays then
    return self.samples < self.refinement.most_samples and add_samples or nil
  end
  return not self.still and draw_still or nil
end

--- Whether `improve` has anything left to do.
---@param app luar.App
---@return boolean
function Picture:can_improve(app)
  return next_step(self, app) ~= nil
end

--- Takes one step towards the finished picture. Returns false if `progress` stopped it.
---@param app luar.App
---@param progress fun(): boolean
---@return boolean
function Picture:improve(app, progress)
  return assert(next_step(self, app))(self, app, progress)
end

--- Leaves the picture as it is until it is next drawn.
function Picture:abandon()
  self.drawn_scene = nil
end

local function expose_quick(self)
  if self.still then return core.blit(self.frame, self.still.image, 1, self.still.options) end
  if self.history.count > 0 then return self.history:show() end
  self.frame:clear(BACKDROP)
end

--- Fills the frame with the best image so far.
---@return luar.Frame
function Picture:expose()
  local traced = self.refinement.still
  local opacity = math.min(self.samples / math.min(FADE_SAMPLES, self.refinement.most_samples), 1)
  if opacity < 1 then expose_quick(self) end
  if traced then core.blit(self.frame, traced.image, opacity, traced.options) end
  return self.frame
end

return Picture
