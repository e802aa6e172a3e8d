--- `assert.hits` and `assert.misses`.
local check = require "luar.check"
local scene = require "luar.scene"
local vectors = require "luar.testing.vectors"

--- What a hit should be like. Whatever is left out is not compared.
---@class luar.ExpectedHit
---@field distance? number
---@field position? luar.Vector
---@field normal? luar.Vector of any length
---@field node? luar.Node
---@field tolerance? number 1e-6 by default

local EXPECTED = {
  distance = check.number,
  position = check.vector,
  normal = check.direction,
  node = check.table,
  tolerance = check.nonnegative,
}

local rays = {}

local function read_subject(value)
  if scene.read(value) then return value end
  if not check.shape(value) then return nil, "a scene or a shape" end
  local alone = scene.new()
  alone:add(value)
  return alone
end

--- Returns the hit, if there is one, and words for the ray.
local function cast(what, subject, origin, direction)
  subject = check.value(what, "the first argument", read_subject, subject)
  origin = check.value(what, "the origin", check.vector, origin)
  check.value(what, "the direction", check.direction, direction)
  local ray = ("the ray from %s along %s"):format(origin, check.vector(direction))
  return subject:raycast(origin, direction), ray
end

local function mismatches(expected, hit)
  local found, tolerance = {}, expected.tolerance or vectors.TOLERANCE
  if expected.distance and math.abs(hit.distance - expected.distance) > tolerance then
    found[1] = ("distance: expected %.14g, got %.14g"):format(expected.distance, hit.distance)
  end
  for _, name in ipairs{ "position", "normal" } do
    local mismatch = expected[name] and vectors.mismatch(expected[name], hit[name], tolerance)
    if mismatch then found[#found + 1] = name .. ": " .. mismatch end
  end
  if expected.node and expected.node ~= hit.node then found[#found + 1] = "node: it hit another" end
  return found
end

local function describe(hit, ray)
  if not hit then return ray .. " hit nothing" end
  return ("%s hit at %s, after %.14g"):format(ray, hit.position, hit.distance)
end

---@type luar.testing.Judge
function rays.hits(_, subject, origin, direction, fields)
  local expected = check.fields("assert.hits", fields, EXPECTED)
  expected.normal = expected.normal and expected.normal:unit()
  local hit, ray = cast("assert.hits", subject, origin, direction)
  local faults = hit and mismatches(expected, hit) or {}
  return hit ~= nil and not faults[1], table.concat({ describe(hit, ray), table.unpack(faults) }, "\n  ")
end

---@type luar.testing.Judge
function rays.misses(_, subject, origin, direction)
  local hit, ray = cast("assert.misses", subject, origin, direction)
  return not hit, describe(hit, ray)
end

return rays
