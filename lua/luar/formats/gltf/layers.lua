--- The parts of glTF's material model that no field of `principled` stands for. Each is a mix of two
--- materials, which is left out wherever one will do.
local fields = require "luar.formats.gltf.fields"
local material = require "luar.material"
local merged = require("luar.tables").merged
local vec3 = require "luar.vec3"

local apply, product = fields.apply, fields.product
local TINY = 1e-6 -- keeps 0 / 0 out of a part that has no weight
local COAT_REFLECTANCE = 0.04

local layers = {}

--- Face on.
---@param ior number
---@return number
function layers.reflectance_of(ior)
  return ((ior - 1) / (ior + 1)) ^ 2
end

local function ior_of(reflectance)
  local root = math.min(math.sqrt(reflectance), 1 - 1e-4)
  return (1 + root) / (1 - root)
end

local function mix(make, first, second, amount)
  if amount == 0 or amount == 1 then return make(amount == 0 and first or second) end
  return material.mix(make(first), make(second), amount)
end

local function share_of(part, whole)
  return math.min(part / math.max(whole, TINY), 1)
end

--- Each of these takes the fields of `principled`, its own layer, and what makes a material from fields.

--- A coat with a normal of its own is a mirror, mixed in by Fresnel's term as glTF defines it.
local function add_coat(look, coat, make)
  if coat.amount == 0 then return make(look) end
  if coat.follows_base then
    return make(merged(look, { coat = coat.amount, coat_roughness = coat.roughness }))
  end
  local mirror = material.metal{
    roughness = coat.roughness, normal = coat.normal,
    opacity = look.opacity, single_sided = look.single_sided,
  }
  return material.mix(make(look), mirror, product(coat.amount, function(_, hit)
    local cosine = math.min(math.abs(hit.normal:dot(hit.view)), 1)
    return COAT_REFLECTANCE + (1 - COAT_REFLECTANCE) * (1 - cosine) ^ 5
  end))
end

local function add_film(look, film, make)
  return mix(make, look, merged(look, { film = film.thickness, film_ior = film.ior }), film.amount)
end

--- The light that goes through has a colour of its own. It comes out of the diffuse share alone.
local function add_translucency(look, layer, make)
  if layer.amount == 0 or look.metallic == 1 then return make(look) end
  if layer.color == look.color then return make(merged(look, { translucency = layer.amount })) end
  local transmission = look.transmission or 0
  local function outside(share, other) return share * (1 - other) end
  local of_dielectric = apply(outside, layer.amount, transmission)
  local amount = apply(outside, of_dielectric, look.metallic)
  local function within_rest(part, taken)
    return part == 0 and 0 or apply(function(a, b) return share_of(a, 1 - b) end, part, taken)
  end
  local rest = {
    metallic = within_rest(look.metallic, amount), transmission = within_rest(transmission, of_dielectric),
  }
  local through = { metallic = 0, transmission = 0, translucency = 1, color = layer.color }
  return mix(make, merged(look, rest), merged(look, through), amount)
end

local function least_of(color)
  color = vec3(color)
  return math.min(color.x, color.y, color.z)
end

local function spread_of(color)
  color = vec3(color)
  return math.max(color.x, color.y, color.z) - least_of(color)
end

--- A dielectric's reflectance is grey, so a metal adds what a coloured one has over its weakest channel. The
--- diffuse lobe is then left with one less the strongest channel, as glTF has it.
local function add_reflectance(look, reflectance, make)
  if look.metallic == 1 then return make(look) end
  local grey = apply(function(color) return share_of(least_of(color), 1 - spread_of(color)) end, reflectance)
  local dielectric = merged(look)
  if (look.transmission or 0) == 0 then
    dielectric.ior = apply(ior_of, grey)
  else
    local bare = layers.reflectance_of(look.ior)
    dielectric.specular = apply(function(wanted) return share_of(wanted, bare) end, grey)
  end
  local tint = apply(function(color, base, metallic)
    local excess = (vec3(color) - least_of(color)) / math.max(spread_of(color), TINY)
    return excess + (base - excess) * metallic
  end, reflectance, look.color, look.metallic)
  return mix(make, dielectric, merged(look, { metallic = 1, color = tint }), apply(spread_of, reflectance))
end

--- From the outermost mix inwards.
local STAGES = {
  { "coat", add_coat }, { "film", add_film }, { "translucency", add_translucency },
  { "reflectance", add_reflectance },
}

---@param look table fields of `principled`
---@param extra table<string, any> layers, by the names above
---@return luar.Material
function layers.build(look, extra)
  local make = material.principled
  for i = #STAGES, 1, -1 do
    local layer, add, inner = extra[STAGES[i][1]], STAGES[i][2], make
    if layer then make = function(given) return add(given, layer, inner) end end
  end
  return make(look)
end

return layers
