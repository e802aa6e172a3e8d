--- Exports solids, and compares them with the specs' own intersector.
local closed_meshes = require "spec.support.closed_meshes"
local intervals = require "spec.support.intervals"
local luar = require "luar"
local random_solids = require "spec.support.random_solids"

local RADIUS = 2.1
local BALL = intervals.quadric{ xx = 1, yy = 1, zz = 1, c = -RADIUS ^ 2 }

local exported_solids = {}

--- Gives a random shape and its solid, cut to a ball.
function exported_solids.make(seed)
  local shape, solid = random_solids.make(seed)
  return shape & luar.sphere{ radius = RADIUS },
    intervals.combine(solid, BALL, function(a, b) return a and b end)
end

local function length_in_solid(solid, origin, direction)
  local length = 0
  for i, crossing in ipairs(solid(origin, direction)) do length = length + crossing.t * (-1) ^ i end
  return length
end

--- Nil if the ray steps over a wall that is thinner than its step.
local function length_in_scene(scene, origin, direction)
  local length, t, sign = 0, 0, -1
  for hit in function() return scene:raycast(origin + direction * t, direction) end do
    if hit.normal:dot(direction) * sign < 0 then return nil end
    length, t, sign = length + sign * (t + hit.distance), t + hit.distance + 2e-5, -sign
  end
  return sign < 0 and length or nil
end

local function scene_of(shape)
  local scene = luar.scene()
  scene:add(shape | luar.group{})
  return scene
end

--- The same random lines go through the solid and the mesh, so their noise cancels in the ratio.
local function volume_error(shape, solid, path, line_count)
  local original, exported, min, max = scene_of(shape), scene_of(luar.load(path)), shape:bounds()
  local exact_sum, found_sum = 0, 0
  for _ = 1, line_count do
    local direction = random_solids.vector(1):unit()
    local origin = (min + max + random_solids.vector(1) * (max - min)) / 2 - direction * 2 * RADIUS
    local exact = solid and length_in_solid(solid, origin, direction)
      or length_in_scene(original, origin, direction)
    local found = length_in_scene(exported, origin, direction)
    if exact and found then exact_sum, found_sum = exact_sum + exact, found_sum + found end
  end
  return found_sum / exact_sum - 1
end

local function is_empty(solid)
  for _ = 1, 500 do
    local origin, direction = random_solids.vector(1.5), random_solids.vector(1):unit()
    if length_in_solid(solid, origin, direction) > 1e-3 then return false end
  end
  return true
end

--- Gives { fault, volume_error, triangles, seconds }, or nothing for a solid that is rightly found empty.
--- With no `solid`, luar's own ray casts measure the shape.
function exported_solids.check(shape, solid, path, line_count)
  local start = os.clock()
  local saved, report = pcall(shape.save, shape, path)
  report = saved and report or { fault = report, volume_error = 0, triangles = 0 }
  report.seconds = os.clock() - start
  if not saved then return not (report.fault:find("is empty") and is_empty(solid)) and report or nil end
  report.volume_error = volume_error(shape, solid, path, line_count)
  report.fault = closed_meshes.find_fault(closed_meshes.read_stl(path))
  if math.abs(report.volume_error) < 0.005 then return report end
  report.fault = ("the volume is off by %.2f%%"):format(100 * report.volume_error)
  return report
end

return exported_solids
