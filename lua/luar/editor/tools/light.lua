--- Hangs a warm lamp: overhead from a floor, and close by from a wall or a ceiling.
local OVERHEAD, CLOSE_BY = 2, 0.4

---@type luar.editor.Tool
return {
  hint = "Click to hang a lamp",
  settings = { "power" },
  build = function(draft, at)
    local position = at.position + at.normal * (at.normal.y > 0.7 and OVERHEAD or CLOSE_BY)
    local power = draft.settings.power
    draft:add("lights", { kind = "point", position = position, color = { 1, 0.8, 0.55 }, intensity = power })
  end,
}
