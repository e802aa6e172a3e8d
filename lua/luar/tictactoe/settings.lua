--- Reads tictactoe.ini over the defaults.
local KEYS = require "luar.tictactoe.settings_keys"
local assets = require "luar.assets"
local core = require "luar.core"
local files = require "luar.files"
local image = require "luar.image"
local references = require "luar.formats.references"
local tables = require "luar.tables"

--- Values by section and key, spelt as in assets/tictactoe.ini. A texture is an image, and a sound is a path.
---@alias luar.tictactoe.Settings table<string, table<string, any>>

local settings = { file_name = "tictactoe.ini" }

--- Names are matched in any letter case.
local function spelling(entry, kind, name, known)
  local names = tables.sorted_keys(known)
  for _, candidate in ipairs(names) do
    if candidate:lower() == name:lower() then return candidate end
  end
  local nearest = core.nearest_name(name, table.unpack(names))
  local advice = nearest and ("; did you mean '%s'?"):format(nearest) or "; see luar tictactoe --defaults"
  error(("%s: unknown %s '%s'%s"):format(entry.place, kind, name, advice), 0)
end

--- Returns nil for a file that cannot be loaded. The original game's .raw textures do not say their size.
local function open_file(entry, kind, folder, missing)
  if entry.value == "" then return nil end
  local path = references.find(folder, entry.value)
  if not path or files.extension_of(path) == "raw" then
    missing[#missing + 1] = ("%s (line %d)"):format(entry.value, entry.line)
    return nil
  end
  if kind == "sound" then return path end
  local loaded, result = pcall(image.load, path)
  if loaded then return result end
  error(("%s: %s"):format(entry.place, tostring(result):gsub("^.-luar%.image: ", "")), 0)
end

--- inih takes a comment only after a space, and leaves quotes on.
local function read_value(entry, read)
  local text = entry.value:match("^[^;#]*"):gsub("%s+$", ""):gsub("^([\"'])(.*)%1$", "%2")
  local value, expected = read(text)
  if value ~= nil then return value end
  error(("%s: %s must be %s, got '%s'"):format(entry.place, entry.key, expected, entry.value), 0)
end

local function identify(entry)
  local section = entry.section:match("^%s*(.-)%s*$")
  if section == "" then error(("%s: %s comes before any [Section]"):format(entry.place, entry.key), 0) end
  section = spelling(entry, "section", section, KEYS)
  return section, spelling(entry, ("[%s] key"):format(section), entry.key, KEYS[section])
end

--- Returns the line on which each key is set, by "Section.Key".
local function overlay(values, text, path)
  local lines, missing = {}, {}
  for _, entry in ipairs(core.parse_ini(text, path)) do
    entry.place = ("%s:%d"):format(path, entry.line)
    local section, key = identify(entry)
    local read, earlier = KEYS[section][key], lines[section .. "." .. key]
    if earlier then warn(("%s: %s replaces the value on line %d"):format(entry.place, key, earlier)) end
    lines[section .. "." .. key] = entry.line
    if type(read) == "string" then
      values[section][key] = open_file(entry, read, files.folder_of(path), missing)
    else
      values[section][key] = read_value(entry, read)
    end
  end
  if missing[1] then
    warn(("%s: using built-in textures and sounds in place of %s"):format(path, table.concat(missing, ", ")))
  end
  return lines
end

---@param path? string left out, the defaults alone
---@return luar.tictactoe.Settings
function settings.read(path)
  local values = {}
  for section in pairs(KEYS) do values[section] = {} end
  overlay(values, assets.read(settings.file_name), settings.file_name)
  local lines = path and overlay(values, core.read_text(path), path)
  if lines and values.Floor.Height > values.Water.Height - 0.5 then
    local line = math.max(lines["Floor.Height"] or 0, lines["Water.Height"] or 0)
    error(("%s:%d: the floor's Height must be at least 0.5 below the water's"):format(path, line), 0)
  end
  return values
end

return settings
