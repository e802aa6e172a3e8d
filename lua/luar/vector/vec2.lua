--- Points in a plane. Each is also a list of two, so it serves wherever an { x, y } does.
local core = require "luar.core"
local operations = require "luar.vector.operations"

local setmetatable, sqrt, type = debug.setmetatable, math.sqrt, type

--- Operations return new vectors. Never assign to a coordinate: vectors are shared.
---@class luar.Vec2: luar.Swizzles2
---@field x number
---@field y number
---@field [integer] number
---@operator add(luar.Vector2|number): luar.Vec2
---@operator sub(luar.Vector2|number): luar.Vec2
---@operator mul(luar.Vector2|number): luar.Vec2
---@operator div(luar.Vector2|number): luar.Vec2
---@operator idiv(luar.Vector2|number): luar.Vec2
---@operator mod(luar.Vector2|number): luar.Vec2
---@operator pow(luar.Vector2|number): luar.Vec2
---@operator unm: luar.Vec2
---@field abs fun(self: luar.Vec2): luar.Vec2
---@field floor fun(self: luar.Vec2): luar.Vec2
---@field sqrt fun(self: luar.Vec2): luar.Vec2
---@field sin fun(self: luar.Vec2): luar.Vec2
---@field cos fun(self: luar.Vec2): luar.Vec2
---@field exp fun(self: luar.Vec2): luar.Vec2
---@field min fun(self: luar.Vec2, b: luar.Vector2|number): luar.Vec2
---@field max fun(self: luar.Vec2, b: luar.Vector2|number): luar.Vec2
local Vec2 = { __name = "luar.vec2" }

---@alias luar.Vector2 luar.Vec2|number[]|{ x: number, y: number }

local function new(x, y)
  return setmetatable({ x, y, x = x, y = y }, Vec2)
end

--- One number stands for two equal ones. `hit.uv` has a z, but is a list of two.
---@return number, number
local function coordinates(v)
  local kind = type(v) ---@type string
  if kind == "number" then return v, v end
  if kind == "table" then
    if #v == 2 then return v[1], v[2] end
    if #v == 0 and v.x and v.y and not v.z then return v.x, v.y end
    kind = (v.z or v[3]) and "three coordinates; take two, as in p.xz" or "another table"
  end
  error(core.users_line() .. "expected a vector {x, y} or a number, got " .. kind, 0)
end

---@param x? number|luar.Vector2|luar.Vec3 of three coordinates, it takes the first two
---@param y? number
---@return luar.Vec2
local function vec2(x, y, z)
  if y == nil and type(x) == "table" and rawget(x, "z") then x, y = x.x, x.y end
  if y == nil then x, y = coordinates(x or 0) end
  if type(x) ~= "number" or type(y) ~= "number" or z ~= nil then
    local got = z ~= nil and "more" or type(x) .. " and " .. type(y)
    error(core.users_line() .. "luar.vec2: expected two numbers, got " .. got, 0)
  end
  return new(x, y)
end

local function zip(f, a, b)
  local ax, ay = coordinates(a)
  local bx, by = coordinates(b)
  return new(f(ax, bx), f(ay, by))
end

operations.add_elementwise(Vec2, function(f, a) return new(f(a.x), f(a.y)) end, zip)

local function plus(a, b) return a + b end
local function minus(a, b) return a - b end
local function times(a, b) return a * b end
local function over(a, b) return a / b end

---@param b luar.Vector2|number
---@return luar.Vec2
function Vec2:add(b) return zip(plus, self, b) end

---@param b luar.Vector2|number
---@return luar.Vec2
function Vec2:sub(b) return zip(minus, self, b) end

--- By a number, or coordinate by coordinate.
---@param b luar.Vector2|number
---@return luar.Vec2
function Vec2:scale(b) return zip(times, self, b) end

---@param b luar.Vector2
---@return number
function Vec2:dot(b)
  local bx, by = coordinates(b)
  return self.x * bx + self.y * by
end

--- Positive when `b` lies anticlockwise of it.
---@param b luar.Vector2
---@return number
function Vec2:cross(b)
  local bx, by = coordinates(b)
  return self.x * by - self.y * bx
end

---@return number
function Vec2:length()
  local x, y = self.x * 1.0, self.y * 1.0 -- integers would wrap when squared
  return sqrt(x * x + y * y)
end

--- The same direction with a length of one. Zero stays zero.
---@return luar.Vec2
function Vec2:unit()
  local length = self:length()
  return self / (length == 0 and 1 or length)
end

---@return number x, number y
function Vec2:unpack()
  return self.x, self.y
end

Vec2.__add, Vec2.__sub, Vec2.__mul = Vec2.add, Vec2.sub, Vec2.scale

function Vec2.__div(a, b) return zip(over, a, b) end
function Vec2.__unm(a) return new(-a.x, -a.y) end
function Vec2.__eq(a, b) return #a == 2 and #b == 2 and a[1] == b[1] and a[2] == b[2] end
function Vec2.__tostring(v) return ("vec2(%.14g, %.14g)"):format(v.x, v.y) end

return { new = vec2, class = Vec2 }
