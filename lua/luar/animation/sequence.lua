--- Steps a scene through its frames, and gives the recipe of each. `--resume` and `luar farm` both decide
--- here whether a frame on disk can be kept.
local Player = require "luar.animation.player"
local recipe = require "luar.provenance.recipe"
local tables = require "luar.tables"
local thumbnail = require "luar.provenance.thumbnail"

---@class luar.Sequence
---@field scene luar.Scene
---@field options luar.RenderOptions complete
---@field passes string[] beside each picture
---@field layers string[] passes within it
---@field inputs? luar.Inputs only a command knows them
---@field private fields luar.Recipe those that all frames share
---@field private latest? luar.Recipe
local Sequence = {}
Sequence.__index = Sequence

---@param scene luar.Scene
---@param options luar.RenderOptions complete
---@param job? luar.Job
---@return luar.Sequence
function Sequence.new(scene, options, job)
  local self = { scene = scene, options = options, passes = job and job.pass_files or {} }
  self.layers = job and job.has_layers and job.passes or {}
  self.inputs, self.fields = job and job.inputs, job and job:recipe() or recipe.of(options, {})
  return setmetatable(self, Sequence)
end

---@private
function Sequence:track(action, ...)
  if self.inputs then return self.inputs:track(action, ...) end
  return action(...)
end

---@private
function Sequence:player()
  return self:track(Player.of, self.scene, self.options.threads)
end

--- Files are hashed before the frame is drawn, since the user may edit them during a long one.
---@private
function Sequence:seek(frame)
  local player = self:player()
  self:track(player.seek, player, tables.merged(self.options, { frame = frame }))
  if self.inputs then self.inputs:hash_new_files() end
end

---@param frame integer
---@param options luar.LiveOptions checked and complete
---@return luar.Image, luar.RenderReport
function Sequence:draw(frame, options)
  self:seek(frame)
  return self:track(Player.draw, self:player(), tables.merged(options, { frame = frame }))
end

--- It covers every file that the scene has read up to this frame.
---@param frame integer
---@return luar.Recipe
function Sequence:recipe(frame)
  if self.latest and self.latest.frame == tostring(frame) then return self.latest end
  self:seek(frame)
  local own = { frame = tostring(frame) }
  own[recipe.THUMBNAIL] = self:track(thumbnail.of, self.scene, self.options)
  self.latest = tables.merged(self.fields, own, self.inputs and self.inputs:summarized() or {})
  return self.latest
end

--- Whether these files are whole, and are what drawing the frame would give. If only the first, says why.
---@param store luar.FrameStore
---@param frame_files luar.FrameFiles
---@param frame integer
---@return boolean
---@return string? difference
function Sequence:is_current(store, frame_files, frame)
  local found = store:verify(frame_files)
  if not found then return false end
  local wanted
  if self.inputs or self:player():can_seek(tables.merged(self.options, { frame = frame })) then
    wanted = self:recipe(frame)
  else -- a script is resuming with the scene that it stopped, which cannot step back to be compared
    local own = { frame = tostring(frame), [recipe.THUMBNAIL] = found[recipe.THUMBNAIL] }
    wanted = tables.merged(self.fields, own)
  end
  local difference = recipe.difference(found, wanted)
  return not difference, difference
end

return Sequence
