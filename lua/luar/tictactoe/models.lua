--- The pieces and the grid. The board lies about the origin, with its first row towards -z.
local luar = require "luar"

local vec3 = luar.vec3

local PITCH = 2.3 -- from one square to the next
local UP = vec3(0, 1, 0)
local ARC_STEPS = 2 -- in a quarter turn
local WOOD = luar.pattern.wood{ light = "#d4934c", dark = "#663014", size = 1.1 }
local MARBLE = luar.pattern.marble{ color = "#efece6", vein = "#39404e", size = 0.8 }
local CHALK = luar.material.matte{ color = 1 }
local GILT = luar.material.plastic{ color = "#ffc838", specular = 0.15, shininess = 80 }

local models = { pitch = PITCH, piece_radius = 0.82 }

---@param square integer
---@return luar.Vec3
function models.center_of(square)
  return vec3((square - 1) % 3 - 1, 0, (square - 1) // 3 - 1) * PITCH
end

---@param point luar.Vec3
---@return integer? square
function models.square_at(point)
  local column, row = point.x / PITCH + 1.5, point.z / PITCH + 1.5
  if math.min(column, row) < 0 or math.max(column, row) >= 3 then return nil end
  return 3 * math.floor(row) + math.floor(column) + 1
end

--- Each quarter of the circle has steps at both its ends. Returns a step's angle, and its quarter's middle.
local function quartered(step)
  local quarter = step // (ARC_STEPS + 1)
  return (quarter + step % (ARC_STEPS + 1) / ARC_STEPS) * math.pi / 2, (quarter + 0.5) * math.pi / 2
end

--- A ball whose eighths have been pulled apart to the corners of a box.
local function rounded_box(size, radius)
  local corner, around = vec3(size) / 2 - radius, 4 * (ARC_STEPS + 1)
  local positions, normals, indices = {}, {}, {}
  local function join(...) table.move({ ... }, 1, select("#", ...), #indices + 1, indices) end
  for ring = 0, around // 2 - 1 do
    local down, half = quartered(ring)
    for step = 0, around - 1 do
      local turn, quarter = quartered(step)
      local normal = vec3(math.sin(down) * math.cos(turn), math.cos(down), math.sin(down) * math.sin(turn))
      local side = vec3(math.cos(quarter), math.cos(half), math.sin(quarter)) * math.sqrt(2)
      local here, beside = #positions + 1, ring * around + (step + 1) % around + 1
      positions[here], normals[here] = corner * side + normal * radius, normal
      if ring > 0 then join(here, here - around, beside - around, here, beside - around, beside) end
    end
  end
  local quarter, bottom = ARC_STEPS + 1, #positions - around + 1
  join(1, 1 + 2 * quarter, 1 + quarter, 1, 1 + 3 * quarter, 1 + 2 * quarter)
  join(bottom, bottom + quarter, bottom + 2 * quarter, bottom, bottom + 2 * quarter, bottom + 3 * quarter)
  return luar.mesh{ positions = positions, normals = normals, indices = indices }
end

--- Lays a picture over a piece from above.
local function project_texture(image)
  return function(p) return (image:sample(0.5 + p.x / 2, 0.5 - p.z / 2)) end
end

--- The half that dips under is darker, and takes on the water's colour.
local function darken_below_water(color)
  return function(p, hit)
    local dryness = luar.pattern.smoothstep(-0.12, 0.05, p.y)
    return color(p, hit) * luar.pattern.mix("#58aab4", 1, dryness)
  end
end

--- Two laths in a half-lap joint, each with its own run of grain. Each `cut` is from elsewhere in the trunk.
---@param texture? luar.Image
---@return fun(cut: integer): luar.Shape
function models.cross(texture)
  local grain = texture and project_texture(texture) or WOOD
  local wood = luar.material.plastic{ color = darken_below_water(grain), specular = 0.05, shininess = 90 }
  local lath = rounded_box({ 0.46, 0.38, 2.05 }, 0.07)
  local function sawn(place)
    local offset = texture and vec3() or vec3(0.37 * place % 1.3, 0, 3 * place)
    return lath:translate(offset):with(wood):translate(-offset)
  end
  return function(cut)
    return luar.group{ sawn(2 * cut):rotate(45, UP), sawn(2 * cut + 1):scale(1, 0.94, 1):rotate(-45, UP) }
  end
end

--- A ring of marble. Each `cut` is from elsewhere in the block.
---@param texture? luar.Image
---@return fun(cut: integer): luar.Shape
function models.nought(texture)
  local veins = texture and project_texture(texture) or MARBLE
  local marble = luar.material.plastic{ color = darken_below_water(veins), specular = 0.07, shininess = 400 }
  return function(cut)
    local offset = vec3(texture and 0 or 5 * cut, 0, 0)
    return luar.torus{ center = offset, major = 0.59, minor = 0.24, material = marble }:translate(-offset)
  end
end

--- With round ends.
local function rod(from, to, radius, material)
  return luar.group{
    luar.cylinder{ from = from, to = to, radius = radius, open = true },
    luar.sphere{ center = from, radius = radius }, luar.sphere{ center = to, radius = radius },
    material = material,
  }
end

--- Four lacquered rods, bound with brass where they cross.
---@return luar.Shape
function models.grid()
  local lacquer = luar.material.plastic{ color = "#b8301c", specular = 0.08, shininess = 300 }
  local brass = luar.material.plastic{ color = "#e8b85a", specular = 0.3, shininess = 120 }
  local parts = {}
  for turn = 0, 270, 90 do
    local bar = rod(vec3(PITCH / 2, 0, -1.45 * PITCH), vec3(PITCH / 2, 0, 1.45 * PITCH), 0.055, lacquer)
    local knot = luar.sphere{ center = { PITCH / 2, 0, PITCH / 2 }, radius = 0.105, material = brass }
    parts[#parts + 1] = luar.group{ bar, knot }:rotate(turn, UP)
  end
  return luar.group(parts)
end

--- Brackets in the corners of a square about the origin.
---@return luar.Shape
function models.corners()
  local corner, parts = vec3(0.36 * PITCH, 0.1, 0.36 * PITCH), {}
  local bracket = luar.group{ rod(corner, corner - { 0.3, 0, 0 }, 0.022, CHALK),
                              rod(corner, corner - { 0, 0, 0.3 }, 0.022, CHALK) }
  for i = 1, 4 do parts[i] = bracket:rotate(90 * i, UP) end
  return luar.group(parts)
end

---@param from luar.Vec3
---@param to luar.Vec3
---@return luar.Shape
function models.winning_line(from, to)
  return rod(from, to, 0.085, GILT)
end

return models
