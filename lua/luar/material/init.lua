--- Materials: which fields each kind takes.
local check = require "luar.check"
local core = require "luar.core"
local finishes = require "luar.material.finishes"
local results = require "luar.results"

--- Gives luar.material[name], which takes these fields and those that all kinds take.
---@param defaults table fields of the core's kind
local function preset(name, kind, defaults, ...)
  return core.material_constructor("luar.material." .. name, core.material(kind, defaults),
    "emission", "opacity", "bump", ...)
end

local function constructor(kind, ...)
  return preset(kind, kind, {}, ...)
end

local EMISSIVE = {
  color = check.or_function(check.color),
  emission = check.or_function(check.color),
  intensity = check.or_function(check.nonnegative),
  opacity = check.or_function(check.fraction),
  bump = check.callback,
  lamp = check.boolean,
}

--- Either may be a function.
local function radiance(color, intensity)
  if type(color) ~= "function" and type(intensity) ~= "function" then return color * intensity end
  if intensity == 1 then return color end
  local function at(field, p, hit)
    if type(field) == "function" then return field(p, hit) end
    return field
  end
  return function(p, hit)
    local red, green, blue = results.color(at(color, p, hit))
    local scale = results.number(at(intensity, p, hit))
    return red * scale, green * scale, blue * scale
  end
end

local function emissive(options)
  local fields = check.fields("luar.material.emissive", options, EMISSIVE)
  if fields.color and fields.emission then
    check.raise("luar.material.emissive: give color or emission, not both")
  end
  fields.emission = radiance(fields.color or fields.emission or 1, fields.intensity or 1)
  fields.color, fields.intensity = nil, nil
  return core.material("emissive", fields)
end

local with_shade = constructor("custom", "shade")

local function custom(options)
  local made = with_shade(options)
  check.value("luar.material.custom", "shade", check.callback, options and options.shade)
  return made
end

---@type luar.Materials
return {
  matte = constructor("matte", "color"),
  plastic = constructor("plastic", "color", "specular", "shininess", "metallic"),
  metal = constructor("metal", "color", "roughness"),
  mirror = constructor("mirror", "color"),
  glass = constructor("glass", "color", "ior", "absorption", "roughness", "dispersion", "thin"),
  phong = constructor("phong", "color", "specular", "shininess", "transmission", "ior"),
  emissive = check.public(emissive),
  custom = check.public(custom),
  tile = check.public(finishes.tile),
  shoji = check.public(finishes.shoji),
  shadow_catcher = preset("shadow_catcher", "matte", { catches_shadows = true }, "color"),
  -- The measured reflectances face on, in linear sRGB.
  gold = preset("gold", "metal", { color = { 1, 0.782, 0.344 } }, "roughness"),
  silver = preset("silver", "metal", { color = { 0.972, 0.960, 0.915 } }, "roughness"),
}
