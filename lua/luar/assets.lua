--- The text files that come with luar. The binary carries them, and stock Lua reads them from the checkout.
local assets = {}

---@param name string under assets/, as in "boxels/fox.boxels"
---@return string
function assets.read(name)
  local carried = package.preload["assets/" .. name]
  if carried then return carried() end
  local here = debug.getinfo(1, "S").source:match("^@(.*/)")
  local file <close> = assert(io.open(here .. "../../assets/" .. name, "rb"))
  return file:read("a")
end

return assets
