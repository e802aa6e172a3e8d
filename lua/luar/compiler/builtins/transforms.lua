--- A Lua version of `luar.transform`, for transforms or points that vary. It is only ever compiled.
local core = require "luar.core"
local vec3 = require "luar.vec3"

local Fixed = debug.getmetatable(core.transform.identity())
local X, Y, Z, ORIGIN = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3()

--- A transform that varies from point to point, as the columns of its matrix.
local Varying = {}
Varying.__index = Varying

local function frame(x, y, z, origin)
  return setmetatable({ x = x, y = y, z = z, origin = origin }, Varying)
end

local function as_varying(t)
  if getmetatable(t) == Varying then return t end
  return frame(t:direction(X), t:direction(Y), t:direction(Z), t * ORIGIN)
end

function Varying:direction(...)
  local t, v = as_varying(self), vec3(...)
  return t.x * v.x + t.y * v.y + t.z * v.z
end

function Varying.__mul(left, right)
  local a = as_varying(left)
  if type(right) == "table" and getmetatable(right) ~= Varying then return a.origin + a:direction(right) end
  local b = as_varying(right)
  return frame(a:direction(b.x), a:direction(b.y), a:direction(b.z), a.origin + a:direction(b.origin))
end

function Varying:inverse()
  local volume = self.x:dot(self.y:cross(self.z))
  local a, b, c = self.y:cross(self.z) / volume, self.z:cross(self.x) / volume, self.x:cross(self.y) / volume
  local back = frame(vec3(a.x, b.x, c.x), vec3(a.y, b.y, c.y), vec3(a.z, b.z, c.z), ORIGIN)
  return frame(back.x, back.y, back.z, -back:direction(self.origin))
end

---@type table<function, function>
local lua_versions = { [Fixed.__index.direction] = Varying.direction, [Fixed.__mul] = Varying.__mul }

lua_versions[core.transform.translate] = function(...) return frame(X, Y, Z, vec3(...)) end

lua_versions[core.transform.scale] = function(...)
  local factors = vec3(...)
  return frame(X * factors, Y * factors, Z * factors, ORIGIN)
end

--- Rodrigues' formula.
lua_versions[core.transform.rotate] = function(degrees, ...)
  local axis, cos, sin = vec3(...):unit(), math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  local function turn(v) return v * cos + axis:cross(v) * sin + axis * (axis:dot(v) * (1 - cos)) end
  return frame(turn(X), turn(Y), turn(Z), ORIGIN)
end

lua_versions[core.transform.frame] = function(of)
  return frame(vec3(of.x or X), vec3(of.y or Y), vec3(of.z or Z), vec3(of.origin or ORIGIN))
end

return lua_versions
