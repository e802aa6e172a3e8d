--- The message handler for errors in scripts.
local core = require "luar.core"
require "luar.check" -- which tells the core what is the library's, and what the user's

local function describe(problem)
  local metatable = getmetatable(problem)
  local is_text = type(problem) == "string" or type(problem) == "number"
  if is_text or type(metatable) == "table" and metatable.__tostring then return tostring(problem) end
  return ("a %s was raised as an error"):format(type(problem))
end

--- Makes sure that the message begins with a line of the user's, if one was running.
---@param problem any
---@return string
local function blame(problem)
  local message, line = describe(problem), core.users_line()
  local without_ours, ours = message:gsub("^%[luar%]/[^:]*:%d+: ", "")
  if ours > 0 and line ~= "" then message = without_ours end
  if message:find("a nil value (", 1, true) then message = message .. require("luar.suggestions")(message) end
  return message:find("^[^\n]-:%d+: ") and message or line .. message
end

return blame
