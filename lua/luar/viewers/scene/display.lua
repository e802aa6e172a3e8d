--- The scene that the viewer draws. It is the file's own, unless a studio, a look or a guide is wanted. Those
--- go into a copy, so that the script never meets them.
local Part = require "luar.viewers.scene.part"
local Studio = require "luar.studio"
local looks = require "luar.viewers.scene.looks"
local new_scene = require("luar.scene").new
local tables = require "luar.tables"
local vec3 = require "luar.vec3"

local MAX_SKIPPED = 64 -- ghosts and grids along a ray
local AXES = { x = vec3(1, 0, 0), y = vec3(0, 1, 0), z = vec3(0, 0, 1) }

--- How the user wants to see the scene.
---@class luar.ViewSettings
---@field studio string
---@field light number degrees by which the studio's is turned
---@field exposure number stops, on top of the scene's
---@field look string
---@field section "off"|"x"|"y"|"z"
---@field section_at number from 0 to 1 across the bounds
---@field section_side integer 1 or -1: the side that is taken away
---@field shows_grid? boolean
---@field grid_axis "x"|"y"|"z" that it faces
---@field shows_cutters? boolean
---@field isolated? luar.Part

---@class luar.Display
---@field scene luar.Scene
---@field extent luar.Extent of the source as it was loaded, or of the isolated part
---@field studio? luar.Studio
---@field private source luar.Scene
---@field private settings luar.ViewSettings
---@field private own_options luar.RenderOptions
---@field private shown table<integer, any> by slot of the source: the item that was last copied
---@field private slots table<integer|string, integer> in the copy: by slot of the source, negated for ghosts
---@field private sources table<integer, integer|string> the other way round
local Display = { AXES = AXES }
Display.__index = Display

local function is_plain(settings)
  return settings.studio == "none" and settings.look == "materials" and settings.section == "off"
    and not (settings.shows_grid or settings.shows_cutters or settings.isolated)
end

local function put(self, key, item)
  if not self.slots[key] then
    if not item then return end
    self.slots[key] = self.scene.world:add(false)
    self.sources[self.slots[key]] = key
  end
  self.scene:put(self.slots[key], item or false)
end

local function cut_open(self, shape)
  local settings, extent = self.settings, self.extent
  if not (shape and extent.min and AXES[settings.section]) then return shape end
  local point = extent.min + (extent.max - extent.min) * settings.section_at
  return looks.section(shape, point, AXES[settings.section] * settings.section_side)
end

local function copy_slot(self, slot, item)
  local settings, isolated = self.settings, self.settings.isolated
  local shape, ghosts = item, nil
  local needs_part = isolated or settings.shows_cutters or settings.look ~= "materials"
  if getmetatable(item) == "luar.shape" and needs_part then
    local part = not isolated and Part.of_slot(self.source, slot)
      or isolated and isolated:slot() == slot and isolated:find_again(self.source)
    shape = part and looks.cover(isolated and part:shape() or item, settings.look, part:material())
    ghosts = part and settings.shows_cutters and looks.ghosts(part)
  end
  put(self, slot, getmetatable(shape) == "luar.shape" and cut_open(self, shape) or shape)
  put(self, -slot, ghosts)
end

--- Follows the source, which an animation has changed.
function Display:follow()
  local scene, source = self.scene, self.source
  if scene == source then return end
  scene.time, scene.camera, scene.studio = source.time, source.camera, source.studio
  if not self.studio then scene.sky, scene.fog, scene.ambient = source.sky, source.fog, source.ambient end
  local count = source.world:count()
  for slot = 1, math.max(count, #self.shown) do
    local item = slot <= count and source:item(slot)
    if item ~= self.shown[slot] then copy_slot(self, slot, item) end
    self.shown[slot] = item
  end
end

--- Applies the exposure.
function Display:expose()
  local own, settings = self.own_options, self.settings
  local exposure = math.max(-64, math.min((own.exposure or 0) + settings.exposure, 64))
  self.scene.options = tables.merged(own, settings.look == "normals" and { exposure = 0, tone_map = "none" }
    or { exposure = exposure })
end

--- Applies the section's place.
function Display:move_section()
  for slot in ipairs(self.shown) do self.shown[slot] = true end
  self:follow()
end

---@param document luar.Document
---@param settings luar.ViewSettings
---@return luar.Display
function Display.new(document, settings)
  local source = document.scene
  local self = setmetatable({ scene = source, source = source, settings = settings }, Display)
  self.own_options, self.shown, self.slots, self.sources = document.options, {}, {}, {}
  self.extent = document.extent
  if not is_plain(settings) then
    self.scene = new_scene()
    if settings.isolated then
      local alone = new_scene()
      alone:add(settings.isolated:shape())
      self.extent = Studio.measure(alone)
    end
    local min, max = self.extent.min, self.extent.max
    rawset(self.scene, "subject", self.extent.subject)
    if settings.studio ~= "none" and settings.look ~= "normals" then
      self.studio = Studio.new(self.scene, settings.studio, settings.light, self.extent)
    end
    if settings.shows_grid and min and max then
      put(self, "grid", looks.grid(min, max, self.extent.spacing, AXES[settings.grid_axis]))
    end
  end
  self:follow()
  self:expose()
  return self
end

--- The first surface along a ray, past ghosts and the grid.
---@param origin luar.Vec3
---@param direction? luar.Vec3 unit
---@return luar.Hit?
---@return integer? slot in the source, unless it is the studio's floor
function Display:raycast(origin, direction)
  if not direction then return nil end
  local start = 0
  for _ = 1, MAX_SKIPPED do
    local hit = self.scene:raycast(origin + direction * start, direction)
    if not hit then return nil end
    hit.distance = hit.distance + start
    local key = self.scene == self.source and hit.node:number() or self.sources[hit.node:number()]
    if not key or key ~= "grid" and key > 0 then return hit, key --[[@as integer?]] end
    start = hit.distance * (1 + 1e-6)
  end
end

return Display
