--- Points, directions and colours. The arithmetic is plain Lua, so that compiled functions can use all of it.
--- A call costs as much as the sums do, so the usual operands are read on the spot.
local core = require "luar.core"
local operations = require "luar.vector.operations"
local vec2 = require "luar.vector.vec2"

local same_type, sqrt, type = core.same_type, math.sqrt, type
local setmetatable = debug.setmetatable -- which is quicker, as it checks nothing

--- Operations return new vectors. Never assign to a coordinate: vectors are shared.
---@class luar.Vec3: luar.Swizzles3
---@field x number
---@field y number
---@field z number
---@operator add(luar.Vector|number): luar.Vec3
---@operator sub(luar.Vector|number): luar.Vec3
---@operator mul(luar.Vector|number): luar.Vec3
---@operator div(luar.Vector|number): luar.Vec3
---@operator idiv(luar.Vector|number): luar.Vec3
---@operator mod(luar.Vector|number): luar.Vec3
---@operator pow(luar.Vector|number): luar.Vec3
---@operator unm: luar.Vec3
---@field abs fun(self: luar.Vec3): luar.Vec3
---@field floor fun(self: luar.Vec3): luar.Vec3
---@field sqrt fun(self: luar.Vec3): luar.Vec3
---@field sin fun(self: luar.Vec3): luar.Vec3
---@field cos fun(self: luar.Vec3): luar.Vec3
---@field exp fun(self: luar.Vec3): luar.Vec3
---@field min fun(self: luar.Vec3, b: luar.Vector|number): luar.Vec3
---@field max fun(self: luar.Vec3, b: luar.Vector|number): luar.Vec3
local Vec3 = { __name = "luar.vec3" }

---@alias luar.Vector luar.Vec3|number[]|{ x: number, y: number, z: number }

--- One number stands for three equal ones.
---@return number, number, number
local function coordinates(v)
  local kind = type(v)
  if kind == "table" then
    local x = v.x
    if x then return x, v.y, v.z end
    local z = v[3]
    if z then return v[1], v[2], z end
  elseif kind == "number" then
    return v, v, v
  end
  local got = kind == "table" and "another table" or kind
  error(core.users_line() .. "expected a vector {x, y, z} or a number, got " .. got, 0)
end

---@param x? number|luar.Vector|luar.Vec2
---@param y? number|luar.Vec2
---@param z? number
---@return luar.Vec3
local function vec3(x, y, z)
  if y == nil and z == nil then
    x, y, z = coordinates(x or 0)
  elseif z == nil and getmetatable(x) == vec2.class then
    z = y --[[@as number]]
    x, y = (x --[[@as luar.Vec2]]):unpack()
  elseif z == nil and getmetatable(y) == vec2.class then
    y, z = (y --[[@as luar.Vec2]]):unpack()
  end
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    local got = type(x) .. ", " .. type(y) .. " and " .. type(z)
    error(core.users_line() .. "luar.vec3: expected three numbers, got " .. got, 0)
  end
  return setmetatable({ x = x, y = y, z = z }, Vec3)
end

---@param b luar.Vector|number
---@return luar.Vec3
function Vec3:add(b)
  if same_type(self, b) then
    local ax, bx = self.x, b.x
    if ax and bx then return setmetatable({ x = ax + bx, y = self.y + b.y, z = self.z + b.z }, Vec3) end
  end
  local ax, ay, az = coordinates(self)
  local bx, by, bz = coordinates(b)
  return setmetatable({ x = ax + bx, y = ay + by, z = az + bz }, Vec3)
end

---@param b luar.Vector|number
---@return luar.Vec3
function Vec3:sub(b)
  if same_type(self, b) then
    local ax, bx = self.x, b.x
    if ax and bx then return setmetatable({ x = ax - bx, y = self.y - b.y, z = self.z - b.z }, Vec3) end
  end
  local ax, ay, az = coordinates(self)
  local bx, by, bz = coordinates(b)
  return setmetatable({ x = ax - bx, y = ay - by, z = az - bz }, Vec3)
