--- One run of the viewer's file: its scene and parameters, and how far its animation has got.
local Player = require "luar.animation.player"
local Studio = require "luar.studio"
local blame = require "luar.blame"
local core = require "luar.core"
local loaders = require "luar.loaders"
local origins = require "luar.viewers.scene.origins"
local param = require "luar.param"
local sources = require "luar.sources"
local tables = require "luar.tables"

local LONGEST_SEEK = 0.5 -- seconds at a time

---@class luar.Document
---@field scene luar.Scene
---@field problem? string in place of the scene
---@field param_set luar.ParamSet
---@field stamps luar.Stamps of the files that it read
---@field camera luar.Camera as the file left it
---@field options luar.RenderOptions likewise
---@field extent luar.Extent
---@field player? luar.Player
---@field goal? integer the step that it is on its way to
local Document = {}
Document.__index = Document

--- Runs the file.
---@param path string
---@param values { typed: table<string, string>, chosen: table<string, any> } for its parameters
---@param stamps luar.Stamps
---@return luar.Document
function Document.read(path, values, stamps)
  local _ <close> = sources.record(stamps)
  local _ <close> = origins.record()
  math.randomseed(0) -- as `luar render` does
  local param_set = { typed = values.typed, chosen = values.chosen, declared = {} }
  local finished, result = xpcall(param.apply, blame, param_set, loaders.load_scene, path)
  local self = { param_set = param_set, stamps = stamps, [finished and "scene" or "problem"] = result }
  return setmetatable(self, Document)
end

--- Brings it to its first frame, and on towards `step`.
---@param step integer
---@param is_exact boolean a scene that is no animation has to take every step, too
function Document:start(step, is_exact)
  local scene = self.scene
  self.camera, self.options = tables.merged(scene:settings().camera or {}), scene.options
  self.player = (scene.animation or scene.update) and Player.of(scene) or nil
  self.extent = Studio.measure(scene)
  if not self.player then return end
  local timing = self.player.timing
  if not (scene.animation or is_exact) then self.player.step = math.max(step - 1, 0) end
  self.goal = math.min(step, timing.count and timing.count * timing.steps - 1 or step)
  self:seek()
end

--- Steps towards the goal, as far as that is quick.
function Document:seek()
  local player, deadline = assert(self.player), core.clock() + LONGEST_SEEK
  while player.step < self.goal and core.clock() < deadline do player:play() end
  if player.step >= self.goal then self.goal = nil end
end

--- The number that `luar render --frames` takes, and how many there are, if it has a length.
---@return integer? frame, integer? count
function Document:frame()
  local player = self.player
  if not player then return nil end
  return (self.goal or player.step) // player.timing.steps + 1, player.timing.count
end

--- Whether two runs describe the same camera. Each makes its own `ray` function.
---@param other luar.Document
---@return boolean
function Document:has_camera_of(other)
  for name in pairs(tables.merged(self.camera, other.camera)) do
    local mine, theirs = self.camera[name], other.camera[name]
    if mine ~= theirs and not (name == "ray" and mine and theirs) then return false end
  end
  return true
end

return Document
