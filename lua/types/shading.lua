---@meta

---@class luar.Material

---@class luar.TexturePoint: luar.Vec3
---@field u number
---@field v number
---@field [1] number
---@field [2] number

--- What a material's function is told of the point that it shades.
---@class luar.SurfaceHit
---@field position luar.Vec3 in the scene
---@field normal luar.Vec3 unit, out of the side that was hit
---@field tangent luar.Vec3 unit, along increasing u, at right angles to `normal`
---@field view luar.Vec3 unit, back along the ray
---@field uv luar.TexturePoint
---@field uv2 luar.TexturePoint a mesh's second set, or else `uv`
---@field color luar.Vec3 of a mesh's vertices or a set's spheres, or else white
---@field alpha number of a mesh's vertices, or else 1
---@field time number the scene's

---@class luar.IncidentLight
---@field direction luar.Vec3 towards the light
---@field color luar.Vec3 its irradiance on a surface that faces it

---@alias luar.SurfaceColor
---| luar.Color
---| luar.Image
---| fun(p: luar.Vec3, hit: luar.SurfaceHit): luar.Color, number?, number?
---@alias luar.SurfaceNumber number|luar.Image|fun(p: luar.Vec3, hit: luar.SurfaceHit): number

--- Each kind takes some of these: see docs/materials.md.
---@class luar.MaterialFields
---@field color? luar.SurfaceColor
---@field emission? luar.SurfaceColor
---@field absorption? luar.SurfaceColor
---@field opacity? luar.SurfaceNumber
---@field metallic? luar.SurfaceNumber
---@field specular? luar.SurfaceNumber
---@field shininess? luar.SurfaceNumber
---@field roughness? luar.SurfaceNumber
---@field transmission? luar.SurfaceNumber
---@field dispersion? luar.SurfaceNumber
---@field anisotropy? luar.SurfaceNumber
---@field anisotropy_angle? luar.SurfaceNumber
---@field translucency? luar.SurfaceNumber
---@field subsurface? luar.SurfaceNumber
---@field subsurface_radius? luar.SurfaceColor the mean free path
---@field medium? luar.Material a volume, which fills glass
---@field coat? luar.SurfaceNumber
---@field coat_roughness? luar.SurfaceNumber
---@field coat_ior? luar.SurfaceNumber
---@field sheen_roughness? luar.SurfaceNumber
---@field film? luar.SurfaceNumber
---@field film_ior? luar.SurfaceNumber
---@field coat_color? luar.SurfaceColor
---@field sheen? luar.SurfaceColor
---@field ambient? luar.SurfaceNumber
---@field single_sided? boolean
---@field thin? boolean
---@field lamp? boolean
---@field intensity? luar.SurfaceNumber
---@field ior? luar.SurfaceNumber
---@field normal? luar.Image|fun(p: luar.Vec3, hit: luar.SurfaceHit): luar.Vector x along u, y along v, z out
---@field bump? fun(p: luar.Vec3, hit: luar.SurfaceHit): number a height
---@field shade? fun(p: luar.Vec3, hit: luar.SurfaceHit, light: luar.IncidentLight): luar.Color

---@alias luar.MaterialMaker fun(fields?: luar.MaterialFields): luar.Material

--- What a volume's function is told of the point.
---@class luar.VolumePoint
---@field position luar.Vec3 in the scene
---@field time number the scene's

---@alias luar.VolumeField
---| luar.Color
---| luar.Grid
---| fun(p: luar.Vec3, at: luar.VolumePoint): luar.Color, number?, number?

---@class luar.VolumeFields
---@field [string] luar.NoSuchField
---@field density? luar.VolumeField extinction for each unit of length in the scene
---@field color? luar.VolumeField the single-scattering albedo
---@field anisotropy? number Henyey and Greenstein's g
---@field emission? luar.VolumeField radiance for each unit of length

---@class luar.PresetFields: luar.MaterialFields
---@field size? number

