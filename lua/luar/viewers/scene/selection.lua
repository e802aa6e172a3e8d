--- The part that has been clicked.
local picking = require "luar.viewers.scene.picking"

---@class luar.Selection
---@field hit luar.Hit
---@field material? luar.Material at the hit
---@field parts luar.Part[] that the hit is on, from the whole node inwards
---@field part luar.Part the one of those that is chosen
local Selection = {}
Selection.__index = Selection

local function is_same(a, b)
  return a.index == b.index and a.depth == b.depth and (not a.parent or is_same(a.parent, b.parent))
end

--- A click on the part that is already chosen goes one level further in.
---@param app luar.Viewer
---@return luar.Selection?
function Selection.at_pointer(app)
  local hit, slot = app.display:raycast(app:ray())
  if not (hit and slot) then return nil end
  local scene, before = app.document.scene, app.selection
  local parts, material = picking.parts_at(scene, slot, hit)
  local chosen = picking.first_choice(scene, parts)
  for i, part in ipairs(parts) do
    if before and is_same(part, before.part) then chosen = parts[i + 1] or part end
  end
  return setmetatable({ hit = hit, material = material, parts = parts, part = chosen }, Selection)
end

--- The same parts in a scene that has changed or been loaded again, or nil if the chosen one has gone.
---@param scene luar.Scene
---@return luar.Selection?
function Selection:find_again(scene)
  local parts, chosen = {}, nil
  for i, old in ipairs(self.parts) do
    parts[i] = old:find_again(scene)
    if old == self.part then chosen = parts[i] end
    if not parts[i] then break end
  end
  if not chosen then return nil end
  local material = parts[#parts]:material() or self.material
  return setmetatable({ hit = self.hit, material = material, parts = parts, part = chosen }, Selection)
end

return Selection