end

--- By a number, or coordinate by coordinate.
---@param b luar.Vector|number
---@return luar.Vec3
function Vec3:scale(b)
  if type(b) == "number" and self.x then
    return setmetatable({ x = self.x * b, y = self.y * b, z = self.z * b }, Vec3)
  end
  local ax, ay, az = coordinates(self)
  local bx, by, bz = coordinates(b)
  return setmetatable({ x = ax * bx, y = ay * by, z = az * bz }, Vec3)
end

---@param b luar.Vector
---@return number
function Vec3:dot(b)
  if type(b) == "table" and b.x then return self.x * b.x + self.y * b.y + self.z * b.z end
  local bx, by, bz = coordinates(b)
  return self.x * bx + self.y * by + self.z * bz
end

---@param b luar.Vector
---@return luar.Vec3
function Vec3:cross(b)
  local ax, ay, az = self.x, self.y, self.z
  local bx, by, bz = coordinates(b)
  return setmetatable({ x = ay * bz - az * by, y = az * bx - ax * bz, z = ax * by - ay * bx }, Vec3)
end

---@return number
function Vec3:length()
  local x, y, z = self.x * 1.0, self.y * 1.0, self.z * 1.0 -- integers would wrap when squared
  return sqrt(x * x + y * y + z * z)
end

--- The same direction with a length of one. Zero stays zero.
---@return luar.Vec3
function Vec3:unit()
  local length = self:length()
  if length == 0 then length = 1 end
  return setmetatable({ x = self.x / length, y = self.y / length, z = self.z / length }, Vec3)
end

---@return number x, number y, number z
function Vec3:unpack()
  return self.x, self.y, self.z
end

Vec3.__add, Vec3.__sub, Vec3.__mul = Vec3.add, Vec3.sub, Vec3.scale

function Vec3.__div(a, b)
  if type(b) == "number" then return setmetatable({ x = a.x / b, y = a.y / b, z = a.z / b }, Vec3) end
  local ax, ay, az = coordinates(a)
  local bx, by, bz = coordinates(b)
  return setmetatable({ x = ax / bx, y = ay / by, z = az / bz }, Vec3)
end

local function map(f, a)
  return setmetatable({ x = f(a.x), y = f(a.y), z = f(a.z) }, Vec3)
end

local function zip(f, a, b)
  local ax, ay, az = coordinates(a)
  local bx, by, bz = coordinates(b)
  return setmetatable({ x = f(ax, bx), y = f(ay, by), z = f(az, bz) }, Vec3)
end

operations.add_elementwise(Vec3, map, zip)

function Vec3.__unm(a)
  return setmetatable({ x = -a.x, y = -a.y, z = -a.z }, Vec3)
end

function Vec3.__eq(a, b)
  if getmetatable(b) == vec2.class then return vec2.class.__eq(a, b) end
  return (a.x or a[1]) == (b.x or b[1]) and (a.y or a[2]) == (b.y or b[2]) and (a.z or a[3]) == (b.z or b[3])
end

function Vec3.__tostring(v)
  return ("vec3(%.14g, %.14g, %.14g)"):format(v.x, v.y, v.z)
end

Vec3.__index = operations.index_with_swizzles(Vec3, { "x", "y", "z" }, vec2.new, vec3)

local index_of_vec2 = operations.index_with_swizzles(vec2.class, { "x", "y" }, vec2.new, vec3)

--- Whatever takes a vec2 for a vec3 reads its z.
rawset(vec2.class, "__index", function(v, key)
  if key ~= "z" then return index_of_vec2(v, key) end
  error(core.users_line() .. "a vec2 has no z: widen it, as in luar.vec3(v, 0), or use hit.uv.xy", 0)
end)

return core.vector_constructor(vec3, Vec3)
