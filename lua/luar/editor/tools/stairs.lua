--- Solid steps from a foot to a top, none taller than the riser. Between level clicks they climb the height.
local boxes = require "luar.editor.boxes"

local MAX_STEPS = 1000

---@type luar.editor.Tool
return {
  hint = "Click the foot, then the top",
  clicks = 2,
  settings = { "material", "riser", "width", "height" },
  build = function(draft, from, to)
    local settings, foot, top = draft.settings, from.position, to.position
    if top.y < foot.y - 0.01 then foot, top = top, foot end
    local yaw, run = boxes.heading(foot, top)
    if run < 0.01 then return end
    local rise, side = top.y - foot.y > 0.01 and top.y - foot.y or settings.height, settings.width / 2
    local count = math.min(math.ceil(rise / settings.riser - 1e-4), MAX_STEPS)
    for i = 1, count do
      draft:box({ -side, 0, run * (i - 1) / count }, { side, rise * i / count, run * i / count }, foot, yaw)
    end
  end,
}
