--- Other ways to show a shape: in clay, by its normals, cut open, or with its cutters.
local core = require "luar.core"
local material = require "luar.material"
local to_linear = require("luar.srgb").to_linear
local vec3 = require "luar.vec3"

local MAX_GHOSTS, MAX_VISITS = 500, 20000
local UNSEEN_BY_OTHERS = { shadow = false, reflection = false }

local CUT_FACE = material.matte{ color = "#d9583b" }
local GHOST = material.emissive{ color = "#ff5fa8", opacity = 0.2, lamp = false }
local COVERINGS = {
  clay = material.plastic{ color = "#b9aea2", roughness = 0.55, specular = 0.03 },
  normals = material.emissive{ lamp = false, color = function(_, hit)
    local color = 0.5 + 0.5 * hit.normal
    return to_linear(color.x), to_linear(color.y), to_linear(color.z)
  end },
}

local looks = { NAMES = { "materials", "clay", "normals" } }

local function is_finite(shape)
  local min, max = shape:bounds()
  return (max - min):length() < math.huge
end

--- Clay spares lamps, and the air.
---@param shape luar.Shape
---@param look string
---@param own? luar.Material what the shape as a whole has
---@return luar.Shape?
function looks.cover(shape, look, own)
  local kind = own and core.describe_material(own)
  if look == "normals" and kind == "volume" then return nil end
  if look == "materials" or look == "clay" and (kind == "emissive" or kind == "volume") then return shape end
  return shape:with(COVERINGS[look])
end

--- Takes away what lies on the side of a plane that its normal points to. A floor is left whole.
---@param shape luar.Shape
---@param point luar.Vec3
---@param normal luar.Vec3
---@return luar.Shape
function looks.section(shape, point, normal)
  if not is_finite(shape) then return shape end
  local kept = core.plane{ point = point, normal = normal, material = CUT_FACE }
  local is_solid, cut = pcall(function() return shape & kept end)
  return is_solid and cut or shape:clip(kept)
end

--- An endless cutter shows only around what it cuts.
local function within_reach(cutter, boolean)
  if is_finite(cutter) then return cutter end
  if not is_finite(boolean) then return nil end
  local min, max = boolean:bounds()
  return core.box{ center = (min + max) / 2, size = vec3(1, 1, 1) * (max - min):length() } & cutter
end

--- See-through copies of what has been subtracted from a part, and of what it has been cut to.
---@param whole luar.Part
---@return luar.Shape?
function looks.ghosts(whole)
  local ghosts, parts = {}, { whole }
  for i, part in ipairs(parts) do
    if i > MAX_VISITS or #ghosts >= MAX_GHOSTS then break end
    if part.is_cutter and part ~= whole then
      ghosts[#ghosts + 1] = within_reach(part:shape(), part.parent:shape())
    elseif part.kind == "group" or part.given_name or not part:is_ready_made() then
      local members = part:members()
      table.move(members, 1, #members, #parts + 1, parts)
    end
  end
  return ghosts[1] and core.group(ghosts):with(GHOST):visibility(UNSEEN_BY_OTHERS)
end

--- A sheet of lines, which fades out around a box, and lies against its far side.
---@param min luar.Vec3
---@param max luar.Vec3
---@param spacing number
---@param facing luar.Vec3 an axis
---@return luar.Shape
function looks.grid(min, max, spacing, facing)
  local size, middle = (max - min):length(), (min + max) / 2
  local u = facing.y ~= 0 and vec3(1, 0, 0) or vec3(0, 1, 0)
  local v, reach = facing:cross(u), 1.5 * size
  local function line(along)
    return 1 - math.min(math.abs((along / spacing + 0.5) % 1 - 0.5) / 0.02, 1) ^ 2
  end
  local function opacity(p)
    local fade = math.max(1 - ((p - middle):length() / reach) ^ 2, 0)
    return 0.5 * fade * math.max(line(p:dot(u)), line(p:dot(v)))
  end
  local center = middle - facing * (math.abs((max - min):dot(facing)) / 2 - 2e-4 * size)
  local lines = material.emissive{ color = "#a9c4ee", opacity = opacity, lamp = false }
  local sheet = core.quad{ corner = center - (u + v) * reach, u = u * 2 * reach, v = v * 2 * reach }
  return sheet:with(lines):visibility(UNSEEN_BY_OTHERS)
end

return looks
