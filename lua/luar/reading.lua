--- Reads the lines of text files, and the words in them.
local reading = {}

local MOST_OMISSIONS = 12
local SWITCHES = { yes = true, on = true, ["true"] = true, ["1"] = true,
                   no = false, off = false, ["false"] = false, ["0"] = false }

--- A finite decimal number, or nil. `tonumber` alone would take hexadecimal too.
---@param word string
---@return number?
function reading.number(word)
  local number = not word:find("[^%d.eE+-]") and tonumber(word)
  return number and math.abs(number + 0.0) <= 1e15 and number + 0.0 or nil
end

--- Iterates over a text's lines, giving each one's number and its contents, whatever the line ends.
---@param text string
---@return fun(): integer?, string
function reading.lines(text)
  local next_line, number = text:gsub("^\xEF\xBB\xBF", ""):gsub("\r\n?", "\n"):gmatch("([^\n]*)\n?"), 0
  return function()
    local line = next_line()
    number = number + 1
    return line and number, line
  end
end

--- True or false, however that is spelt, or else nil.
---@param word string
---@return boolean?
function reading.switch(word)
  return SWITCHES[word:lower()]
end

--- Gives one warning, in the form that the readers in C use, unless the list is empty. It may have repeats.
---@param path string
---@param omissions string[]
function reading.warn_of_omissions(path, omissions)
  local kinds, seen = {}, {}
  for _, kind in ipairs(omissions) do
    if not seen[kind] and #kinds < MOST_OMISSIONS then
      kinds[#kinds + 1], seen[kind] = #kinds + 1 < MOST_OMISSIONS and kind or "more", true
    end
  end
  if kinds[1] then warn(("%s: left out: %s"):format(path, table.concat(kinds, "; "))) end
end

return reading
