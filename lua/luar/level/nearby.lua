--- The levels in a folder and in its levels/, by their paths from there.
local files = require "luar.files"

---@param folder string with its last slash, or empty for the working folder
---@return string[]
return function(folder)
  local paths = {}
  for _, below in ipairs{ "", "levels/" } do
    for _, name in ipairs(files.list(folder .. below .. ".", "lvl")) do paths[#paths + 1] = below .. name end
  end
  return paths
end
