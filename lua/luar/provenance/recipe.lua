--- What a picture is made from, as text in which no path of this machine appears. A shard holds its recipe,
--- and a frame has it in a file of its own. Work is reused only if its recipe is the one that is wanted.
local core = require "luar.core"
local files = require "luar.files"
local render_options = require "luar.render.options"
local tables = require "luar.tables"
local thumbnail = require "luar.provenance.thumbnail"

--- Texts by name. Names that begin with "note " need not be equal for two recipes to match.
---@alias luar.Recipe table<string, string>

local WITHOUT_EFFECT = { threads = true, isa = true, progress = true }
local DEFAULTS = { caustics = true, tone_map = "none", exposure = 0, bloom = 0 }
local MOST_CAUSES = 4

local recipe = { THUMBNAIL = "note thumbnail" }

---@param text string
---@return string
function recipe.escape(text)
  return (text:gsub("[%c\\]", function(character) return ("\\%03d"):format(character:byte()) end))
end

---@param value any
---@return string
function recipe.format_value(value)
  if type(value) == "number" then
    local short = ("%.14g"):format(value)
    return tonumber(short) == value and short or ("%.17g"):format(value)
  end
  if type(value) == "string" or type(value) == "boolean" then return recipe.escape(tostring(value)) end
  local list, parts = value.x and { value.x, value.y, value.z } or value, {}
  for i, part in ipairs(list) do parts[i] = recipe.format_value(part) end
  return table.concat(parts, ",")
end

--- Gives nil for a file that cannot be read, and for a folder, a pipe or a device.
---@param path string
---@return string?
function recipe.checksum(path)
  local _, is_ordinary = core.find_entry(files.folder_of(path), files.name_of(path))
  if not is_ordinary then return nil end
  local is_readable, checksum = pcall(core.file_checksum, path)
  return is_readable and ("%08x"):format(checksum) or nil
end

--- FNV-1a, of 64 bits.
---@param text string
---@return integer
function recipe.hash(text)
  local sum = 0xCBF29CE484222325
  for i = 1, #text do sum = (sum ~ text:byte(i)) * 0x100000001B3 end
  return sum
end

---@param path string
---@return string
function recipe.key_of_file(path)
  return "file " .. recipe.escape(files.name_of(path))
end

local function is_file_key(name)
  return name == "scene" or name:find("^file ") ~= nil
end

--- The fields for luar's version and the options.
---@param options luar.RenderOptions complete
---@param passes string[]
---@return luar.Recipe
function recipe.of(options, passes)
  local fields, wanted = { version = core.version }, {}
  for name in pairs(render_options.schema) do
    local value = options[name]
    local is_default = value == nil or value == (DEFAULTS[name] or false)
    if not is_default and not WITHOUT_EFFECT[name] then fields[name] = recipe.format_value(value) end
  end
  for _, pass in ipairs(passes) do wanted[pass] = true end
  fields.passes = next(wanted) and table.concat(tables.sorted_keys(wanted), ",")
  return fields
end

---@param fields luar.Recipe
---@return string
function recipe.format(fields)
  local lines = {}
  for i, name in ipairs(tables.sorted_keys(fields)) do lines[i] = ("%s\t%s\n"):format(name, fields[name]) end
  return table.concat(lines)
end

---@param text string
---@return luar.Recipe
function recipe.parse(text)
  local fields = {}
  for line in text:gmatch("[^\n]+") do
    local name, value = line:match("^([^%c]+)\t([^%c]*)$")
    if name then fields[name] = value end
  end
  return fields
end

local function describe(name, value, expected)
  if name == "inputs" then return "its scene, or a file that the scene reads, differs" end
  if is_file_key(name) then return ("its %s differs"):format(name) end
  return ("its %s is %s, not %s"):format(name, value or "unset", expected or "unset")
end

--- How one recipe differs from another, if it does.
---@param fields luar.Recipe
---@param model luar.Recipe
---@return string?
function recipe.difference(fields, model)
  local causes = {}
  for name in pairs(tables.merged(fields, model)) do
    if fields[name] ~= model[name] and not name:find("^note ") then
      causes[#causes + 1] = describe(name, fields[name], model[name])
    end
  end
  table.sort(causes)
  if causes[1] then return table.concat(causes, "; ", 1, math.min(#causes, MOST_CAUSES)) end
  if thumbnail.are_alike(fields[recipe.THUMBNAIL], model[recipe.THUMBNAIL]) then return nil end
  return "its scene came out differently from the same files (does it depend on the clock, the environment, "
    .. "or the order of pairs?)"
end

--- Whether a file has the contents of one that the scene read, which may have been under another name.
---@param fields luar.Recipe
---@param path string
---@return boolean
function recipe.reads(fields, path)
  local checksum = recipe.checksum(path)
  if not checksum then return false end
  for name, checksums in pairs(fields) do
    if is_file_key(name) and checksums:find(checksum, 1, true) then return true end
  end
  return false
end

return recipe
