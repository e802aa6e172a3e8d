--- Affine matrices as lists of twelve numbers: the x, y and z axes, and then the origin. Unlike a
--- luar.Transform, one may have no inverse.
local core = require "luar.core"
local vec3 = require "luar.vec3"

---@alias luar.gltf.Matrix number[]

local LARGEST = 1e15

local matrix = { IDENTITY = { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 } }

--- Applies `b`, and then `a`.
---@return luar.gltf.Matrix
function matrix.product(a, b)
  if a == matrix.IDENTITY then return b end
  local product = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 } -- at its full size, since growing it is slow
  for column = 0, 9, 3 do
    local x, y, z, w = b[column + 1] + 0.0, b[column + 2] + 0.0, b[column + 3] + 0.0, column // 9
    for row = 1, 3 do
      product[column + row] = a[row] * x + a[row + 3] * y + a[row + 6] * z + a[row + 9] * w
    end
  end
  return product
end

--- From the sixteen numbers after the first `offset` of a list, column by column.
---@return luar.gltf.Matrix
function matrix.from_columns(numbers, offset)
  local m = {}
  for i = 0, 11 do m[i + 1] = numbers[offset + i // 3 * 4 + i % 3 + 1] end
  return m
end

--- Scales, rotates by a quaternion of any length, and then translates.
---@return luar.gltf.Matrix
function matrix.from_parts(translation, rotation, scale)
  local x, y, z, w = rotation[1] + 0.0, rotation[2] + 0.0, rotation[3] + 0.0, rotation[4] + 0.0
  local square = x * x + y * y + z * z + w * w
  local k, a, b, c = square > 0 and 2 / square or 0, table.unpack(scale)
  return {
    a * (1 - k * (y * y + z * z)), a * k * (x * y + z * w), a * k * (x * z - y * w),
    b * k * (x * y - z * w), b * (1 - k * (x * x + z * z)), b * k * (y * z + x * w),
    c * k * (x * z + y * w), c * k * (y * z - x * w), c * (1 - k * (x * x + y * y)),
    translation[1], translation[2], translation[3],
  }
end

---@param transform luar.Transform
---@return luar.gltf.Matrix
function matrix.from_transform(transform)
  local m = {}
  for i, axis in ipairs{ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } do
    table.move({ transform:direction(axis):unpack() }, 1, 3, 3 * i - 2, m)
  end
  return table.move({ (transform * vec3()):unpack() }, 1, 3, 10, m)
end

---@return luar.Vec3 x, luar.Vec3 y, luar.Vec3 z, luar.Vec3 origin
function matrix.columns(m)
  return vec3(m[1], m[2], m[3]), vec3(m[4], m[5], m[6]), vec3(m[7], m[8], m[9]), vec3(m[10], m[11], m[12])
end

function matrix.is_in_range(m)
  for i = 1, 12 do
    local number = m[i]
    if number ~= number or number > LARGEST or number < -LARGEST then return false end
  end
  return true
end

function matrix.mirrors(m)
  local x, y, z = matrix.columns(m)
  return x:dot(y:cross(z)) < 0
end

--- One that flattens space into a plane is given a little thickness. Gives nil for one that leaves no area,
--- which is how files hide things.
---@type fun(m: luar.gltf.Matrix): luar.Transform?
matrix.to_transform = core.gltf_transform

return matrix
