--- The sets of BSDF lobes that materials are made of. src/scene/material.h says which fields each lobe reads.
--- `albedo` is the colour of a material that is given none, and is 1 if it is left out.
---@type table<string, { [integer]: string, albedo?: number, [string]: boolean }>
return {
  matte = { "translucent", "diffuse", albedo = 0.5 },
  plastic = { "reflection", "diffuse", albedo = 0.5 },
  metal = { "reflection" },
  mirror = { "reflection", constant_fresnel = true },
  glass = { "dielectric" },
  phong = { "reflection", "dielectric", "diffuse", "phong", constant_fresnel = true },
  principled = {
    "sheen", "coat", "dielectric", "reflection", "translucent", "subsurface", "diffuse",
    albedo = 0.8, principled = true,
  },
  custom = { "custom" },
  emissive = {},
  volume = {},
}
