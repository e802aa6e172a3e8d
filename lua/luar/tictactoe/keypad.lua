--- The keypad is a picture of the board, so 7 is the top left. The digit row means the same, because a
--- terminal cannot tell the two apart.
local keypad = {}

--- Returns the square for a digit, and equally the digit for a square.
---@param number integer
---@return integer
function keypad.flip(number)
  return number + 6 - 6 * ((number - 1) // 3)
end

--- A key's place counts as well as its name, since some layouts need Shift for a digit.
---@param event luar.Event
---@return integer? square
function keypad.square(event)
  local digit = (event.scancode or ""):match("^k?p?([1-9])$") or event.key:match("^k?p?([1-9])$")
  return digit and keypad.flip(tonumber(digit) --[[@as integer]])
end

return keypad
