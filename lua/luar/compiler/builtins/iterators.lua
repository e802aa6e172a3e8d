--- The string functions that iterate or call back, for fixed strings. Lua finds all the matches while
--- compiling, and the compiled function walks the list.

local function list_matches(text, pattern, start)
  local matches, next_match = {}, string.gmatch(text, pattern, start)
  for captures in function() return table.pack(next_match()) end do
    if captures.n == 0 then return matches end
    matches[#matches + 1] = captures
  end
end

local function list_codes(text, lax)
  local codes = {}
  for position, code in utf8.codes(text, lax) do codes[#codes + 1] = { position, code } end
  return codes
end

--- Without `replacements`, it lists the captures that a callback of `gsub` would be given.
local function substitute(text, pattern, most, replacements)
  local calls = {}
  local result, count = string.gsub(text, pattern, function(...)
    calls[#calls + 1] = { ... }
    return replacements and replacements[#calls]
  end, most)
  return replacements and result or calls, count
end

--- These are only ever compiled, never called.
local lua_versions = {}

local function iterator(list)
  local i = 0
  return function()
    i = i + 1
    if i <= #list then return table.unpack(list[i], 1, #list[1]) end
  end
end

lua_versions[string.gmatch] = function(text, pattern, start)
  return iterator(list_matches(text, pattern, start))
end
lua_versions[utf8.codes] = function(text, lax) return iterator(list_codes(text, lax)) end

lua_versions[string.gsub] = function(text, pattern, replace, most)
  if type(replace) ~= "function" then
    error("string.gsub cannot be compiled for a replacement that varies")
  end
  local replacements = {}
  local calls = substitute(text, pattern, most) --[[@as table]]
  for i, captures in ipairs(calls) do
    replacements[i] = replace(table.unpack(captures))
  end
  return substitute(text, pattern, most, replacements)
end

return {
  lua_versions = lua_versions,
  --- The functions to run while compiling, by the function that each serves.
  pure = { [string.gmatch] = list_matches, [utf8.codes] = list_codes, [string.gsub] = substitute },
}
