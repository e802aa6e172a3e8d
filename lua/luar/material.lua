--- Materials: which fields each kind takes, and how they become the core's channels.
local check = require "luar.check"
local core = require "luar.core"

--- How each field is read.
---@type table<string, luar.Reader>
local READERS = {
  color = check.color,
  emission = check.color,
  absorption = check.color,
  opacity = check.fraction,
  metallic = check.fraction,
  specular = check.fraction,
  roughness = check.fraction,
  transmission = check.fraction,
  shininess = check.nonnegative,
  dispersion = check.nonnegative,
  intensity = check.nonnegative,
  ior = check.positive,
}
local COMMON_FIELDS = { "emission", "opacity" }

--- Gives a function that reads the table passed to luar.material[name].
local function reader(name, own_fields)
  local what, schema = "luar.material." .. name, {}
  for _, fields in ipairs{ COMMON_FIELDS, own_fields } do
    for _, field in ipairs(fields) do schema[field] = READERS[field] end
  end
  return function(options) return check.fields(what, options, schema) end
end

local function constructor(kind, own_fields)
  local read = reader(kind, own_fields)
  return function(options) return core.material(kind, read(options)) end
end

local function polished_metal(name, color)
  local read = reader(name, { "roughness" })
  return function(options)
    local channels = read(options)
    channels.color = color
    return core.material("metal", channels)
  end
end

local read_emissive = reader("emissive", { "color", "intensity" })

local function emissive(options)
  local fields = read_emissive(options)
  if fields.color and fields.emission then
    check.raise("luar.material.emissive: give color or emission, not both")
  end
  fields.emission = (fields.color or fields.emission or 1) * (fields.intensity or 1)
  fields.color = nil
  return core.material("emissive", fields)
end

---@type luar.Materials
local material = {
  matte = constructor("matte", { "color" }),
  plastic = constructor("plastic", { "color", "specular", "shininess", "metallic" }),
  metal = constructor("metal", { "color", "roughness" }),
  mirror = constructor("mirror", { "color" }),
  glass = constructor("glass", { "color", "ior", "absorption", "roughness", "dispersion" }),
  phong = constructor("phong", { "color", "specular", "shininess", "transmission", "ior" }),
  emissive = emissive,
  -- The measured reflectances face on, in linear sRGB.
  gold = polished_metal("gold", { 1, 0.782, 0.344 }),
  silver = polished_metal("silver", { 0.972, 0.960, 0.915 }),
}

return check.publish(material)
