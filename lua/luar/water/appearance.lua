--- The material of water, with each of its optical effects on or off.
local check = require "luar.check"
local material = require "luar.material"
local water = require "luar.material.water"

---@class luar.WaterAppearance
---@field absorption? luar.Color for each unit of length
---@field tint? luar.Color|function colours what passes the surface
---@field ior? number
---@field refraction? boolean
---@field fresnel? boolean false reflects the same at every angle
---@field reflection? boolean

local SCHEMA = {
  absorption = check.color,
  tint = check.or_function(check.reflectance),
  ior = check.positive,
  refraction = check.boolean,
  fresnel = check.boolean,
  reflection = check.boolean,
}
local EVEN_REFLECTANCE = 0.12

--- Schlick's approximation.
local function reflectance(ior, hit)
  local face_on = ((ior - 1) / (ior + 1)) ^ 2
  return face_on + (1 - face_on) * (1 - math.max(hit.normal:dot(hit.view), 0)) ^ 5
end

--- Glass always has every effect. To leave one out, water that reflects nothing is mixed with a mirror.
local function without_effects(fields, ior, absorption)
  local clear = material.principled{
    transmission = 1, specular = 0, roughness = 0, color = fields.tint, absorption = absorption,
    ior = fields.refraction == false and 1 or ior,
  }
  if fields.reflection == false then return clear end
  local function by_angle(_, hit) return reflectance(ior, hit) end
  return material.mix(clear, material.mirror(), fields.fresnel == false and EVEN_REFLECTANCE or by_angle)
end

---@param options? luar.WaterAppearance
---@param settings table the pool's
---@return luar.Material
return function(options, settings)
  local fields = check.fields("pool:shape", options, SCHEMA)
  local ior = fields.ior or water.IOR
  local absorption = fields.absorption or water.ABSORBED_AT_DEPTH / settings.depth
  if fields.refraction == false or fields.fresnel == false or fields.reflection == false then
    return without_effects(fields, ior, absorption)
  end
  return material.glass{ ior = ior, absorption = absorption, color = fields.tint }
end
