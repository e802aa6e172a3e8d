--- Finds what a ray points at: blocks by the scene, and the pool, lamps and spouts by where they are.
local vec3 = require "luar.vec3"

local UP = vec3(0, 1, 0)
local FARTHEST_GROUND, SUN_DISTANCE = 200, 1e4
local MARKER_ANGLE = 0.025 -- radians, from the middle of a marker to the edge of what picks it
local MAX_SKIPS, SKIP = 32, 1e-3

local picking = {}

--- The first block along a unit direction, through water and whatever else the stage has added.
---@param stage luar.level.Stage
---@param origin luar.Vec3
---@param direction luar.Vec3
---@return luar.Hit?, luar.level.Block?
function picking.block(stage, origin, direction)
  local travelled = 0
  for _ = 1, MAX_SKIPS do
    local hit = stage.scene:raycast(origin, direction)
    if not hit then return nil end
    local block = stage:entry(hit.node)
    hit.distance = hit.distance + travelled
    if block then return hit, block end
    origin, travelled = hit.position + direction * SKIP, hit.distance + SKIP
  end
end

--- Where a lamp or a spout is seen from an eye. A sun is far off in its direction.
---@param entry table
---@param eye luar.Vec3
---@return luar.Vec3
function picking.marker_place(entry, eye)
  local position = vec3(entry.position)
  return entry.kind == "sun" and eye + position:unit() * SUN_DISTANCE or position
end

--- Whether a lamp or a spout is in sight from an eye. One in a lantern is, if the lantern is.
---@param stage luar.level.Stage
---@param entry table
---@param eye luar.Vec3
---@return boolean
function picking.shows(stage, entry, eye)
  local offset = picking.marker_place(entry, eye) - eye
  if offset:length() == 0 then return false end
  local hit, block = picking.block(stage, eye, offset:unit())
  return not hit or hit.distance > offset:length() or stage.lanterns[entry] and stage.lanterns[block] or false
end

local function distance_to_height(origin, direction, height)
  local distance = (height - origin.y) / direction.y
  return distance > 0 and distance < math.huge and distance or nil
end

local function distance_to_pool(water, origin, direction)
  local distance = water and distance_to_height(origin, direction, water.level)
  if not distance then return nil end
  local at = origin + direction * distance
  local is_inside = (at.x - water.x0) * (at.x - water.x1) <= 0 and (at.z - water.z0) * (at.z - water.z1) <= 0
  return is_inside and distance
end

local function distance_to_marker(entry, origin, direction)
  local offset = picking.marker_place(entry, origin) - origin
  local distance = offset:dot(direction)
  return offset:cross(direction):length() < MARKER_ANGLE * distance and distance
end

--- A marker is drawn over all else, so it is picked before all else.
local function marked_thing(stage, origin, direction)
  local thing, nearest = nil, math.huge
  for _, key in ipairs{ "lights", "spouts" } do
    for _, entry in ipairs(stage.level[key]) do
      local distance = distance_to_marker(entry, origin, direction)
      if distance and distance < nearest and picking.shows(stage, entry, origin) then
        thing, nearest = { key = key, entry = entry }, distance
      end
    end
  end
  return thing, nearest
end

local function nearest_thing(stage, origin, direction, block, reach)
  local marked, distance = marked_thing(stage, origin, direction)
  if marked then return marked, distance end
  local water = stage.level.water
  local to_pool = distance_to_pool(water, origin, direction)
  if to_pool and to_pool < reach then return { key = "water", entry = water }, to_pool end
  return block and { key = "blocks", entry = block }, reach
end

--- Where a ray takes hold of the thing that it points at.
---@param stage luar.level.Stage
---@param origin luar.Vec3
---@param direction luar.Vec3 unit
---@return luar.Vec3
function picking.grip(stage, origin, direction)
  local hit, block = picking.block(stage, origin, direction)
  local _, distance = nearest_thing(stage, origin, direction, block, hit and hit.distance or math.huge)
  return origin + direction * distance
end

--- Along the surface only, so that what is built still touches it.
local function snapped(position, normal, spacing)
  local function snap(value, across)
    return math.abs(across) > 0.9 and value or (value / spacing + 0.5) // 1 * spacing
  end
  return vec3(snap(position.x, normal.x), snap(position.y, normal.y), snap(position.z, normal.z))
end

--- A ray that meets no block lands on level ground at `height`, if that is near enough.
---@param stage luar.level.Stage
---@param origin luar.Vec3
---@param direction luar.Vec3 unit
---@param options { height: number, spacing: number? }
---@return luar.editor.Cursor?
function picking.cursor(stage, origin, direction, options)
  local hit, block = picking.block(stage, origin, direction)
  local thing, reach = nearest_thing(stage, origin, direction, block, hit and hit.distance or math.huge)
  local ground = distance_to_height(origin, direction, options.height)
  local distance = hit and hit.distance or ground and ground < FARTHEST_GROUND and ground or thing and reach
  if not distance then return nil end
  local normal = hit and (hit.normal:dot(direction) > 0 and -hit.normal or hit.normal) or UP
  local position = hit and hit.position or origin + direction * math.min(distance, FARTHEST_GROUND)
  if options.spacing then position = snapped(position, normal, options.spacing) end
  return { position = snapped(position, vec3(), 1e-4), normal = normal, thing = thing }
end

return picking
