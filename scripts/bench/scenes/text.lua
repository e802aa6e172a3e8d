--- A scene file, built line by line.
local harness = require "harness"

---@class bench.Text
---@field separator string between the numbers of a list or a vector
local Text = {}
Text.__index = Text

---@param separator string
---@return bench.Text
function Text.new(separator)
  return setmetatable({ separator = separator }, Text)
end

local function spell(value, separator)
  if type(value) == "string" then return value end
  if type(value) == "number" then return ("%.7g"):format(value) end
  local words = {}
  for i, number in ipairs(value.x and { value:unpack() } or value) do words[i] = spell(number) end
  return table.concat(words, separator)
end

--- Each `$` stands for the next value: a string, a number, a vector or a list of numbers.
---@param template string
function Text:line(template, ...)
  local values, used = { ... }, 0
  self[#self + 1] = template:gsub("%$", function()
    used = used + 1
    return spell(values[used], self.separator)
  end)
end

function Text:__tostring()
  return table.concat(self, "\n")
end

---@param path string
---@return string path
function Text:save(path)
  return harness.write(path, tostring(self) .. "\n")
end

return Text
