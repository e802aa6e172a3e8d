--- Makes folders for files that are about to be written.
local check = require "luar.check"
local core = require "luar.core"

local folders = {}

--- Makes every folder that is missing on the way to a file.
---@param path string
function folders.make_for(path)
  for slash in path:gmatch("[^/]()/") do
    local made, problem = core.make_folder(path:sub(1, slash - 1), true)
    if not made then check.raise("cannot make the folder %s", problem) end
  end
end

return folders
