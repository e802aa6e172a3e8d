--- The shapes of a level's blocks.
local appearance = require "luar.level.appearance"
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local line = require "luar.level.line"
local references = require "luar.formats.references"
local vec3 = require "luar.vec3"

local UP = { 0, 1, 0 }
local THINNEST = 1e-4 -- a panel with no thickness is still a solid

local blocks = {}

--- An eight-sided brilliant: a flat table, a crown and a pavilion.
local function gem()
  local positions, indices = { { 0, 0.55, 0 }, { 0, -1, 0 } }, {}
  for i = 0, 7 do
    local turn, half_on = i * math.pi / 4, (i + 0.5) * math.pi / 4
    positions[3 + i] = { 0.55 * math.sin(half_on), 0.55, 0.55 * math.cos(half_on) }
    positions[11 + i] = { math.sin(turn), 0.1, math.cos(turn) }
    local top, girdle, next_top, next_girdle = 3 + i, 11 + i, 3 + (i + 1) % 8, 11 + (i + 1) % 8
    local function face(...) table.move({ ... }, 1, 3, #indices + 1, indices) end
    face(1, top, next_top)
    face(top, girdle, next_girdle)
    face(top, next_girdle, next_top)
    face(2, next_girdle, girdle)
  end
  return core.mesh{ positions = positions, indices = indices }
end

local function read_model(level, entry)
  local place, name = ("%s:%d"):format(level.name or "level", entry.line or 1), line.quoted(entry.path)
  local path = references.find(level.folder or core.resolve(".", "level"), entry.path)
  if not path then return check.raise("%s: cannot find %s", place, name) end
  if files.extension_of(path) == "lua" then
    check.raise("%s: a mesh cannot be a program, as %s is", place, name)
  end
  return require("luar.loaders").load_shape(path)
end

--- Returns a function from a mesh's number to its shape, which reads each file once.
---@param level luar.Level
---@return fun(number: integer): luar.Shape
function blocks.models(level)
  local models = {}
  return function(number)
    local entry = level.meshes[number]
    local key = entry and entry.path or 0
    if models[key] then return models[key] end
    models[key] = entry and read_model(level, entry) or gem()
    return models[key]
  end
end

--- Centred, and as large as fits in the half extents. With none, it keeps its size.
local function fitted(model, half)
  local min, max = model:bounds()
  local size, scale = max - min, math.huge
  for i, extent in ipairs{ size.x, size.y, size.z } do
    if half[i] > 0 and extent > 0 then scale = math.min(scale, 2 * half[i] / extent) end
  end
  return model:translate((min + max) / -2):scale(scale < math.huge and scale or 1)
end

local function unturned(block, center, paint_with, models)
  local half = block.half
  if block.shape == "sphere" then
    return core.sphere{ center = center, radius = math.max(half[1], THINNEST), material = paint_with }
  elseif block.shape == "plane" then
    return core.plane{ point = center, normal = block.axis, material = paint_with }
  elseif block.shape == "mesh" then
    return fitted(models(block.mesh), half):translate(center):with(paint_with)
  end
  local size = {}
  for i = 1, 3 do size[i] = 2 * math.max(half[i], THINNEST) end
  return core.box{ center = center, size = size, material = paint_with }
end

--- Blocks are painted before they are turned about the origin, so patterns run on from one to the next.
---@param block luar.level.Block
---@param models fun(number: integer): luar.Shape
---@param paint_with? luar.Material in place of its own
---@return luar.Shape
function blocks.shape(block, models, paint_with)
  paint_with = paint_with or appearance.material(block)
  if block.yaw == 0 or block.shape == "plane" then
    return unturned(block, block.position, paint_with, models)
  end
  local degrees = math.deg(block.yaw)
  local center = core.transform.rotate(-degrees, UP) * vec3(block.position)
  return unturned(block, center, paint_with, models):rotate(degrees, UP)
end

--- The blocks as things to collide with, where a mesh is the box around it.
---@param list luar.level.Block[]
---@param models fun(number: integer): luar.Shape
---@return luar.level.Block[]
function blocks.solids(list, models)
  local solids = {}
  for i, block in ipairs(list) do
    solids[i] = block
    if block.shape == "mesh" then
      local _, corner = fitted(models(block.mesh), block.half):bounds()
      solids[i] = { shape = "box", position = block.position, half = { corner:unpack() }, yaw = block.yaw }
    end
  end
  return solids
end

return blocks
