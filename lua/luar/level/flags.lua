--- The materials of blocks, as the bits that a level's file has for them.
local flags = { BY_MATERIAL = { wall = 0, mirror = 1, tile = 2, shoji = 4, glass = 8 } }

--- Of several, the one that shows.
---@param bits integer
---@return string
function flags.material_of(bits)
  for _, name in ipairs{ "mirror", "glass", "shoji", "tile" } do
    if bits & flags.BY_MATERIAL[name] ~= 0 then return name end
  end
  return "wall"
end

return flags
