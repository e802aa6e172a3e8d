--- Makes folders for files that are about to be written.
local core = require "luar.core"

local folders = {}

--- Makes every folder that is missing on the way to a file. Gives nil and the reason when it cannot.
---@param path string
---@param is_private? boolean for the user alone
---@return true?, string?
function folders.make_for(path, is_private)
  for after in path:gmatch("[^/]()/") do
    local made, problem = core.make_folder(path:sub(1, after - 1), not is_private)
    if not made then return nil, problem end
  end
  return true
end

return folders
