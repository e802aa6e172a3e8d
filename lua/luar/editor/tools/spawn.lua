--- Sets where the body starts, clear of a wall if the click is on one.
local vec3 = require "luar.vec3"

local CLEARANCE = vec3(0.5, 0, 0.5)

---@type luar.editor.Tool
return {
  hint = "Click where the body starts",
  build = function(draft, at) draft:add("spawn", at.position + at.normal * CLEARANCE) end,
}
