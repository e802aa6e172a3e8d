--- Arithmetic on the fields of a material, each of which is a constant or a function of a hit.
local vec3 = require "luar.vec3"

local fields = {}

--- The field whose value is `operation` of those of others. It is a constant if they all are.
---@param operation function
---@return any
function fields.apply(operation, ...)
  local operands, varies = { ... }, false
  for _, operand in ipairs(operands) do varies = varies or type(operand) == "function" end
  if not varies then return operation(...) end
  return function(p, hit)
    local values = {}
    for i, operand in ipairs(operands) do
      values[i] = operand
      if type(operand) == "function" then values[i] = operand(p, hit) end
    end
    return operation(table.unpack(values))
  end
end

local function multiply(a, b) return a * b end

--- Leaves out what a factor of 0 or 1 makes needless.
---@return any
function fields.product(a, b)
  if a == 0 or b == 0 then return 0 end
  if a == 1 or b == 1 then return a == 1 and b or a end
  return fields.apply(multiply, a, b)
end

---@return number
function fields.clamp(value, least, most)
  return math.min(math.max(value, least), most)
end

--- A list of red, green and blue from a file as a colour, or as one number if it is grey.
---@param most number
---@return luar.Vec3|number
function fields.color(list, most)
  local function channel(i) return fields.clamp(list[i], 0, most) end
  local red, green, blue = channel(1), channel(2), channel(3)
  return red == green and green == blue and red or vec3(red, green, blue)
end

return fields
