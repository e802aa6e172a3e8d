--- A wall between two clicks, or one of a preset length the way that the camera faces.
local boxes = require "luar.editor.boxes"
local vec3 = require "luar.vec3"

local CLEARANCE = 0.4 -- from a face, into which snapping may have pushed the click

--- A wall that is begun on the side of another stands on the floor there, if it is tall enough to.
local function foot_of(draft, click)
  local at = click.position
  if math.abs(click.normal.y) > 0.5 then return at end
  local ground = draft.ground_below(at + click.normal * CLEARANCE + vec3(0, 0.01, 0))
  return ground and at.y - ground <= draft.settings.height and vec3(at.x, ground, at.z) or at
end

---@type luar.editor.Tool
return {
  hint = "Click each end, or once for a preset length",
  clicks = function(settings) return settings.preset and 1 or 2 end,
  settings = { "material", "height", "thickness", "length", "preset", "chain" },
  build = function(draft, from, to)
    local settings, start = draft.settings, foot_of(draft, from)
    local yaw, length = boxes.heading(start, to.position)
    if settings.preset then yaw, length = draft.facing, settings.length end
    if length < 0.01 then return end
    local side = settings.thickness / 2
    draft:box({ -side, 0, 0 }, { side, settings.height, length }, start, yaw)
    if settings.chain then draft.anchor = start + boxes.turned(vec3(0, 0, length), yaw) end
  end,
}
