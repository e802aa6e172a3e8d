--- Finds the files that other files name, and reads the numbers in them.
local core = require "luar.core"
local sources = require "luar.sources"

local files = { LONGEST_NAME = 4096 }

---@param path string
---@return string
function files.folder_of(path)
  return path:match("^(.*)/") or "."
end

--- Follows a name down from a folder, in any letter case.
local function follow(folder, name)
  local path, is_file = folder, false
  for step in name:gmatch("[^/]+") do
    local entry, is_ordinary = core.find_entry(path, step)
    if not entry then return nil end
    path, is_file = entry, is_ordinary == true
  end
  return is_file and path or nil
end

--- Models name files as they were on their author's machine: with backslashes, in another letter case, or in
--- folders that were never shipped. So this also tries ever shorter tails of the name, and `textures/`.
---@param folder string
---@param name string
---@return string? path of an ordinary file
function files.find(folder, name)
  name = (name:match('^"(.*)"$') or name):gsub("\\", "/")
  if #name > files.LONGEST_NAME or name:find("\0") then return nil end
  local found = name:find("^/") and follow("/.", name)
  for tail in ("/" .. name):gmatch("/()[^/]") do found = found or follow(folder, name:sub(tail - 1)) end
  found = found or follow(folder, "textures/" .. name:gsub("^.*/", ""))
  sources.note(found or folder .. "/" .. name)
  return found
end

--- A finite decimal number, or nil. `tonumber` alone would take hexadecimal too.
---@param word string
---@return number?
function files.number(word)
  local number = not word:find("[^%d.eE+-]") and tonumber(word)
  return number and math.abs(number + 0.0) <= 1e15 and number + 0.0 or nil
end

--- Iterates over a text's lines, giving each one's number and its contents, whatever the line ends.
---@param text string
---@return fun(): integer?, string
function files.lines(text)
  local next_line, number = text:gsub("^\xEF\xBB\xBF", ""):gsub("\r\n?", "\n"):gmatch("([^\n]*)\n?"), 0
  return function()
    local line = next_line()
    number = number + 1
    return line and number, line
  end
end

return files
