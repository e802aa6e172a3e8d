---@meta

---@class luar.Material

---@alias luar.SurfaceColor luar.Color|fun(p: luar.Vec3, hit: table): luar.Color, number?, number?
---@alias luar.SurfaceNumber number|fun(p: luar.Vec3, hit: table): number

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
---@field thin? boolean
---@field lamp? boolean
---@field intensity? luar.SurfaceNumber
---@field ior? luar.SurfaceNumber
---@field bump? fun(p: luar.Vec3, hit: table): number a height
---@field shade? fun(p: luar.Vec3, hit: table, light: { direction: luar.Vec3, color: luar.Vec3 }): luar.Color

---@alias luar.MaterialMaker fun(fields?: luar.MaterialFields): luar.Material

---@class luar.Materials
---@field matte luar.MaterialMaker
---@field plastic luar.MaterialMaker
---@field metal luar.MaterialMaker
---@field gold luar.MaterialMaker
---@field silver luar.MaterialMaker
---@field mirror luar.MaterialMaker
---@field glass luar.MaterialMaker
---@field emissive luar.MaterialMaker
---@field custom luar.MaterialMaker
---@field shadow_catcher luar.MaterialMaker
---@field phong luar.MaterialMaker
---@field tile fun(fields?: table): luar.Material
---@field shoji fun(fields?: table): luar.Material

---@class luar.Light
---@field transform fun(self: luar.Light, transform: luar.Transform): luar.Light
---@field position fun(self: luar.Light): luar.Vec3? nothing for a sun

---@class luar.LightFields
---@field color? luar.Color
---@field intensity? number

---@class luar.PointLightFields: luar.LightFields
---@field position? luar.Vector
---@field falloff? number[] {flat, square}: the light is divided by flat + square * distance²

---@class luar.SpotLightFields: luar.PointLightFields
---@field target? luar.Vector
---@field angle? number degrees across the whole cone
---@field softness? number the share of that angle over which it fades

---@class luar.SunFields: luar.LightFields
---@field direction? luar.Vector towards the sun
---@field angle? number degrees across its disc

---@class luar.Lights
---@field point fun(fields?: luar.PointLightFields): luar.Light
---@field spot fun(fields?: luar.SpotLightFields): luar.Light
---@field sun fun(fields?: luar.SunFields): luar.Light
