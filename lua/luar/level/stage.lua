--- A level as a scene, kept in step with it as it is edited.
local Body = require "luar.level.body"
local Pool = require "luar.level.pool"
local appearance = require "luar.level.appearance"
local blocks = require "luar.level.blocks"
local camera = require "luar.camera"
local core = require "luar.core"
local find_lanterns = require "luar.level.lanterns"
local grammar = require "luar.level.grammar"
local line = require "luar.level.line"
local scene = require "luar.scene"
local vec3 = require "luar.vec3"

local FIELD_OF_VIEW = 62

--- An entry as the scene has it, with the rounds in which it was last built and last seen.
---@alias luar.level.Shown { node: luar.Node, was: table, in_lantern: true?, made: integer, round: integer }

---@class luar.level.Stage: luar.level.Surroundings
---@field body? luar.level.Body the one that stirs its water
---@field pool? luar.level.Pool
---@field package pool_node? luar.Node
---@field package pool_signature? string
---@field package solids? luar.Collider
---@field lanterns table<table, true> the lamps that are shut in blocks, and those blocks
---@field level luar.Level
---@field scene luar.Scene
---@field package models fun(number: integer): luar.Shape
---@field package shown table<string, table<table, luar.level.Shown>>
---@field package entries table<luar.Node, table>
---@field package sky_line? string
---@field package round integer counts the calls of `sync`
local Stage = {}
Stage.__index = Stage

local function copy(entry)
  local copied = {}
  for key, value in pairs(entry) do copied[key] = type(value) == "table" and copy(value) or value end
  return copied
end

local function same_point(a, b)
  return a[1] == b[1] and a[2] == b[2] and a[3] == b[3]
end

--- For each list of a level: whether an entry is as it was, and what stands for it in the scene.
local LISTS = {
  blocks = {
    same = function(a, b)
      return a.shape == b.shape and a.color == b.color and a.flags == b.flags and a.yaw == b.yaw
        and a.mesh == b.mesh and same_point(a.position, b.position) and same_point(a.half, b.half)
        and same_point(a.axis, b.axis)
    end,
    make = function(self, block, is_lantern)
      return self:shape(block, is_lantern and appearance.lantern(block) or nil)
    end,
  },
  lights = {
    same = function(a, b)
      return a.kind == b.kind and a.intensity == b.intensity and same_point(a.position, b.position)
        and same_point(a.color, b.color)
    end,
    make = function(_, light, is_shut_in) return is_shut_in and core.group{} or appearance.light(light) end,
  },
}

local function show(self, name, entry)
  local record, in_lantern = self.shown[name][entry], self.lanterns[entry]
  if not (record and record.in_lantern == in_lantern and LISTS[name].same(entry, record.was)) then
    local item = LISTS[name].make(self, entry, in_lantern)
    local node = record and record.node:replace(item) or self.scene:add(item)
    record = { node = node, was = copy(entry), in_lantern = in_lantern, made = self.round }
    self.shown[name][entry], self.entries[node] = record, entry
  end
  record.round = self.round
end

local function hide(self, name, entry)
  local node = self.shown[name][entry].node
  self.shown[name][entry], self.entries[node] = nil, nil
  node:remove()
end

local function sync_list(self, name)
  for _, entry in ipairs(self.level[name]) do show(self, name, entry) end
  for entry, record in pairs(self.shown[name]) do
    if record.round ~= self.round then hide(self, name, entry) end
  end
end

--- Any other block can differ only by having gained or lost a lamp.
local function sync_swapped(self, swapped, old_lanterns)
  local shown = self.shown.blocks
  for block, is_there in pairs(swapped) do
    if is_there then show(self, "blocks", block) elseif shown[block] then hide(self, "blocks", block) end
  end
  for _, lanterns in ipairs{ old_lanterns, self.lanterns } do
    for entry in pairs(lanterns) do
      if shown[entry] then show(self, "blocks", entry) end
    end
  end
end

--- A new sky has to be compiled, so the old one stays while its line does.
local function sync_sky_and_fog(self)
  local level, sky_line = self.level, line.write(grammar.sky, self.level.sky)
  if sky_line ~= self.sky_line then self.scene.sky, self.sky_line = appearance.sky(level), sky_line end
  self.scene.ambient, self.scene.fog = appearance.shown(level.ambient), appearance.fog(level)
