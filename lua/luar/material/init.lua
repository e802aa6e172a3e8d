--- Materials: the lobes of each, its defaults, and the fields that it takes.
local check = require "luar.check"
local core = require "luar.core"
local architectural = require "luar.material.architectural"
local image_maps = require "luar.image_maps"
local models = require "luar.material.models"
local presets = require "luar.material.presets"
local results = require "luar.results"

--- Gives luar.material[name], which takes these fields and those that all materials take.
---@param model table one of `models`
---@param defaults table values of its fields
local function constructor(name, model, defaults, ...)
  return core.material_constructor("luar.material." .. name, core.material(model, defaults),
    "emission", "opacity", "bump", "normal", "single_sided", ...)
end

local function metal(name, color, ...)
  return constructor(name, models.metal, { metallic = 1, color = color }, "roughness", ...)
end

local EMISSIVE = {
  color = image_maps.reader(check.color, "color"),
  emission = image_maps.reader(check.color, "color"),
  intensity = image_maps.reader(check.nonnegative, "number"),
  opacity = image_maps.reader(check.fraction, "opacity"),
  normal = image_maps.reader(nil, "normal"),
  bump = check.callback,
  lamp = check.boolean,
  single_sided = check.boolean,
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
  return core.material(models.emissive, fields)
end

local function volume(options)
  local fields = {}
  for name, value in pairs(check.value("luar.material.volume", "its argument", check.table, options or {})) do
    local is_grid = getmetatable(value) == "luar.grid"
    fields[name] = is_grid and function(p) return value:sample(p) end or value
  end
  return core.material(models.volume, { opacity = 0, medium = core.volume(fields) })
end

local with_shade = constructor("custom", models.custom, {}, "shade")

local function custom(options)
  local made = with_shade(options)
  check.value("luar.material.custom", "shade", check.callback, options and options.shade)
  return made
end

local function principled(name)
  return constructor(name, models.principled, { roughness = 0.3, specular = 1 },
    "color", "metallic", "roughness", "ior", "specular", "anisotropy", "anisotropy_angle",
    "transmission", "absorption", "dispersion", "thin", "translucency", "subsurface", "subsurface_radius",
    "coat", "coat_roughness", "coat_ior", "coat_color", "sheen", "sheen_roughness", "film", "film_ior",
    "ambient")
end

local function mix(a, b, amount)
  if amount == nil then check.value("luar.material.mix", "amount", check.fraction, amount) end
  local mixed = core.mix_materials(a, b, { amount = amount })
  return amount == 0 and a or amount == 1 and b or mixed
end

local materials = {
  matte = constructor("matte", models.matte, {}, "color", "translucency"),
  principled = principled("principled"),
  mix = check.public(mix),
  plastic = constructor("plastic", models.plastic, { specular = 0.06, shininess = 200 },
    "color", "specular", "roughness", "shininess", "metallic"),
  metal = metal("metal", nil, "color"),
  mirror = constructor("mirror", models.mirror, { metallic = 1 }, "color"),
  glass = constructor("glass", models.glass, { transmission = 1 },
    "color", "ior", "absorption", "roughness", "dispersion", "thin", "medium"),
  phong = constructor("phong", models.phong, { shininess = 200 },
    "color", "specular", "shininess", "transmission", "ior"),
  emissive = check.public(emissive),
  volume = check.public(volume),
  custom = check.public(custom),
  tile = check.public(architectural.tile),
  shoji = check.public(architectural.shoji),
  shadow_catcher = constructor("shadow_catcher", models.matte, { catches_shadows = true }, "color"),
  -- The measured reflectances face on, in linear sRGB.
  gold = metal("gold", { 1, 0.782, 0.344 }),
  silver = metal("silver", { 0.972, 0.960, 0.915 }),
}
presets.add_to(materials, principled)

return materials --[[@as luar.Materials]]
