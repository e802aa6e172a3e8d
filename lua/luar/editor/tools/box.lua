--- A box between two corners. Where they leave it flat, it grows out of the surface.

---@type luar.editor.Tool
return {
  hint = "Click two corners",
  clicks = 2,
  settings = { "material", "height", "thickness" },
  build = function(draft, from, to)
    local a, b, normal = { from.position:unpack() }, { to.position:unpack() }, { from.normal:unpack() }
    for axis = 1, 3 do
      if math.abs(a[axis] - b[axis]) < 0.01 then
        local size = axis == 2 and draft.settings.height or draft.settings.thickness
        local outward = math.floor(normal[axis] + 0.5)
        a[axis] = a[axis] + size * (outward - 1) / 2
        b[axis] = a[axis] + size
      end
    end
    draft:box(a, b)
  end,
}
