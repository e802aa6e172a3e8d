--- Keeps track of the files that a scene is made from, so that a viewer can reload it when one changes.
local check = require "luar.check"
local core = require "luar.core"
local finally = require "luar.finally"

--- By path, what `core.file_stamp` gave just before the file was read.
---@alias luar.Stamps table<string, string|false>

local sources = {}

---@type luar.Stamps?
local recording

--- Whatever reads a file calls this first. The file need not exist.
---@param path string
function sources.note(path)
  if recording and recording[path] == nil then recording[path] = core.file_stamp(path) end
end

--- Opening a folder succeeds, and the failure to read it would be taken for a fault in its first line.
---@param path string
function sources.refuse_folder(path)
  if core.real_path(path .. "/.") then check.raise("%s is a folder: name a file in it", path) end
end

--- For a file that the scene itself changes, which would otherwise reload it for ever.
---@param path string
function sources.disregard(path)
  if recording then recording[path] = false end
end

--- Whether this is one of the files, by whatever name.
---@param stamps luar.Stamps
---@param path string
---@return boolean
function sources.include(stamps, path)
  local wanted = core.file_stamp(path)
  for _, stamp in pairs(stamps) do
    if stamp == wanted then return stamp ~= "" end
  end
  return false
end

--- Adds to `stamps` until the result is closed.
---@param stamps luar.Stamps
---@return table
function sources.record(stamps)
  local outer = recording
  recording = stamps
  return finally(function() recording = outer end)
end

return sources
