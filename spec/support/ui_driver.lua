--- Drives an interface as a person would: by finding words on the screen and sending input events.
--- Places are in points, and the screen is 640 by 384 of them.
local core = require "luar.core"
local toolkit = require "luar.ui"

local ui_driver = { WORLD = 0x405060 }

local UiDriver = {}
UiDriver.__index = UiDriver

local drawing_methods = debug.getmetatable(core.drawing()).__index
local draw_text = drawing_methods.text

function UiDriver:frame()
  local ui, written = self.ui, {}
  function drawing_methods.text(drawing, x, y, width, height, color, text, align, ...)
    if y + height / 2 >= ui.view.top and y + height / 2 < ui.view.bottom then
      local length = math.min(ui:text_width(text), width)
      local middle = x + (width - length) * (align or 0) + length / 2
      table.insert(written, { layer = ui.layer, text = text, x = middle - 1, y = y + height / 2 })
    end
    draw_text(drawing, x, y, width, height, color, text, align, ...)
  end
  local ran, problem = pcall(function()
    ui:begin(self.canvas, self.scale)
    self.overlay(ui)
    ui:finish()
  end)
  drawing_methods.text, self.written = draw_text, written
  if not ran then error(problem, 0) end
  return self
end

--- Draws frames for as long as the interface asks for them.
function UiDriver:settle()
  for _ = 1, 8 do
    if self.ui:needs_frame() then self:frame() end
  end
  assert(self.ui:is_held() or not self.ui:needs_frame(), "the interface never settles")
  return self
end

--- The middle of some text, in the frontmost layer that has it.
function UiDriver:find(text)
  for index = #self.ui.layers, 1, -1 do
    for _, entry in ipairs(self.written) do
      if entry.text == text and entry.layer == self.ui.layers[index] then
        return entry.layer.x + entry.x, entry.layer.y + entry.y
      end
    end
  end
end

function UiDriver:shows(text) return self:find(text) ~= nil end

function UiDriver:to_canvas(x, y)
  if self.in_cells then return x // 8, y // 16 end
  return x * self.scale // 1, y * self.scale // 1
end

function UiDriver:paint()
  self.canvas:clear(ui_driver.WORLD)
  self.ui:paint(self.canvas)
  return self.canvas
end

--- The colour of a pixel, or of a cell's background.
function UiDriver:color_at(x, y)
  return (select(-1, self:paint():get(self:to_canvas(x, y))))
end

--- What the interface does not take is noted in `world`. While `hurried`, no frames are drawn between events.
function UiDriver:send(event)
  if not self.ui:event(event) and event.type ~= "move" then table.insert(self.world, event.type) end
  return self.hurried and self or self:settle()
end

function UiDriver:pointer(type, button, dy)
  local x, y = self:to_canvas(self.x, self.y)
  return self:send{ type = type, x = x, y = y, button = button or "left", dy = dy }
end

--- To a place, or to some text.
function UiDriver:move(x, y)
  if type(x) == "string" then
    assert(self:shows(x), x .. " is not on the screen")
    x, y = self:find(x)
  end
  self.x, self.y = x, y
  return self:pointer("move")
end

function UiDriver:press(button) return self:pointer("press", button) end
function UiDriver:release(button) return self:pointer("release", button) end
function UiDriver:wheel(notches) return self:pointer("wheel", nil, notches) end
function UiDriver:click(x, y) return self:move(x, y):press():release() end
function UiDriver:right_click(x, y) return self:move(x, y):press("right"):release("right") end

function UiDriver:drag_by(dx, dy, button)
  return self:press(button):move(self.x + dx, self.y + dy):release(button)
end

--- Such as "down down return" or "shift+tab".
function UiDriver:keys(chords)
  for chord in chords:gmatch("%S+") do
    local key, shift, ctrl = chord:match("[^+]+$"), chord:find("shift%+"), chord:find("ctrl%+")
    self:send{ type = "keydown", key = key, shift = shift ~= nil, ctrl = ctrl ~= nil }
    if key == "space" then self:send{ type = "text", text = " " } end
    self:send{ type = "keyup", key = key }
  end
  return self
end

function UiDriver:type(text)
  for letter in text:gmatch(utf8.charpattern) do
    self:send{ type = "keydown", key = letter }:send{ type = "text", text = letter }
    self:send{ type = "keyup", key = letter }
  end
  return self
end

--- The kind is "pixels", "HiDPI" or "cells".
function ui_driver.new(kind, overlay)
  local scale, in_cells = kind == "HiDPI" and 1.5 or 1, kind == "cells"
  local canvas = in_cells and toolkit.cells(80, 24) or toolkit.frame(640 * scale, 384 * scale)
  local fields = {
    ui = toolkit.new(), overlay = overlay, canvas = canvas, scale = scale, in_cells = in_cells, world = {},
  }
  fields.ui.clock = function() return fields.time or 0 end
  return setmetatable(fields, UiDriver):frame():settle()
end

--- The same, with the widgets in a panel 320 wide at the top left.
function ui_driver.panel(kind, contents)
  return ui_driver.new(kind, function(ui) ui:panel("panel", { x = 0, y = 0, width = 320 }, contents) end)
end

ui_driver.KINDS = { "pixels", "HiDPI", "cells" }

return ui_driver
