--- Builds a default scene around a model.
local light = require("luar.core").light
local scene = require "luar.scene"
local vec3 = require "luar.vec3"

local SIDES = { vec3(0, 0, 1), vec3(1, 0, 0), vec3(0, 0, -1), vec3(-1, 0, 0) } -- in order around +y
local PROBES = 5
local DIRECTIONS, GOLDEN_ANGLE = 64, math.pi * (3 - math.sqrt(5))
local LARGEST_ROOM = 100000 -- triangles; a larger model is assumed not to be a room

--- Of a grid of rays into the box from one side, the fractions that stop at once and that get over halfway.
local function probe(around, side, min, max)
  local size, across = max - min, vec3(side.z, 0, -side.x)
  local depth, stopped, deep = math.abs(size:dot(side)), 0, 0
  for i = 0, PROBES * PROBES - 1 do
    local x, y = (i % PROBES + 0.5) / PROBES - 0.5, (i // PROBES + 0.5) / PROBES - 0.5
    local hit = around:raycast((min + max) / 2 + size * (side + across * x + vec3(0, y, 0)), -side)
    local inside = hit and hit.distance / depth - 0.5
    if hit and inside < 0.05 then stopped = stopped + 1 end
    if hit and inside > 0.5 then deep = deep + 1 end
  end
  return stopped / PROBES ^ 2, deep / PROBES ^ 2
end

--- For a model with three walls, such as a Cornell box, gives the side that has none.
local function open_side(around, model)
  local count = model:triangle_count()
  if count == 0 or count > LARGEST_ROOM then return nil end
  local min, max = model:bounds()
  local opening
  for _, side in ipairs(SIDES) do
    local stopped, deep = probe(around, side, min, max)
    if stopped < 0.9 then
      if opening or deep < 0.4 then return nil end
      opening = side
    end
  end
  return opening
end

--- Suns would not get far into a room.
local function light_room(around, opening, min, max)
  local center, size = (min + max) / 2, max - min
  if around.world:prepare(center, size:length(), {}).has_emitters then return end
  local position = center + size * (opening * 0.55 + vec3(0, 0.15, 0))
  around:add(light.point{ position = position, intensity = 0.16 * size:dot(size) })
  around.sky = "#5b6575"
end

--- The share of the directions from a point that are blocked, and the median distance at which they are.
local function survey_from(around, eye)
  local distances = {}
  for i = 0, DIRECTIONS - 1 do
    local y, turn = (2 * i + 1) / DIRECTIONS - 1, i * GOLDEN_ANGLE
    local level = vec3(math.cos(turn), 0, math.sin(turn)) * math.sqrt(1 - y * y)
    local hit = around:raycast(eye, level + vec3(0, y, 0))
    distances[#distances + 1] = hit and hit.distance
  end
  table.sort(distances)
  return #distances / DIRECTIONS, distances[#distances // 2 + 1]
end

--- A camera of the model's own that stands indoors gets a lamp, and daylight in the windows.
local function light_interior(around, view)
  local blocked, distance = survey_from(around, view.eye)
  if blocked < 0.7 or around.world:prepare(view.target, distance, {}).has_emitters then return end
  around:add(light.point{ position = view.eye, radius = distance / 10, intensity = 1.5 * distance ^ 2 })
  around.sky = 2
end

--- A room is seen through its open side. Anything else gets studio lighting, however much of it glows.
---@param model luar.Shape
---@param around? luar.Scene one that holds the model already, and perhaps has a camera
---@return luar.Scene
local function default_scene(model, around)
  if not around then
    around = scene.new()
    around:add(model)
  end
  if around.camera then
    light_interior(around, around.camera)
    return around
  end
  local opening = open_side(around, model)
  around.camera, around.studio = { side = opening }, not opening or nil
  rawset(around, "made_from", not opening and "shape" or nil)
  if opening then light_room(around, opening, model:bounds()) end
  return around
end

return default_scene
