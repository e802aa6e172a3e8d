--- Loads users' Lua files, and the modules that lie beside them.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local sources = require "luar.sources"

local loadfile = loadfile -- the standard one, even while a scene file has replaced it

--- The global table and the `package` that users' code sees. luar.sandbox replaces them.
local script = { globals = _G, package = package }

--- The same path, but never one that would pass for a chunk of the library that the binary carries.
---@param path string
---@return string
function script.distinct_name(path)
  return (string.gsub(path, "^%[luar%]", "./%0"))
end

--- Only text is loaded, because broken bytecode can crash Lua.
---@param path string
---@return function chunk
---@return string folder absolute
function script.load(path)
  local refusal = core.refuse_reading(path)
  if refusal then check.raise("cannot read %s: %s", path, refusal) end
  sources.refuse_folder(path)
  local chunk, problem = loadfile(script.distinct_name(path), "t")
  if not chunk then
    ---@cast problem string
    if problem:find("^cannot ") then check.raise("%s", problem) end
    problem = problem:gsub(":1: unexpected symbol near '<\\25[45]>'$", ":1: this is UTF-16; save it as UTF-8")
    error(problem:find(":%d+: ") and problem or path .. ": " .. problem, 0)
  end
  return chunk, assert(core.real_path(files.folder_of(path)))
end

--- Looks for a module in a folder, as an entry of package.searchers does. A `package.path` would not do,
--- since a folder's name may hold `?` or `;`.
---@param folder string
---@param name string
---@return function|string loader or where it looked
---@return string? path
function script.search(folder, name)
  local stem = folder .. "/" .. string.gsub(name, "%.", "/")
  for _, path in ipairs{ stem .. ".lua", stem .. "/init.lua" } do
    sources.note(path)
    if core.real_path(path) then return script.load(path), path end
  end
  return ("no file '%s.lua'"):format(stem)
end

return script
