--- The back end that is a window.
local core = require "luar.core"

---@class luar.WindowBackend: luar.Backend
---@field private handle table
---@field private x number
---@field private y number
local Window = { clock = core.clock }
Window.__index = Window

local SIDED = { ["left "] = "l", ["right "] = "r" }

--- From SDL's names, such as "Left Shift" and "Keypad 1", to LÖVE's.
local function key_name(name)
  if name == "" then return "unknown" end
  return (name:lower():gsub("^keypad ", "kp"):gsub("^%a+ ", SIDED):gsub(" ", ""))
end

---@param title string
---@param size integer[]
---@return luar.Backend?, string? why_not
function Window.open(title, size)
  local handle, why_not = core.open_window(title, size[1], size[2])
  return handle and setmetatable({ handle = handle, x = 0, y = 0 }, Window), why_not
end

function Window:measure()
  local width, height, scale = self.handle:measure()
  return { width = width, height = height, scale = scale, aspect = width / height }
end

function Window:read(events, seconds)
  local event = self.handle:next_event(seconds)
  while event do
    if event.key then event.key, event.scancode = key_name(event.key), key_name(event.scancode) end
    if event.x then self.x, self.y = event.x, event.y end
    if event.type == "wheel" then event.x, event.y = self.x, self.y end
    events[#events + 1] = event
    event = self.handle:next_event(0)
  end
end

function Window:present(frame)
  self.handle:present(frame)
end

function Window:set(name, value)
  self.handle["set_" .. name](self.handle, value)
end

function Window:close()
  self.handle:close()
end

return Window
