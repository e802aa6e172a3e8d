--- Keeps track of the files that a scene is made from: to reload it when one changes, to tell whether
--- earlier work is still current, and to keep outputs from replacing them.
local check = require "luar.check"
local core = require "luar.core"
local finally = require "luar.finally"
local tables = require "luar.tables"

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

--- The standard functions that read the file which their first argument names.
local READERS = { [_G] = { "dofile", "loadfile" }, [io] = { "open", "lines", "input" } }

local function noting(reader, name)
  return check.public(function(...)
    local path, mode = ...
    local only_writes = name == "open" and tostring(mode):find("^[wa]")
    if type(path) == "string" and not only_writes then sources.note(path) end
    return reader(...)
  end)
end

--- An entry of package.searchers that finds nothing itself. luar's own modules are covered by its version.
local function note_module(name)
  local path = not (name .. "."):find("^luar%.") and package.searchpath(name, package.path)
  if path then sources.note(path) end
end

--- Gives a function that undoes it.
local function hook_readers()
  local hooks, searchers = {}, package.searchers
  for owner, names in pairs(READERS) do
    for _, name in ipairs(names) do
      local hook = { owner = owner, name = name, original = owner[name], wrapper = noting(owner[name], name) }
      owner[name], hooks[#hooks + 1] = hook.wrapper, hook
    end
  end
  table.insert(searchers, 2, note_module)
  return function()
    local index = tables.index_of(searchers, note_module)
    if index then table.remove(searchers, index) end
    for _, hook in ipairs(hooks) do
      if hook.owner[hook.name] == hook.wrapper then hook.owner[hook.name] = hook.original end
    end
  end
end

--- Adds to `stamps` until the result is closed, whether luar reads a file or Lua's standard library does.
---@param stamps luar.Stamps
---@return table
function sources.record(stamps)
  local outer = recording
  local unhook = not outer and hook_readers()
  recording = stamps
  return finally(function()
    recording = outer
    if unhook then unhook() end
  end)
end

return sources
