--- Reads the lines of text files, and the words in them.
local reading = {}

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

return reading
