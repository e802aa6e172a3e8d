--- Levels in iota's text format, as plain tables.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local flags = require "luar.level.flags"
local format = require "luar.level.format"
local parse = require "luar.level.parse"
local sources = require "luar.sources"
local tables = require "luar.tables"

--- Points are `{ x, y, z }` lists, and colours are "#rrggbb" but for a light's. Entries of lists that were
--- read have `line`, which ties them to their spelling and their place in `source`.
---@class luar.Level
---@field spawn number[] where the feet start
---@field ambient string
---@field fog { color: string, start: number, range: number }
---@field sky { top: string, horizon: string, moon?: number[], moon_color?: string, moon_radius?: number }
---@field water? luar.level.Water
---@field spouts { position: number[], rate: number }[]
---@field meshes { path: string }[]
---@field blocks luar.level.Block[]
---@field lights luar.level.Light[]
---@field notes string[] "file:line: cause" for each line that had no effect
---@field source? luar.level.Source
---@field name? string for messages
---@field folder? string where the paths of its meshes start

---@class luar.level.Water
---@field x0 number
---@field z0 number
---@field x1 number
---@field z1 number
---@field level number
---@field spacing number
---@field heat number

---@class luar.level.Block
---@field shape "box"|"sphere"|"plane"|"mesh"
---@field position number[]
---@field half number[] half extents; the first is a sphere's radius
---@field axis number[] a plane's normal
---@field color string
---@field flags integer a sum of `level.FLAGS`
---@field mesh integer 0 for the gem, or a place in `meshes`
---@field yaw number radians about +y
---@field line? integer

---@class luar.level.Light
---@field kind "point"|"sun"
---@field position number[] for a sun, the direction towards it
---@field color number[] red, green and blue, usually from 0 to 1
---@field intensity number
---@field line? integer

local POURING_SECONDS = 2 -- before a still picture, so that its spouts have reached the pool

local level = { FLAGS = flags.BY_MATERIAL }

--- Returns the level, or nil and "name:line: cause".
---@param text string
---@param name? string for messages
---@return luar.Level?, string?
function level.parse(text, name)
  return parse(check.value("level.parse", "the text", check.string, text), name or "level")
end

--- Comments, unknown lines, their order and the spelling of all that is unchanged are kept.
---@param value luar.Level
---@return string
function level.format(value)
  return format(check.value("level.format", "the level", check.table, value))
end

--- An empty level with the default lighting.
---@return luar.Level
function level.new()
  local empty = assert(parse("iota 1", "level"))
  empty.source = nil
  return empty
end

local function read_triple(value)
  local vector, expected = check.vector(value)
  return vector and value, expected
end

local BLOCK = {
  shape = check.one_of{ "box", "sphere", "plane", "mesh" },
  position = read_triple, half = read_triple, axis = read_triple,
  color = check.string, flags = check.integer(0, 1 << 32), mesh = check.integer(-1, 1000000),
  yaw = check.number, line = check.number,
}

--- Fills in what a block leaves out: by default it is a grey box of one unit, at the origin.
---@param fields? table
---@return luar.level.Block
function level.block(fields)
  local block = { shape = "box", position = { 0, 0, 0 }, half = { 0.5, 0.5, 0.5 }, axis = { 0, 1, 0 },
    color = "#8a8f98", flags = 0, mesh = -1, yaw = 0 }
  return tables.merged(block, check.fields("level.block", fields, BLOCK))
end

--- Adds `.lvl` to a path that has no extension.
---@param path string
---@return string
function level.with_extension(path)
  return files.extension_of(path) == "" and not path:find("/$") and path .. ".lvl" or path
end

--- The file that a typed name stands for: itself if there is such a file, and else the name with `.lvl`.
---@param path string
---@return string
function level.find(path)
  return core.real_path(path) and path or level.with_extension(path)
end

--- Reads a file. Returns the level, or nil and "path:line: cause".
---@param path string
---@return luar.Level?, string?
function level.read(path)
  path = core.resolve(path, "level.read")
  sources.note(path)
  local text, cause = files.read(path)
  if not text then return nil, ("cannot read %s: %s"):format(path, cause) end
  local readable = true
  if text:find("\0", 1, true) then readable, text = pcall(core.read_text, path) end -- UTF-16, if it is text
  if not readable then return nil, text end
  local read, message = parse(text, path)
  if read then read.folder = files.folder_of(path) end
  return read, message
end

--- Writes the whole file to the disk, or raises an error and leaves it as it was.
---@param path string
---@param value luar.Level
function level.write(path, value)
  path = core.resolve(path, "level.write")
  core.write_file(path, level.format(value), true)
  core.sync(files.folder_of(core.real_path(path) or path)) -- it is saved even where a folder cannot be synced
end

--- A level that a script has made is valid if it has every field and could be written.
local function validate(value)
  check.value("level.scene", "the level", check.table, value)
  for name, usual in pairs(level.new()) do
    local read = type(usual) == "table" and check.table or check.string
    if name ~= "name" and name ~= "notes" then check.value("level.scene", name, read, value[name]) end
  end
  format(value)
end

--- A level, or the file that holds one, as a scene seen from its spawn.
---@param value luar.Level|string
---@return luar.Scene
function level.scene(value)
  if type(value) == "string" then
    local read, message = level.read(value)
    if not read then check.raise("%s", message) end
    value = read --[[@as luar.Level]]
    for _, note in ipairs(value.notes) do warn(note) end
  else
    validate(value)
  end
  local stage = require("luar.level.stage").new(value)
  if stage.pool then stage.pool:step(POURING_SECONDS) end
  return stage.scene
end

return check.publish(level)
