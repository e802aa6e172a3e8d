--- The names of numbered pictures.
local frame_names = {}

--- Splits a path round the last `###`, `%d` or `%04d` in its file's name. Gives the number of digits too.
local function split(path)
  local before, marks, after = path:match("^(.-)(#+)([^#/]*)$")
  if before then return before, #marks, after end
  before, marks, after = path:match("^(.*)%%(%d?%d?)d([^/]*)$")
  return before, tonumber(marks) or 1, after
end

---@param path string
---@return boolean
function frame_names.is_pattern(path)
  return split(path) ~= nil
end

--- A path that is no pattern gets the number before its extension, as in a.0001.png.
---@param path string
---@param frame integer
---@return string
function frame_names.of(path, frame)
  local before, digits, after = split(path)
  if not before then
    after = path:match("%.[^./]*$") or ""
    before, digits = path:sub(1, #path - #after) .. ".", 4
  end
  local number = tostring(frame)
  return before .. ("0"):rep(digits - #number) .. number .. after
end

return frame_names
