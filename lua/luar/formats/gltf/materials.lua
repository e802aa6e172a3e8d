--- Reads a glTF material into the fields of `principled`, and the layers that those cannot express.
local core = require "luar.core"
local fields = require "luar.formats.gltf.fields"
local layers = require "luar.formats.gltf.layers"
local material = require "luar.material"
local vec3 = require "luar.vec3"

local apply, clamp, product = fields.apply, fields.clamp, fields.product
local RED, GREEN, BLUE, ALPHA = 1, 2, 3, 4
local LARGEST = 1e9 -- of a number that glTF does not limit
local MOST_IOR = 1e4 -- stands for the infinite one that an index of 0 means

--- What the primitives that share a material have in common.
---@alias luar.gltf.Traits { has_colors: boolean, has_alpha: boolean, has_tangents: boolean }

--- One material that is being read.
---@class luar.gltf.MaterialReader
---@field source table
---@field textures luar.gltf.Textures
---@field traits luar.gltf.Traits
local Reader = {}
Reader.__index = Reader

--- A function of a hit that gives a colour and an alpha, if the texture is there.
function Reader:sampler(info)
  return info and self.textures.cache:sampler(self.textures:map(self.source, info), info.is_linear)
end

--- A factor times one channel of a texture.
function Reader:number(factor, info, channel)
  local sample = self:sampler(info)
  return product(clamp(factor, 0, 1), sample and function(p, hit)
    local color, alpha = sample(p, hit)
    return ({ color.x, color.y, color.z, alpha })[channel]
  end or 1)
end

function Reader:color(factor, info, most)
  local sample = self:sampler(info)
  local function texel(p, hit) return (sample(p, hit)) end
  return product(fields.color(factor, most or 1), sample and texel or 1)
end

function Reader:normal(info)
  return self.textures.cache:normal(self.textures:map(self.source, info), self.traits.has_tangents)
end

local function vertex_color(_, hit) return hit.color end
local function vertex_alpha(_, hit) return hit.alpha end

function Reader:opacity(factor, info)
  local mode, cutoff = self.source.alphaMode, self.source.alphaCutoff
  if mode == "OPAQUE" then return 1 end
  local picture = self.textures.cache:picture(self.textures:map(self.source, info), false)
  local alpha = self:number(factor, picture and not core.is_image_opaque(picture) and info or nil, ALPHA)
  alpha = product(alpha, self.traits.has_alpha and vertex_alpha or 1)
  return mode == "BLEND" and alpha or apply(function(value) return value >= cutoff and 1 or 0 end, alpha)
end

--- The fields that an unlit material has too.
function Reader:base()
  local pbr = self.source.pbrMetallicRoughness
  local glossy = self.source.extensions.KHR_materials_pbrSpecularGlossiness
  local factor, info = pbr.baseColorFactor, pbr.baseColorTexture
  if glossy then factor, info = glossy.diffuseFactor, glossy.diffuseTexture end
  return {
    color = product(self:color(factor, info), self.traits.has_colors and vertex_color or 1),
    opacity = self:opacity(factor[4], info), single_sided = not self.source.doubleSided,
  }
end

--- A lamp whose texture is missing stays dark, since its factor is usually white.
function Reader:emission()
  local source = self.source
  if source.emissiveTexture and not self:sampler(source.emissiveTexture) then return 0 end
  local strength = clamp(source.extensions.KHR_materials_emissive_strength.emissiveStrength, 0, LARGEST)
  return product(self:color(source.emissiveFactor, source.emissiveTexture, LARGEST), strength)
end

function Reader:ambient()
  local info = self.source.occlusionTexture
  if not info then return nil end
  local strength = clamp(info.strength, 0, 1)
  return apply(function(open) return 1 + strength * (open - 1) end, self:number(1, info, RED))
end

local function complement(value) return 1 - value end

--- Sets the fields of the base's reflection, and gives its reflectance face on unless `specular` covers that.
function Reader:add_reflection(look)
  local pbr, extensions = self.source.pbrMetallicRoughness, self.source.extensions
  local glossy, specular = extensions.KHR_materials_pbrSpecularGlossiness, extensions.KHR_materials_specular
  if glossy then
    local info = glossy.specularGlossinessTexture
    look.metallic, look.roughness = 0, apply(complement, self:number(glossy.glossinessFactor, info, ALPHA))
    look.ior = MOST_IOR
    return self:color(glossy.specularFactor, info)
  end
  look.metallic = self:number(pbr.metallicFactor, pbr.metallicRoughnessTexture, BLUE)
  look.roughness = self:number(pbr.roughnessFactor, pbr.metallicRoughnessTexture, GREEN)
  local ior = extensions.KHR_materials_ior.ior
  look.ior = ior == 0 and MOST_IOR or clamp(ior, 1, MOST_IOR)
  local weight = self:number(specular.specularFactor, specular.specularTexture, ALPHA)
  local tint = self:color(specular.specularColorFactor, specular.specularColorTexture, LARGEST)
  if type(tint) == "number" and tint <= 1 then
    look.specular = product(weight, tint)
    return nil
  end
  local bare = layers.reflectance_of(look.ior)
  return product(weight, apply(function(color)
    color = vec3(color) * bare
    return vec3(math.min(color.x, 1), math.min(color.y, 1), math.min(color.z, 1))
  end, tint))
