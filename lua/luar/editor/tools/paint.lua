--- Gives a block the panel's material and colour or, if it has them already, the next material.
local FLAGS = require("luar.level").FLAGS
local settings = require "luar.editor.settings"

---@type luar.editor.Tool
return {
  hint = "Click a block to paint it",
  picks = true,
  settings = { "material" },
  build = function(draft, at)
    if not at.thing or at.thing.key ~= "blocks" then return end
    local block, material, color = at.thing.entry, draft.settings.material, draft.settings.color
    if block.color == color and block.flags == FLAGS[material] then
      material = settings.material_after(material)
    end
    draft:alter(at.thing, { flags = FLAGS[material], color = color })
  end,
}
