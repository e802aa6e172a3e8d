--- `assert.near_vector`.
local check = require "luar.check"
local vec3 = require "luar.vec3"

local WHAT = "assert.near_vector"

local vectors = { TOLERANCE = 1e-6 }

--- Unlike check.vector, this takes a grey, "#rrggbb", and coordinates that are not finite.
local function read(value)
  if type(value) == "string" then return check.color(value) end
  local is_vector, vector = pcall(vec3, value or {})
  if is_vector then return vector end
  return nil, "a vector, a colour or a number"
end

--- Returns nil if they are near, and otherwise says how they differ.
---@param expected luar.Vec3
---@param actual luar.Vec3
---@param tolerance number
---@return string?
function vectors.mismatch(expected, actual, tolerance)
  local distance = (actual - expected):length()
  if distance <= tolerance then return nil end
  return ("expected %s, got %s, which is %g away (tolerance %g)")
    :format(expected, actual, distance, tolerance)
end

---@type luar.testing.Judge
function vectors.near(_, expected, actual, tolerance)
  expected = check.value(WHAT, "the expected value", read, expected)
  actual = check.value(WHAT, "the actual value", read, actual)
  tolerance = check.value(WHAT, "the tolerance", check.nonnegative, tolerance or vectors.TOLERANCE)
  local mismatch = vectors.mismatch(expected, actual, tolerance)
  if mismatch then return false, mismatch end
  return true, ("expected further than %g from %s, got %s"):format(tolerance, expected, actual)
end

return vectors
