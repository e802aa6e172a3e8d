---@meta

---@alias luar.Bounds luar.Vector[]|{ min: luar.Vector, max: luar.Vector }

--- Numbers on a 3D lattice.
---@class luar.Grid
---@field sample fun(self: luar.Grid, p: luar.Vector|number, y?: number, z?: number): number 0 outside
---@field size fun(self: luar.Grid): integer, integer, integer
---@field bounds fun(self: luar.Grid): luar.Vec3, luar.Vec3 where the first and last samples lie
---@field range fun(self: luar.Grid): number, number the least and greatest samples

---@class luar.GridFields
---@field [string] luar.NoSuchField
---@field size integer[]|integer
---@field values luar.Numbers|fun(p: luar.Vec3): number
---@field bounds? luar.Bounds

---@class luar.IsosurfaceFields
---@field [string] luar.NoSuchField
---@field grid luar.Grid
---@field level number
---@field material? luar.Material
