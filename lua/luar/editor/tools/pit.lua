--- A basin sunk into the floor: four walls and a bottom, around the rectangle that was clicked.

---@type luar.editor.Tool
return {
  hint = "Click two corners of the rim",
  clicks = 2,
  settings = { "material", "depth", "thickness" },
  build = function(draft, from, to)
    local a, b, wall = from.position, to.position, draft.settings.thickness
    local x0, z0, x1, z1 = math.min(a.x, b.x), math.min(a.z, b.z), math.max(a.x, b.x), math.max(a.z, b.z)
    if x1 - x0 < 0.01 or z1 - z0 < 0.01 then return end
    local rim, bottom = a.y, a.y - draft.settings.depth
    draft:carve({ x0 - wall, bottom - wall, z0 - wall }, { x1 + wall, rim, z1 + wall })
    draft:box({ x0 - wall, bottom - wall, z0 - wall }, { x1 + wall, bottom, z1 + wall })
    draft:box({ x0 - wall, bottom, z0 - wall }, { x0, rim, z1 + wall })
    draft:box({ x1, bottom, z0 - wall }, { x1 + wall, rim, z1 + wall })
    draft:box({ x0, bottom, z0 - wall }, { x1, rim, z0 })
    draft:box({ x0, bottom, z1 }, { x1, rim, z1 + wall })
  end,
}
