--- `luar.quadric{ ... }`, and the standard quadrics about the y axis.
local check = require "luar.check"
local core = require "luar.core"

local function preset(name, coefficients)
  return check.public(function(options)
    local fields = check.fields("luar.quadric." .. name, options, { material = check.material })
    return core.quadric(setmetatable(fields, { __index = coefficients }))
  end)
end

---@alias luar.QuadricPreset fun(options?: { material: luar.Material? }): luar.Shape

---@class luar.Quadrics
---@field sphere luar.QuadricPreset
---@field cylinder luar.QuadricPreset
---@field cone luar.QuadricPreset
---@field paraboloid luar.QuadricPreset
---@field hyperboloid luar.QuadricPreset
---@field slab luar.QuadricPreset
---@overload fun(fields: luar.QuadricFields): luar.Shape
local quadric = {
  sphere = preset("sphere", { xx = 1, yy = 1, zz = 1, c = -1 }),
  cylinder = preset("cylinder", { xx = 1, zz = 1, c = -1 }),
  cone = preset("cone", { xx = 1, yy = -1, zz = 1 }),
  paraboloid = preset("paraboloid", { xx = 1, zz = 1, y = -1 }),
  hyperboloid = preset("hyperboloid", { xx = 1, yy = -1, zz = 1, c = -1 }),
  slab = preset("slab", { yy = 1, c = -1 }),
}

local function general(_, ...)
  return core.quadric(...)
end

setmetatable(quadric --[[@as table]], { __call = check.public(general) })
return quadric
