--- Materials of buildings, made from the basic models and functions.
local check = require "luar.check"
local core = require "luar.core"
local models = require "luar.material.models"

local GROUT_DARKNESS = 0.45
local PAPER_OPACITY = 0.62 -- of each face, and a panel has two

local architectural = {}

--- How far a point is from the nearest line of a grid on its surface. The grid of a wall stands upright,
--- whichever way the wall faces, and that of a floor follows p.
local function off_grid(p, hit, width, height)
  local normal, position = hit.normal, hit.position
  local u, v = p.x, p.z
  if math.abs(normal.y) < 0.7 then
    u, v = (position.x * normal.z - position.z * normal.x) / math.sqrt(1 - normal.y ^ 2), p.y
  end
  return math.min(width / 2 - math.abs(u % width - width / 2), height / 2 - math.abs(v % height - height / 2))
end

local TILE = {
  color = check.reflectance,
  size = check.positive,
  grout = check.nonnegative,
  reflectance = check.fraction,
}

--- Glazed square tiles with dull grout between.
---@param options? { color: luar.Color?, size: number?, grout: number?, reflectance: number? }
---@return luar.Material
function architectural.tile(options)
  local fields = check.fields("luar.material.tile", options, TILE)
  local color, size, grout = fields.color or check.color(0.5), fields.size or 0.8, fields.grout or 0.06
  local reflectance = fields.reflectance or 0.3
  local function is_grout(p, hit) return off_grid(p, hit, size, size) < grout / 2 end
  return core.material(models.phong, {
    color = function(p, hit) return color * (is_grout(p, hit) and GROUT_DARKNESS or 1 - reflectance) end,
    specular = function(p, hit) return is_grout(p, hit) and 0 or reflectance end,
    shininess = 400,
  })
end

local SHOJI = { color = check.reflectance, wood = check.reflectance, size = check.positive }

--- A solid lattice, and paper that passes a faint, tinted ghost of what is behind it.
---@param options? { color: luar.Color?, wood: luar.Color?, size: number? } size is a pane's width
---@return luar.Material
function architectural.shoji(options)
  local fields = check.fields("luar.material.shoji", options, SHOJI)
  local paper, wood = fields.color or check.color("#f0e6cf"), fields.wood or check.color("#4a2e1a")
  local size = fields.size or 0.4
  local function is_wood(p, hit) return off_grid(p, hit, size, 1.25 * size) < size / 18 end
  local function loss(level) return 1 - math.sqrt(level / math.max(paper.x, paper.y, paper.z, 1e-6)) end
  return core.material(models.matte, {
    color = function(p, hit) return is_wood(p, hit) and wood or paper end,
    opacity = function(p, hit) return is_wood(p, hit) and 1 or PAPER_OPACITY end,
    absorption = { loss(paper.x), loss(paper.y), loss(paper.z) },
  })
end

return architectural
