--- Starts a project from the files in assets/project.
local assets = require "luar.assets"
local core = require "luar.core"
local files = require "luar.files"

--- A dot at the start of a name is left out of the asset's, so that it has no effect where it is kept.
local FILES = {
  "README.md", "scene.lua", "vase.lua", "kintsugi.lua", "spec/vase_spec.lua", "spec/pictures/vase.png",
  ".busted", ".gitignore", ".luarc.json",
}

local project = {}

--- The folder that holds the library's annotated source and its types: that of the installation or checkout
--- that the program is in, or else Lua's own.
local function find_library(program_folder)
  local above = program_folder
  while above ~= "" do
    above = above:match("^(.*)/")
    for _, library in ipairs{ above .. "/share/lua/5.4", above .. "/lua" } do
      if core.real_path(library .. "/luar/init.lua") then return library end
    end
  end
  local found = package.searchpath("luar", package.path)
  return found and core.real_path(found:match("^(.*)/luar/init%.lua$") or found)
end

local function json_string(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

--- What stands for each @NAME@ in the files.
local function substitutions()
  local program_folder = assert(core.program_path()):match("^(.*)/")
  local library = find_library(program_folder)
  if not library then warn("luar's type definitions are not installed, so editors will not find them") end
  return {
    LIBRARY = json_string(library or "/usr/local/share/lua/5.4"),
    LUAR_RUN = ("%q"):format("PATH=$PATH:" .. files.quote(program_folder) .. " luar run"),
  }
end

local function check_vacant(folder)
  if folder == "" then error("a project needs a name", 0) end
  if not core.real_path(folder) then return end
  local entries = core.list_folder(folder)
  if not entries[1] then error(folder .. " is there already, and is not a folder that can be read", 0) end
  for _, name in ipairs(entries) do
    if name ~= "." and name ~= ".." and name ~= ".git" then
      error(folder .. " is not empty, so it was left as it is", 0)
    end
  end
end

---@param folder string which must be missing or empty, but for `.git`
function project.create(folder)
  check_vacant(folder)
  local values = substitutions()
  for _, name in ipairs(FILES) do
    local path, contents = folder .. "/" .. name, assets.read("project/" .. name:gsub("^%.", ""))
    local made, problem = files.make_folders_for(path)
    if not made then error("cannot make the folder " .. problem, 0) end
    core.write_file(path, (contents:gsub("@([%u_]+)@", values)))
  end
end

return project