end

function Reader:add_glass(look, transmission)
  local extensions = self.source.extensions
  local volume = extensions.KHR_materials_volume
  look.transmission = self:number(transmission.transmissionFactor, transmission.transmissionTexture, RED)
  look.thin = volume.thicknessFactor <= 0
  if look.thin then return end
  local distance, left = math.max(volume.attenuationDistance, 1 / LARGEST), volume.attenuationColor
  local function absorption(i) return math.log(1 / clamp(left[i], 1e-6, 1)) / distance end
  look.absorption = vec3(absorption(RED), absorption(GREEN), absorption(BLUE))
  -- glTF's is 20 over the Abbe number.
  look.dispersion = (look.ior - 1) * clamp(extensions.KHR_materials_dispersion.dispersion, 0, LARGEST) / 20
end

--- glTF widens the highlight along one axis. OpenPBR's anisotropy is one less the ratio of its two widths,
--- and its roughness comes from their root mean square.
function Reader:add_anisotropy(look, anisotropy)
  local strength = self:number(anisotropy.anisotropyStrength, anisotropy.anisotropyTexture, BLUE)
  if strength == 0 then return end
  local function widths(roughness, amount)
    local across = roughness * roughness
    return across + (1 - across) * amount * amount, across
  end
  look.anisotropy = apply(function(...)
    local along, across = widths(...)
    return clamp(1 - across / math.max(along, 1e-9), 0, 1)
  end, look.roughness, strength)
  look.roughness = apply(function(...)
    local along, across = widths(...)
    return ((along * along + across * across) / 2) ^ 0.25
  end, look.roughness, strength)
  local turn = anisotropy.anisotropyRotation % (2 * math.pi)
  local sample = self:sampler(anisotropy.anisotropyTexture)
  look.anisotropy_angle = apply(function(texel)
    return (turn + math.atan(2 * texel.y - 1, 2 * texel.x - 1)) * (180 / math.pi)
  end, sample or vec3(1, 0.5, 1))
end

function Reader:add_sheen(look, sheen)
  look.sheen = self:color(sheen.sheenColorFactor, sheen.sheenColorTexture)
  look.sheen_roughness = self:number(sheen.sheenRoughnessFactor, sheen.sheenRoughnessTexture, ALPHA)
end

function Reader:film(iridescence)
  local least = clamp(iridescence.iridescenceThicknessMinimum, 0, LARGEST)
  local most = clamp(iridescence.iridescenceThicknessMaximum, 0, LARGEST)
  return {
    amount = self:number(iridescence.iridescenceFactor, iridescence.iridescenceTexture, RED),
    thickness = apply(function(share) return least + share * (most - least) end,
      self:number(1, iridescence.iridescenceThicknessTexture, GREEN)),
    ior = clamp(iridescence.iridescenceIor, 1, MOST_IOR),
  }
end

function Reader:coat(coat)
  local own, base = coat.clearcoatNormalTexture, self.source.normalTexture
  return {
    amount = self:number(coat.clearcoatFactor, coat.clearcoatTexture, RED),
    roughness = self:number(coat.clearcoatRoughnessFactor, coat.clearcoatRoughnessTexture, GREEN),
    normal = self:normal(own),
    follows_base = not (own or base) or own and base and own.index == base.index and own.scale == base.scale,
  }
end

function Reader:translucency(diffuse)
  return {
    amount = self:number(diffuse.diffuseTransmissionFactor, diffuse.diffuseTransmissionTexture, ALPHA),
    color = self:color(diffuse.diffuseTransmissionColorFactor, diffuse.diffuseTransmissionColorTexture),
  }
end

---@param source table a material of the file
---@param textures luar.gltf.Textures
---@param traits luar.gltf.Traits
---@return luar.Material
return function(source, textures, traits)
  local reader = setmetatable({ source = source, textures = textures, traits = traits }, Reader)
  local look, extensions = reader:base(), source.extensions
  if extensions.KHR_materials_unlit then
    look.lamp = false
    return material.emissive(look)
  end
  look.emission, look.ambient = reader:emission(), reader:ambient()
  look.normal = reader:normal(source.normalTexture)
  local reflectance = reader:add_reflection(look)
  local transmission, anisotropy = extensions.KHR_materials_transmission, extensions.KHR_materials_anisotropy
  if transmission then reader:add_glass(look, transmission) end
  if anisotropy then reader:add_anisotropy(look, anisotropy) end
  if extensions.KHR_materials_sheen then reader:add_sheen(look, extensions.KHR_materials_sheen) end
  local coat, film, diffuse = extensions.KHR_materials_clearcoat, extensions.KHR_materials_iridescence,
    extensions.KHR_materials_diffuse_transmission
  return layers.build(look, {
    reflectance = reflectance, coat = coat and reader:coat(coat), film = film and reader:film(film),
    translucency = diffuse and reader:translucency(diffuse),
  })
end
