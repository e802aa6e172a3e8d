--- What vectors of two and of three numbers share. It is plain Lua, so that compiled functions can use it.
local operations = {}

--- Each acts on every coordinate.
local UNARY = {
  abs = math.abs, sqrt = math.sqrt, sin = math.sin, cos = math.cos, exp = math.exp,
  floor = function(a) return a // 1 end, -- which stays a float, as math.floor's result does not
}
local BINARY = {
  min = math.min, max = math.max,
  __idiv = function(a, b) return a // b end,
  __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end,
}

--- Adds the methods and operators that work coordinate by coordinate.
---@param class table
---@param map fun(f: function, a: any): table
---@param zip fun(f: function, a: any, b: any): table
function operations.add_elementwise(class, map, zip)
  for name, f in pairs(UNARY) do class[name] = function(a) return map(f, a) end end
  for name, f in pairs(BINARY) do class[name] = function(a, b) return zip(f, a, b) end end
end

--- Gives an `__index` that finds a class's methods, and its swizzles, such as `xz` and `zyx`.
---@param class table
---@param axes string[]
---@param vec2 function
---@param vec3 function
---@return fun(v: table, key: any): any
function operations.index_with_swizzles(class, axes, vec2, vec3)
  local swizzles = {}
  for _, a in ipairs(axes) do
    for _, b in ipairs(axes) do
      swizzles[a .. b] = function(v) return vec2(v[a], v[b]) end
      for _, c in ipairs(axes) do swizzles[a .. b .. c] = function(v) return vec3(v[a], v[b], v[c]) end end
    end
  end
  return function(v, key)
    local method = class[key]
    if method then return method end
    local swizzle = swizzles[key]
    return swizzle and swizzle(v)
  end
end

return operations
