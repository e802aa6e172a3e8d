--- Ready-made principled materials. Each is a function in a module of this folder, which gives the fields of
--- luar.material.principled for an object about two units across. It is passed the `color` that the user
--- chose, if that is a plain one, and the `size`.
local check = require "luar.check"
local core = require "luar.core"

---@alias luar.Preset fun(color: luar.Vec3?, size: number): luar.MaterialFields

local presets = {}

--- A module is loaded when one of its presets is first used.
local MODULES = {
  woods = { "oak", "walnut", "maple", "pine", "mahogany" },
  stones = { "marble", "granite", "slate", "sandstone", "concrete", "jade" },
  metals = { "brass", "copper", "chrome", "brushed_steel", "hammered_copper", "cast_iron", "rust" },
  ceramics = { "porcelain", "celadon", "terracotta" },
  weaves = { "velvet", "satin", "linen", "denim", "carbon_fiber" },
  everyday = { "leather", "paper", "cork", "rubber", "wax", "milk", "skin", "car_paint" },
  gems = { "diamond", "ruby", "emerald", "sapphire", "pearl", "soap_bubble" },
}

--- A bump's height and the subsurface radius are lengths, and absorption is per length.
local function resized(name, field, size)
  if name == "absorption" then return check.color(field) / size end
  if name == "subsurface_radius" then return check.color(field) * size end
  if type(field) ~= "function" then return field end
  if name == "bump" then return function(p, hit) return size * field(p / size, hit) end end
  return function(p, hit) return field(p / size, hit) end
end

---@param principled fun(name: string): luar.MaterialMaker makes a constructor that has this name in messages
local function constructor(module, name, principled)
  local what = "luar.material." .. name
  return check.public(function(options)
    options = options == nil and {} or check.value(what, "its argument", check.table, options)
    local size = options.size == nil and 1 or check.value(what, "size", check.positive, options.size)
    local fields = require("luar.material.presets." .. module)[name](core.read.color(options.color), size)
    for key, field in pairs(fields) do fields[key] = size == 1 and field or resized(key, field, size) end
    for key, field in pairs(options) do fields[key] = field end
    fields.size = nil
    return principled(name)(fields)
  end)
end

--- Adds a constructor for each preset to `materials`.
---@param materials table
---@param principled fun(name: string): luar.MaterialMaker
function presets.add_to(materials, principled)
  for module, names in pairs(MODULES) do
    for _, name in ipairs(names) do materials[name] = constructor(module, name, principled) end
  end
end

return presets
