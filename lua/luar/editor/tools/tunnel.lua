--- Two walls and a roof, open at each end, bored through what stands in the way.
local boxes = require "luar.editor.boxes"

---@type luar.editor.Tool
return {
  hint = "Click each mouth",
  clicks = 2,
  settings = { "material", "width", "height", "thickness" },
  build = function(draft, from, to)
    local settings, mouth = draft.settings, from.position
    local yaw, length = boxes.heading(mouth, to.position)
    if length < 0.01 then return end
    local inner, ceiling = settings.width / 2, settings.height
    local outer, roof = inner + settings.thickness, ceiling + settings.thickness
    draft:carve({ -outer, 0, 0 }, { outer, roof, length }, mouth, yaw)
    draft:box({ -outer, 0, 0 }, { -inner, ceiling, length }, mouth, yaw)
    draft:box({ inner, 0, 0 }, { outer, ceiling, length }, mouth, yaw)
    draft:box({ -outer, ceiling, 0 }, { outer, roof, length }, mouth, yaw)
  end,
}
