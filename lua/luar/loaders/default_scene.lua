--- Builds a default scene around a model.
local light = require("luar.core").light
local scene = require "luar.scene"
local vec3 = require "luar.vec3"

local SIDES = { vec3(0, 0, 1), vec3(1, 0, 0), vec3(0, 0, -1), vec3(-1, 0, 0) } -- in order around +y
local PROBES = 5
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

--- A room is seen through its open side. Anything else gets studio lighting, however much of it glows.
---@param model luar.Shape
---@return luar.Scene
local function default_scene(model)
  local around = scene.new()
  around:add(model)
  local opening = open_side(around, model)
  around.camera, around.studio = { side = opening }, not opening or nil
  rawset(around, "made_from", not opening and "shape" or nil)
  if opening then light_room(around, opening, model:bounds()) end
  return around
end

return default_scene
