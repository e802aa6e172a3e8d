--- Reads what users' functions return. This is compiled along with them.
local core = require "luar.core"

local read_color, type = core.read.color, type

local results = {}

local COLOR = "a colour ({r, g, b}, one number, '#rrggbb' or a CSS name)"

local function reject(expected, got)
  error(core.users_line() .. "the function must return " .. expected .. ", got " .. got, 0)
end

local function describe(value)
  if type(value) == "string" then return "'" .. value .. "'" end
  return value == nil and "nothing" or "a " .. type(value)
end

---@return number
function results.number(value)
  if type(value) ~= "number" then reject("a number", describe(value)) end
  return value
end

---@param expected string
---@return number, number, number
function results.vector(value, expected)
  if type(value) ~= "table" then reject(expected, describe(value)) end
  local x, y, z = value.x, value.y, value.z
  if x == nil then x, y, z = value[1], value[2], value[3] end
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    reject(expected, "a table without three numbers")
  end
  return x, y, z
end

--- Takes a colour in any form, or three numbers. Also passes on the result that follows it.
---@return number red, number green, number blue, any
function results.color(value, second, third, fourth)
  if type(value) == "number" then
    if type(second) == "number" and type(third) == "number" then return value, second, third, fourth end
    return value, value, value, second
  end
  if type(value) == "string" then value = read_color(value) or value end
  local red, green, blue = results.vector(value, COLOR)
  return red, green, blue, second
end

return results
