--- The files that come with luar. The binary carries them, and stock Lua reads them from the disk.
local core = require "luar.core"
local files = require "luar.files"

local assets = {}

--- They are installed beside this file, but a checkout has them at its top.
local function on_disk(name)
  local here = debug.getinfo(1, "S").source:match("^@(.*/)")
  return (core.real_path(here .. "assets") or here .. "../../assets") .. "/" .. name
end

---@param name string under assets/, as in "boxels/fox.boxels"
---@return string
function assets.read(name)
  local carried = package.preload["assets/" .. name]
  if carried then return carried() end
  return files.read(on_disk(name)) or error("luar is installed without assets/" .. name, 0)
end

--- The sorted names of the files in one folder of them.
---@param folder string as in "levels"
---@return string[]
function assets.list(folder)
  local names = {}
  for key in pairs(package.preload) do names[#names + 1] = key:match("^assets/" .. folder .. "/(.+)") end
  for _, name in ipairs(names[1] and {} or core.list_folder(on_disk(folder))) do
    names[#names + 1] = name:match("^[^.].*")
  end
  table.sort(names)
  return names
end

return assets
