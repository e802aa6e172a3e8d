--- The material of water, with each of its optical effects on or off.
local check = require "luar.check"
local material = require "luar.material"
local results = require "luar.results"
local vec3 = require "luar.vec3"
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
local MURK = 0.45 -- the share of the light that shows the water's colour, where it cannot be absorbed

--- Schlick's approximation.
local function reflectance(ior, hit)
  local face_on = ((ior - 1) / (ior + 1)) ^ 2
  return face_on + (1 - face_on) * (1 - math.max(hit.normal:dot(hit.view), 0)) ^ 5
end

--- A dielectric always has every effect. To leave one out, this imitates water with a tinted surface.
local function imitation(fields, ior, absorbed)
  local depths = vec3(math.exp(-4 * absorbed.x), math.exp(-4 * absorbed.y), math.exp(-4 * absorbed.z)) * MURK
  local tint = fields.tint or 1
  local surface = { ior = fields.refraction == false and 1 or ior, shininess = 2000 }
  surface.color = type(tint) ~= "function" and depths * tint or function(p, hit)
    return depths * vec3(results.color(tint(p, hit)))
  end
  if fields.reflection == false or fields.fresnel == false then
    surface.specular = fields.reflection == false and 0 or EVEN_REFLECTANCE
    surface.transmission = (1 - MURK) * (1 - surface.specular)
  else
    surface.specular = function(_, hit) return reflectance(ior, hit) end
    surface.transmission = function(_, hit) return (1 - MURK) * (1 - reflectance(ior, hit)) end
  end
  return material.phong(surface)
end

---@param options? luar.WaterAppearance
---@param settings table the pool's
---@return luar.Material
return function(options, settings)
  local fields = check.fields("pool:shape", options, SCHEMA)
  local ior = fields.ior or water.IOR
  local absorption = fields.absorption or water.ABSORBED_AT_DEPTH / settings.depth
  if fields.refraction == false or fields.fresnel == false or fields.reflection == false then
    return imitation(fields, ior, absorption * settings.depth)
  end
  return material.glass{ ior = ior, absorption = absorption, color = fields.tint }
end
