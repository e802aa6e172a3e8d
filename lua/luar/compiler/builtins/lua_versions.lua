--- Lua versions of C functions, keyed by the original. These are only ever compiled, never called.
local core = require "luar.core"
local iterators = require "luar.compiler.builtins.iterators"
local transforms = require "luar.compiler.builtins.transforms"
local vec3 = require "luar.vec3"

---@type table<function, function>
local lua_versions = {}

lua_versions[math.tan] = function(x) return math.sin(x) / math.cos(x) end
lua_versions[math.deg] = function(x) return x * (180 / math.pi) end
lua_versions[math.rad] = function(x) return x * (math.pi / 180) end
lua_versions[math.ult] = function(a, b) return a ~ math.mininteger < b ~ math.mininteger end

lua_versions[math.fmod] = function(a, b)
  local rest = math.abs(a) % math.abs(b)
  return a < 0 and -rest or rest
end

lua_versions[math.modf] = function(x)
  if math.type(x) == "integer" then return x, 0.0 end
  local whole = x < 0 and math.ceil(x) or math.floor(x)
  return whole, whole == x and 0.0 or x - whole
end

-- Builds of Lua that keep the functions of 5.2 have these.
for name, model in pairs{
  pow = function(a, b) return a ^ b end,
  log10 = function(x) return math.log(x, 10) end,
  ldexp = function(x, exponent) return x * 2 ^ exponent end,
  sinh = function(x) return (math.exp(x) - math.exp(-x)) / 2 end,
  cosh = function(x) return (math.exp(x) + math.exp(-x)) / 2 end,
  tanh = function(x) return 1 - 2 / (math.exp(2 * x) + 1) end,
} do
  if math[name] then lua_versions[math[name]] = model end
end

lua_versions[assert] = function(holds, ...)
  if not holds then error(select("#", ...) > 0 and (...) or "assertion failed!") end
  return holds, ...
end

lua_versions[tonumber] = function(value)
  if type(value) == "string" then error("tonumber cannot be compiled for text that varies") end
  return type(value) == "number" and value or nil
end

local function next_item(list, i)
  local item = list[i + 1]
  if item ~= nil then return i + 1, item end
end

lua_versions[ipairs] = function(list) return next_item, list, 0 end
lua_versions[ipairs{}] = next_item

lua_versions[pairs] = function(object)
  local class = getmetatable(object)
  if type(class) == "table" and class.__pairs then return class.__pairs(object) end
  return next, object, nil
end

lua_versions[table.pack] = function(...) return { n = select("#", ...), ... } end

lua_versions[table.insert] = function(list, ...)
  local place, item = #list + 1, ...
  if select("#", ...) > 1 then place, item = ... end
  if place < 1 or place > #list + 1 then error("bad argument #2 to 'insert' (position out of bounds)") end
  if select("#", ...) > 1 then table.move(list, place, #list, place + 1) end
  list[place] = item
end

lua_versions[table.remove] = function(list, place)
  local last = #list
  place = place or last
  local item = list[place]
  if place < last then table.move(list, place + 1, last, place) end
  if place <= last then list[last] = nil end
  return item
end

lua_versions[table.move] = function(from, first, last, start, to)
  to = to or from
  if start > first then
    for i = last - first, 0, -1 do to[start + i] = from[first + i] end
  else
    for i = 0, last - first do to[start + i] = from[first + i] end
  end
  return to
end

--- Which items are compared does not depend on their values, so every index is a constant.
lua_versions[table.sort] = function(list, precedes)
  precedes = precedes or function(a, b) return a < b end
  for sorted = 1, #list - 1 do
    for i = sorted, 1, -1 do
      if precedes(list[i + 1], list[i]) then list[i], list[i + 1] = list[i + 1], list[i] end
    end
  end
end

lua_versions[core.same_type] = function(a, b) return type(a) == type(b) end
lua_versions[vec3] = select(2, debug.getupvalue(vec3, 1)) -- the Lua constructor behind the C fast path

lua_versions[core.read.color] = function(color)
  if type(color) == "string" then
    error("a colour's text cannot be made from numbers that vary; use {r, g, b}")
  end
  return vec3(color)
end

for fn, model in pairs(transforms) do lua_versions[fn] = model end
for fn, model in pairs(iterators.lua_versions) do lua_versions[fn] = model end

return lua_versions
