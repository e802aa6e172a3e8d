--- The ground grid: lines at height 0 around the view, broken where blocks hide them, and the three axes.
local vec3 = require "luar.vec3"

local REACH = 12 -- squares each way
local LIFT, SHORT = 0.02, 0.05 -- so that a floor at height 0 does not hide it
local PLAIN = { color = "#ffffff", opacity = 0.22 }
local X_AXIS = { color = "#ff5a52", width = 2 }
local Y_AXIS = { color = "#62d96b", width = 2 }
local Z_AXIS = { color = "#5a9bff", width = 2 }

local function is_seen(scene, wireframe, point)
  if not wireframe:place(point) then return true end -- the line is clipped there anyway
  local offset = point - wireframe.eye
  local hit = offset:length() > SHORT and scene:raycast(wireframe.eye, offset)
  return not hit or hit.distance > offset:length() - SHORT
end

--- `point(i)` gives the line's i-th crossing, if that can be seen.
local function add_runs(lines, point, ink)
  local first, last
  for i = -REACH, REACH + 1 do
    local seen = i <= REACH and point(i)
    if first and not seen then table.insert(lines, { first, last, ink }) end
    first, last = seen and (first or seen), seen
  end
end

--- Squares double in size as the eye rises, and the grid lies ahead of it.
---@param scene luar.Scene
---@param wireframe luar.Wireframe
---@param yaw number radians
---@param finest number the least side of a square
---@return { [1]: luar.Vec3, [2]: luar.Vec3, [3]: table }[] lines
return function(scene, wireframe, yaw, finest)
  local eye, lines, points = wireframe.eye, {}, {}
  local side = finest * 2 ^ math.floor(math.log(math.max(math.abs(eye.y) / 4, 1), 2))
  local column = math.floor(eye.x / side + 0.8 * REACH * math.sin(yaw))
  local row = math.floor(eye.z / side + 0.8 * REACH * math.cos(yaw))
  for i = -REACH, REACH do
    points[i] = {}
    for j = -REACH, REACH do
      local point = vec3((column + i) * side, LIFT, (row + j) * side)
      points[i][j] = is_seen(scene, wireframe, point) and point
    end
  end
  for k = -REACH, REACH do
    add_runs(lines, function(i) return points[i][k] end, row + k == 0 and X_AXIS or PLAIN)
    add_runs(lines, function(j) return points[k][j] end, column + k == 0 and Z_AXIS or PLAIN)
  end
  if is_seen(scene, wireframe, vec3(0, LIFT, 0)) then
    table.insert(lines, { vec3(), vec3(0, 2, 0), Y_AXIS })
  end
  return lines
end
