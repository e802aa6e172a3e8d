--- Judges a set of ratios by its target.
local harness = require "harness"

---@class bench.Verdict
---@field work string
---@field beside string what luar is compared with
---@field ratios number[] how many times better luar is, in each case
---@field each number what every ratio should reach
---@field mean? number what their geometric mean should reach

local verdict = {}

---@param v bench.Verdict
---@return number
function verdict.worst(v)
  return math.min(table.unpack(v.ratios))
end

--- The ratio that counts most, and its target.
---@param v bench.Verdict
---@return number, number
function verdict.headline(v)
  if v.mean then return harness.geometric_mean(v.ratios), v.mean end
  return verdict.worst(v), v.each
end

---@param v bench.Verdict
---@return boolean
function verdict.is_met(v)
  local ratio, target = verdict.headline(v)
  return ratio >= target and verdict.worst(v) >= v.each
end

---@param v bench.Verdict
---@return string
function verdict.target(v)
  if v.mean then return ("%g× mean, %g× each"):format(v.mean, v.each) end
  return ("%g×%s"):format(v.each, v.ratios[2] and " each" or "")
end

return verdict
