--- Materials: which fields each kind takes, and how they become the core's channels.
local check = require "luar.check"
local core = require "luar.core"
local finishes = require "luar.finishes"
local results = require "luar.results"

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
for name, read in pairs(READERS) do READERS[name] = check.or_function(read) end
READERS.bump, READERS.shade = check.callback, check.callback
READERS.thin, READERS.lamp = check.boolean, check.boolean
local COMMON_FIELDS = { "emission", "opacity", "bump" }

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

--- One of the core's kinds, with a channel that scripts do not choose.
local function preset(name, kind, own_fields, channel, value)
  local read = reader(name, own_fields)
  return function(options)
    local channels = read(options)
    channels[channel] = value
    return core.material(kind, channels)
  end
end

local read_emissive = reader("emissive", { "color", "intensity", "lamp" })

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
  local fields = read_emissive(options)
  if fields.color and fields.emission then
    check.raise("luar.material.emissive: give color or emission, not both")
  end
  fields.emission = radiance(fields.color or fields.emission or 1, fields.intensity or 1)
  fields.color, fields.only_glows = nil, fields.lamp == false
  return core.material("emissive", fields)
end

local read_custom = reader("custom", { "shade" })

local function custom(options)
  local fields = read_custom(options)
  check.value("luar.material.custom", "shade", check.callback, fields.shade)
  return core.material("custom", fields)
end

---@type luar.Materials
local material = {
  matte = constructor("matte", { "color" }),
  plastic = constructor("plastic", { "color", "specular", "shininess", "metallic" }),
  metal = constructor("metal", { "color", "roughness" }),
  mirror = constructor("mirror", { "color" }),
  glass = constructor("glass", { "color", "ior", "absorption", "roughness", "dispersion", "thin" }),
  phong = constructor("phong", { "color", "specular", "shininess", "transmission", "ior" }),
  emissive = emissive,
  custom = custom,
  tile = finishes.tile,
  shoji = finishes.shoji,
  shadow_catcher = preset("shadow_catcher", "matte", { "color" }, "catches_shadows", true),
  -- The measured reflectances face on, in linear sRGB.
  gold = preset("gold", "metal", { "roughness" }, "color", { 1, 0.782, 0.344 }),
  silver = preset("silver", "metal", { "roughness" }, "color", { 0.972, 0.960, 0.915 }),
}

return check.publish(material)
