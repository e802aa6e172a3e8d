--- Takes a scene through its steps. Nothing here depends on which frames are drawn on the way.
local Shutter = require "luar.animation.shutter"
local check = require "luar.check"
local render = require "luar.render"
local render_options = require "luar.render.options"
local tape_cache = require "luar.compiler.cache"
local time_limit = require "luar.time_limit"
local timing = require "luar.animation.timing"

---@class luar.Player
---@field scene luar.Scene
---@field timing luar.Timing
---@field start number the scene's time at the first frame
---@field step integer the last one taken; number 0 takes no time
---@field private world? luar.World the one that has been pinned, as it is after the first step
---@field private shutter luar.Shutter
local Player = {}
Player.__index = Player

---@type table<luar.Scene, luar.Player>
local players = setmetatable({}, { __mode = "k" })

--- A scene that loses many nodes moves to a new world.
local function pin(self, threads)
  local scene = self.scene
  if scene.world ~= self.world then
    render.settle(scene, scene:settings(), { size = render_options.defaults.size, threads = threads })
  end
  self.world = scene.world
  self.world:pin()
end

local function take_step(self, threads)
  local scene, rate = self.scene, self.timing.rate
  self.step = self.step + 1
  if self.step > 0 and self.step % self.timing.steps == 0 then time_limit.renew() end
  scene.time = self.start + self.step / rate
  if scene.update then scene.update(scene, self.world and 1 / rate or 0.0, scene.time) end
  pin(self, threads)
end

--- Whichever frame is wanted, the scene's functions are first compiled as they are at the start.
local function compile_all(scene, threads)
  local options = render_options.complete({ size = { 1, 1 }, mode = "flat", threads = threads }, {})
  ---@cast options luar.LiveOptions
  options.shape, options.quiet = render_options.defaults.size, true
  render.draw(scene, scene:settings(), options)
end

--- The scene's player, which stands at the first frame when it is new.
---@param scene luar.Scene
---@param threads? integer
---@return luar.Player
function Player.of(scene, threads)
  if players[scene] then return players[scene] end
  local self = { scene = scene, timing = timing.of(scene.animation), step = -1, shutter = Shutter.new(scene) }
  self.start = scene.time
  players[scene] = setmetatable(self, Player)
  take_step(self, threads)
  compile_all(scene, threads)
  return self
end

--- One step, for a live picture. Gives false at the end of an animation that has to be loaded again.
---@return boolean
function Player:play()
  local count = self.timing.count
  local is_over = count and self.step + 1 >= count * self.timing.steps
  if is_over and not self.timing.loop then return false end
  if is_over then self.step = -1 end
  take_step(self)
  return true
end

--- Gives the step at which the shutter opens, how many it is open for, and the step by which it has closed.
local function exposure_of(self, options)
  local steps = self.timing.steps
  local opens, span = (options.frame - 1) * steps, (options.mode == "path" and options.shutter or 0) * steps
  return opens, span, opens + math.ceil(span - 1e-9)
end

--- False once the scene has gone past `options.frame`.
---@param options luar.RenderOptions complete
---@return boolean
function Player:can_seek(options)
  local opens, _, closes = exposure_of(self, options)
  if closes < self.step then return false end
  return closes == opens or opens >= self.step or self.shutter:has_state_after(opens)
end

--- Steps to `options.frame`, and on for as long as the shutter is open.
---@param options luar.RenderOptions complete
---@return integer opens the frame's step
---@return number span the steps for which the shutter is open
function Player:seek(options)
  timing.check_frame(assert(options.frame), self.timing.count)
  if not self:can_seek(options) then
    check.raise("the scene has gone past frame %d, and cannot step back: load it again", options.frame)
  end
  local opens, span, closes = exposure_of(self, options)
  self.shutter:forget_before(opens)
  local _ <close> = tape_cache.require_reproducible()
  pin(self, options.threads)
  while self.step < closes do
    if closes > opens and self.step + 1 >= opens then
      self.shutter:watch(self.step + 1, take_step, self, options.threads)
    else
      take_step(self, options.threads)
    end
  end
  return opens, span
end

--- Draws `options.frame`.
---@param options luar.LiveOptions checked and complete
---@return luar.Image, luar.RenderReport, luar.RenderExtras
function Player:draw(options)
  local opens, span = self:seek(options)
  local _ <close> = tape_cache.require_reproducible()
  local motion <close> = self.step > opens and self.shutter:open(opens, span, options) or nil
  local time = self.start + opens / self.timing.rate
  return render.draw(self.scene, self.scene:settings(motion and motion.camera), options, time, motion)
end

return Player
