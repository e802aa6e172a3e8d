--- MagicaVoxel models, as a shape or as boxels.
local assembly = require "luar.formats.assembly"
local core = require "luar.core"
local linear = require("luar.srgb").to_linear
local material = require "luar.material"
local vec3 = require "luar.vec3"

local MOST_POWER = 4

local function clamp(value, least, most)
  return math.min(math.max(value, least), most)
end

local function material_of(entry)
  local color = vec3(linear(entry[1] / 255), linear(entry[2] / 255), linear(entry[3] / 255))
  if entry.kind == "cloud" then
    return material.volume{ color = color, density = math.max(entry.density, 0) }
  end
  if entry.kind == "glass" or entry.metallic > 0 then
    return material.principled{
      color = color, metallic = clamp(entry.metallic, 0, 1), transmission = clamp(entry.transmission, 0, 1),
      roughness = clamp(entry.roughness, 0, 1), ior = clamp(entry.ior, 1, 3),
    }
  end
  local strength = clamp(entry.emission, 0, 1) * 2 * 3 ^ clamp(entry.power, 0, MOST_POWER)
  return material.matte{ color = color, emission = color * strength }
end

local vox = {}

--- A model's opaque voxels are one mesh, and so is each colour of its glass.
---@param path string
---@return luar.Shape, string up
function vox.shape(path)
  local palette, placements, solids = core.read_vox_solids(path)
  local materials, pieces = {}, {}
  for _, solid in ipairs(solids) do
    local parts = {}
    for i, color in ipairs(solid) do
      materials[color] = materials[color] or material_of(palette[color])
      parts[i] = materials[color]
    end
    solid.shape = core.dress(solid.shape, parts)[1]
  end
  local models = assembly.by_field(solids, "model")
  for _, placement in ipairs(placements) do
    for _, solid in ipairs(models[placement.model] or {}) do
      pieces[#pieces + 1] = assembly.place(path, solid.shape, placement)
    end
  end
  return assembly.whole(path, pieces), "z"
end

--- Gives a box's centre and size along one axis of the file.
local function span(box, m, axis)
  local center, size = m[4 * axis], 0
  for i = 1, 3 do
    local factor, first, beyond = m[4 * axis - 4 + i], box[i], box[i + 3] + 1
    center, size = center + factor * (first + beyond) / 2, size + math.abs(factor) * (beyond - first)
  end
  return center, size
end

--- Voxels of one colour are merged. The boxes stand upright, and have no materials.
---@param path string
---@return luar.Boxel[]
function vox.boxels(path)
  local palette, placements, boxes = core.read_vox_boxes(path)
  local models, list = assembly.by_field(boxes, "model"), {}
  for _, placement in ipairs(placements) do
    for _, box in ipairs(models[placement.model] or {}) do
      local x, width = span(box, placement, 1)
      local y, depth = span(box, placement, 2)
      local z, height = span(box, placement, 3)
      local entry = palette[box[7]]
      local color = { entry[1] / 255, entry[2] / 255, entry[3] / 255 }
      list[#list + 1] = { center = { x, z, 0 - y }, size = { width, height, depth }, color = color }
    end
  end
  return list
end

return vox
