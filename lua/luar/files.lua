--- Paths, whole files and folders.
local core = require "luar.core"

local LARGEST_FILE = (1 << 31) - 1

local files = {}

---@param path string
---@return string
function files.folder_of(path)
  return path:match("^(.+)/") or path:match("^/") or "."
end

---@param path string
---@return string
function files.name_of(path)
  return (path:gsub("^.*/", ""))
end

--- With the links of its folder followed, but under its own name. Gives nil if the folder is missing.
---@param path string
---@return string?
function files.absolute(path)
  local folder = core.real_path(files.folder_of(path))
  return folder and folder:gsub("/$", "") .. "/" .. files.name_of(path)
end

--- In lower case and without its dot, or else "".
---@param path string
---@return string
function files.extension_of(path)
  return (path:match("%.([^./]+)$") or ""):lower()
end

--- Puts a suffix before the extension: a.png and "depth" give a.depth.png.
---@param path string
---@param suffix string
---@return string
function files.with_suffix(path, suffix)
  return (path:gsub("%.[^.]*$", "." .. suffix .. "%0"))
end

--- As one word of a shell's command. Control characters are spelt out, so that it is safe to print.
---@param text string
---@return string
function files.quote(text)
  if text:find("^[%w_./,:=+@-]+$") then return text end
  local function spell(control)
    return "'$'" .. control:gsub(".", function(byte) return ("\\%03o"):format(byte:byte()) end) .. "''"
  end
  return "'" .. text:gsub("'", [['\'']]):gsub("[\0-\31\127]", spell):gsub("\xC2[\x80-\x9F]", spell) .. "'"
end

---@param path string
---@return boolean
function files.exists(path)
  return core.file_stamp(path) ~= ""
end

--- Gives a file's bytes, or nil and the reason.
---@param path string
---@return string?, string?
function files.read(path)
  local file <close>, problem = io.open(path, "rb")
  if not file then return nil, problem and problem:sub(#path + 3) end
  local _, unreadable = file:read(0) -- as a folder is
  if unreadable then return nil, unreadable end
  local size = file:seek("end")
  if not size then return file:read("a") end -- a pipe
  if size > LARGEST_FILE then return nil, "the file is larger than 2 GiB" end
  file:seek("set")
  return file:read(size) or ""
end

--- The sorted names of the ordinary files in a folder that have this extension and are not hidden.
---@param folder string
---@param extension string
---@return string[]
function files.list(folder, extension)
  local names = {}
  for _, name in ipairs(core.list_folder(folder)) do
    local is_wanted = files.extension_of(name) == extension and not name:find("^%.")
    if is_wanted and select(2, core.find_entry(folder, name)) then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

--- Makes every folder that is missing on the way to a file. Gives nil and the reason when it cannot.
---@param path string
---@param is_private? boolean for the user alone
---@return true?, string?
function files.make_folders_for(path, is_private)
  for after in path:gmatch("[^/]()/") do
    local made, problem = core.make_folder(path:sub(1, after - 1), not is_private)
    if not made then return nil, problem end
  end
  return true
end

return files
