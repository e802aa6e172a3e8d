--- Notes what each step changes while the shutter is open, since `update` cannot be run backwards.
local Motion = require "luar.animation.motion"
local finally = require "luar.finally"

--- What one step did. The camera and the items are as they were before it.
---@class luar.StepChanges
---@field camera luar.Camera
---@field nodes luar.Node[]
---@field items table<luar.Node, luar.Shape|luar.Light>

---@class luar.Shutter
---@field private scene luar.Scene
---@field private steps table<integer, luar.StepChanges> by number
---@field private last integer
local Shutter = {}
Shutter.__index = Shutter

---@param scene luar.Scene
---@return luar.Shutter
function Shutter.new(scene)
  return setmetatable({ scene = scene, steps = {}, last = 0 }, Shutter)
end

--- Calls `take`, which is to take the step of that number.
---@param number integer
---@param take function
function Shutter:watch(number, take, ...)
  local scene, put, nodes, items = self.scene, self.scene.put, {}, {}
  self.steps[number] = { camera = scene:settings().camera or {}, nodes = nodes, items = items }
  self.last = number
  rawset(scene, "put", function(_, slot, item)
    local node = scene:node(slot)
    if not items[node] then
      items[node] = scene:item(slot) or nil
      nodes[#nodes + 1] = items[node] and node
    end
    return put(scene, slot, item)
  end)
  local _ <close> = finally(function() rawset(scene, "put", nil) end)
  take(...)
end

--- Whether it knows the poses after this step.
---@param number integer
---@return boolean
function Shutter:has_state_after(number)
  return self.steps[number + 1] ~= nil
end

---@param first integer the earliest step that is still needed
function Shutter:forget_before(first)
  for number in pairs(self.steps) do
    if number < first then self.steps[number] = nil end
  end
end

--- Close the result to put everything back where the last step left it.
---@param opens integer the step after which it opens
---@param span number how many steps it stays open
---@param options luar.RenderOptions complete
---@return luar.Motion
function Shutter:open(opens, span, options)
  return Motion.new(self.scene, table.move(self.steps, opens, self.last, 0, {}), span, options)
end

return Shutter