end

--- A string that changes whenever the pool has to be rebuilt.
local function pool_signature(self, near)
  local parts = { (line.write(grammar.water, self.level.water)) }
  for _, spout in ipairs(self.level.spouts) do parts[#parts + 1] = line.write(grammar.spout, spout) end
  for _, block in ipairs(near) do parts[#parts + 1] = self.shown.blocks[block].made end
  return table.concat(parts, " ")
end

local function sync_pool(self)
  local level = self.level
  local near = level.water and Pool.nearby(level.water, level.blocks)
  local recipe = near and pool_signature(self, near)
  if recipe == self.pool_signature then return end
  local pool = near and Pool.new(level, blocks.solids(near, self.models))
  if self.pool then
    self.pool_node:remove()
    self.pool.fluid:close()
  end
  self.pool, self.pool_signature, self.pool_node = pool, recipe, pool and self.scene:add(pool.shape)
  self.scene.update = pool and function(_, dt) pool:step(dt, self.body) end
end

--- Brings the scene up to date. Call it after changing the level; only what differs is rebuilt.
---@param swapped? table<luar.level.Block, boolean> all that came or went, to spare a look at every block
function Stage:sync(swapped)
  self.round, self.solids = self.round + 1, nil
  local old_lanterns = self.lanterns
  self.lanterns = find_lanterns(self.level)
  if swapped then sync_swapped(self, swapped, old_lanterns) else sync_list(self, "blocks") end
  sync_list(self, "lights")
  sync_sky_and_fog(self)
  sync_pool(self)
end

--- The shape of a block, which need not be in the level.
---@param block luar.level.Block
---@param material? luar.Material in place of its own
---@return luar.Shape
function Stage:shape(block, material)
  return blocks.shape(block, self.models, material)
end

--- The block that a hit's node stands for, if it is one of the level's.
---@param node luar.Node
---@return luar.level.Block?
function Stage:entry(node)
  return self.entries[node]
end

---@return luar.Collider
function Stage:collider()
  self.solids = self.solids or core.collider(blocks.solids(self.level.blocks, self.models))
  return self.solids
end

--- How deep the water is over a point.
---@param point luar.Vec3
---@return number
function Stage:depth(point)
  return self.pool and self.pool:depth(point) or 0
end

local stage = {}

--- The view from an eye. Yaw 0 faces +z, and a positive yaw turns left; a positive pitch looks up.
---@param eye luar.Vector
---@param yaw number degrees
---@param pitch number degrees
---@return luar.Camera
function stage.camera(eye, yaw, pitch)
  local turn, rise = math.rad(yaw), math.rad(pitch)
  local ahead = vec3(math.sin(turn) * math.cos(rise), math.sin(rise), math.cos(turn) * math.cos(rise))
  return camera.new{ eye = eye, target = vec3(eye) + ahead * 10, fov = FIELD_OF_VIEW }
end

--- The yaw to start with. The format has none, so it is 0 unless everything above the spawn's eye level would
--- then be behind the camera.
---@param level luar.Level
---@return number degrees
function stage.first_yaw(level)
  local sum = vec3()
  for _, block in ipairs(level.blocks) do
    local offset = vec3(block.position) - level.spawn
    if block.shape ~= "plane" and offset.y + block.half[2] > Body.EYE then
      if offset.z + math.max(block.half[1], block.half[3]) > 0 then return 0 end
      sum = sum + offset
    end
  end
  return math.deg(math.atan(sum.x, sum.z)) % 360
end

---@param level luar.Level
---@return luar.level.Stage
function stage.new(level)
  local self = setmetatable({ level = level, models = blocks.models(level), round = 0 }, Stage)
  self.shown, self.entries = { blocks = {}, lights = {} }, {}
  self.scene = scene.new{ render = appearance.RENDER }
  self.scene.camera = stage.camera(vec3(level.spawn) + vec3(0, Body.EYE, 0), stage.first_yaw(level), 0)
  self:sync()
  return self
end

return stage
