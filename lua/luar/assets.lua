--- The text files that come with luar. The binary carries them, and stock Lua reads them from the checkout.
local core = require "luar.core"

local assets = {}

local function in_checkout(name)
  return debug.getinfo(1, "S").source:match("^@(.*/)") .. "../../assets/" .. name
end

---@param name string under assets/, as in "boxels/fox.boxels"
---@return string
function assets.read(name)
  local carried = package.preload["assets/" .. name]
  if carried then return carried() end
  local file <close> = assert(io.open(in_checkout(name), "rb"))
  return file:read("a")
end

--- The sorted names of the files in one folder of them.
---@param folder string as in "levels"
---@return string[]
function assets.list(folder)
  local names = {}
  for key in pairs(package.preload) do names[#names + 1] = key:match("^assets/" .. folder .. "/(.+)") end
  for _, name in ipairs(names[1] and {} or core.list_folder(in_checkout(folder))) do
    names[#names + 1] = name:match("^[^.].*")
  end
  table.sort(names)
  return names
end

return assets
