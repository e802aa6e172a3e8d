--- Keyboard and pointer state, updated from an app's events.

--- `u` and `v` are the pointer's place, from 0 at the picture's top left to 1 at its bottom right. `du` and
--- `dv` are how far it has moved, in heights of the picture. `dragged` comes with a release.
---@class luar.AppEvent: luar.Event
---@field u? number
---@field v? number
---@field du? number
---@field dv? number
---@field dragged? boolean

---@class luar.Input
---@field u number
---@field v number
---@field private held luar.AppEvent[] the presses that have had no release
---@field private fresh luar.AppEvent[] the presses that no update has seen, so that even the briefest counts
---@field private travel number since a button was pressed
local Input = {}
Input.__index = Input

local LONGEST_CLICK = 0.01 -- in heights of the picture
local RELEASES = { keydown = "keyup", press = "release" }

---@return luar.Input
function Input.new()
  return setmetatable({ u = 0.5, v = 0.5, held = {}, fresh = {}, travel = 0 }, Input)
end

local function find(presses, field, name)
  for i, press in ipairs(presses) do
    if press[field] == name then return i end
  end
end

--- The S of Ctrl+S is a command, and must not also walk backwards.
local function is_held(presses, field, name)
  local press = presses[find(presses, field, name)]
  return press and not ((press.ctrl or press.alt) and press.key and #press.key == 1)
end

---@param field "key"|"scancode"|"button"
---@return boolean
function Input:is_down(field, ...)
  for i = 1, select("#", ...) do
    local name = select(i, ...) or false
    if is_held(self.held, field, name) or is_held(self.fresh, field, name) then return true end
  end
  return false
end

--- Adds the pointer's place and movement to an event.
---@param event luar.AppEvent
---@param shape luar.ScreenShape
function Input:locate(event, shape)
  if not event.x then return end
  self.u, self.v = (event.x + 0.5) / shape.width, (event.y + 0.5) / shape.height
  event.u, event.v = self.u, self.v
  if event.type == "press" then self.travel = 0 end
  if event.type == "release" then event.dragged = self.travel > LONGEST_CLICK end
  if event.type ~= "move" then return end
  event.du, event.dv = event.dx / shape.width * shape.aspect, event.dy / shape.height
  self.travel = self.travel + math.abs(event.du) + math.abs(event.dv)
end

--- Returns whether the event is for the app. A release goes to the app if and only if its press did.
---@param event luar.AppEvent
---@param taken boolean by the UI
---@return boolean
function Input:follow(event, taken)
  local field = event.button and "button" or "scancode"
  local place = event[field] and find(self.held, field, event[field])
  if event.type == "keyup" or event.type == "release" then
    return place ~= nil and table.remove(self.held, place) ~= nil
  end
  if RELEASES[event.type] and not taken and not place then
    table.insert(self.held, event)
    table.insert(self.fresh, event)
  end
  return not taken or event.type == "move" and self:is_down("button", "left", "right", "middle")
end

--- The releases of all that is held.
---@return luar.AppEvent[]
function Input:releases()
  local releases = {}
  for i, press in ipairs(self.held) do
    releases[i] = { type = RELEASES[press.type], key = press.key, scancode = press.scancode,
                    button = press.button, u = self.u, v = self.v, dragged = true }
  end
  return releases
end

function Input:end_step()
  if self.fresh[1] then self.fresh = {} end
end

return Input
