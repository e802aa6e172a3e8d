--- Finds the files that other files name.
local core = require "luar.core"
local files = require "luar.files"
local sources = require "luar.sources"

local references = { LONGEST_NAME = 4096 }

--- Follows a name down from a folder, in any letter case.
local function follow(folder, name)
  local path, is_file = folder, false
  for step in name:gmatch("[^/]+") do
    local entry, is_ordinary = core.find_entry(path, step)
    if not entry then return nil end
    path, is_file = entry, is_ordinary == true
  end
  return is_file and not core.refuse_reading(path) and path or nil
end

--- Models name files as they were on their author's machine: with backslashes, in another letter case, or in
--- folders that were never shipped. So this also tries ever shorter tails of the name, and `textures/`.
---@param folder string
---@param name string
---@return string? path of an ordinary file
function references.find(folder, name)
  name = (name:match('^"(.*)"$') or name):gsub("\\", "/")
  if #name > references.LONGEST_NAME or name:find("\0") then return nil end
  local found = name:find("^/") and follow("/.", name)
  for tail in ("/" .. name):gmatch("/()[^/]") do found = found or follow(folder, name:sub(tail - 1)) end
  found = found or follow(folder, "textures/" .. files.name_of(name))
  sources.note(found or folder .. "/" .. name)
  return found
end

return references