---@alias luar.PresetMaker fun(fields?: luar.PresetFields): luar.Material

---@class luar.Materials
---@field matte luar.MaterialMaker
---@field principled luar.MaterialMaker
---@field mix fun(a: luar.Material, b: luar.Material, amount: luar.SurfaceNumber): luar.Material
---@field plastic luar.MaterialMaker
---@field metal luar.MaterialMaker
---@field gold luar.MaterialMaker
---@field silver luar.MaterialMaker
---@field mirror luar.MaterialMaker
---@field glass luar.MaterialMaker
---@field emissive luar.MaterialMaker
---@field volume fun(fields?: luar.VolumeFields): luar.Material
---@field custom luar.MaterialMaker
---@field shadow_catcher luar.MaterialMaker
---@field phong luar.MaterialMaker
---@field oak luar.PresetMaker
---@field walnut luar.PresetMaker
---@field maple luar.PresetMaker
---@field pine luar.PresetMaker
---@field mahogany luar.PresetMaker
---@field marble luar.PresetMaker
---@field granite luar.PresetMaker
---@field slate luar.PresetMaker
---@field sandstone luar.PresetMaker
---@field concrete luar.PresetMaker
---@field jade luar.PresetMaker
---@field brass luar.PresetMaker
---@field copper luar.PresetMaker
---@field chrome luar.PresetMaker
---@field brushed_steel luar.PresetMaker
---@field hammered_copper luar.PresetMaker
---@field cast_iron luar.PresetMaker
---@field rust luar.PresetMaker
---@field porcelain luar.PresetMaker
---@field celadon luar.PresetMaker
---@field terracotta luar.PresetMaker
---@field velvet luar.PresetMaker
---@field satin luar.PresetMaker
---@field linen luar.PresetMaker
---@field denim luar.PresetMaker
---@field carbon_fiber luar.PresetMaker
---@field leather luar.PresetMaker
---@field paper luar.PresetMaker
---@field cork luar.PresetMaker
---@field rubber luar.PresetMaker
---@field wax luar.PresetMaker
---@field milk luar.PresetMaker
---@field skin luar.PresetMaker
---@field car_paint luar.PresetMaker
---@field diamond luar.PresetMaker
---@field ruby luar.PresetMaker
---@field emerald luar.PresetMaker
---@field sapphire luar.PresetMaker
---@field pearl luar.PresetMaker
---@field soap_bubble luar.PresetMaker
---@field tile fun(fields?: table): luar.Material
---@field shoji fun(fields?: table): luar.Material

---@class luar.Light
---@field transform fun(self: luar.Light, transform: luar.Transform): luar.Light
---@field position fun(self: luar.Light): luar.Vec3? nothing for a sun

---@class luar.LightFields
---@field [string] luar.NoSuchField
---@field color? luar.Color
---@field intensity? number

---@class luar.PointLightFields: luar.LightFields
---@field position? luar.Vector
---@field radius? number softens shadows, at the same brightness
---@field falloff? number[] {flat, square}: the light is divided by flat + square * distance²

---@class luar.SpotLightFields: luar.PointLightFields
---@field target? luar.Vector
---@field angle? number degrees across the whole cone
---@field softness? number the share of that angle over which it fades

---@class luar.AreaLightFields: luar.LightFields
---@field position? luar.Vector its middle
---@field target? luar.Vector what it faces
---@field size? number|number[] {width, height}
---@field visible? boolean true shows it to the camera

---@class luar.SunFields: luar.LightFields
---@field direction? luar.Vector towards the sun
---@field angle? number degrees across its disc
---@field visible? boolean false hides that disc from the camera

---@class luar.Lights
---@field point fun(fields?: luar.PointLightFields): luar.Light
---@field spot fun(fields?: luar.SpotLightFields): luar.Light
---@field area fun(fields: luar.AreaLightFields): luar.Light
---@field sun fun(fields?: luar.SunFields): luar.Light
