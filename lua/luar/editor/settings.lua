--- What the panel sets, for tools to read.

--- A number has a stepper, and a boolean a toggle.
---@class luar.editor.Setting
---@field key string
---@field label? string
---@field default number|boolean
---@field min? number
---@field max? number
---@field step? number
---@field integer? boolean
---@field names? table<number, string>

local settings = {
  MATERIALS = { "wall", "tile", "mirror", "shoji", "glass" },
  COLORS = { wall = "#a89f91", tile = "#7f8fa6", mirror = "#c8d0dc", shoji = "#f0e2c0", glass = "#9fd4e0" },
}

local function length(key, label, default, step)
  return { key = key, label = label, default = default, step = step, min = 0.01, max = 1000 }
end

---@type luar.editor.Setting[]
settings.STANDARD = {
  length("height", "Height", 3, 0.25),
  length("thickness", "Thickness", 0.25, 0.05),
  length("length", "Length", 4, 0.5),
  length("riser", "Riser", 0.25, 0.05),
  length("width", "Width", 2, 0.25),
  length("depth", "Depth", 1.5, 0.25),
  length("spacing", "Snap to", 0.5, 0.25),
  { key = "power", label = "Power", default = 1.2, step = 0.1, min = 0, max = 1000 },
  { key = "preset", label = "Preset length", default = false },
  { key = "chain", label = "Chain", default = false },
  { key = "snap", label = "Snap", default = true },
  { key = "grid", label = "Grid", default = true },
  { key = "flow", label = "Flow", default = false },
  { key = "rays", label = "Res", default = 0, min = 0, max = 4, integer = true, names = { [0] = "auto" } },
}

---@param material string
---@return string
function settings.material_after(material)
  for i, name in ipairs(settings.MATERIALS) do
    if name == material then return settings.MATERIALS[i % #settings.MATERIALS + 1] end
  end
  return settings.MATERIALS[1]
end

return settings
