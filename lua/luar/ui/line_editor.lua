--- The one line of text that is being typed. Its target is a widget's state, which has `as_text()` to start
--- from and `read(text)` to give a value or nil, and which finds that value in `typed`.
local layout = require "luar.ui.layout"
local scroll = require "luar.ui.scroll"

--- Positions in the text are byte offsets.
---@class luar.ui.Editor
---@field target luar.ui.State
---@field text string
---@field caret integer
---@field anchor integer the other end of the selection
---@field shift number how far the text has slid to the left
---@field refused? boolean
---@field edited? boolean

local editor = {}

--- Starts with everything selected, so that typing replaces it.
---@param ui luar.Ui
---@param target luar.ui.State
function editor.start(ui, target)
  local text = target:as_text()
  ui.editor = { target = target, text = text, caret = #text, anchor = 0, shift = 0 }
end

--- Passes the value to the widget, unless the text is invalid.
---@param ui luar.Ui
---@return boolean landed
function editor.commit(ui)
  local line = ui.editor --[[@as luar.ui.Editor]]
  local value = line.edited and line.target:read(line.text)
  line.refused = value == nil and line.edited
  if line.refused then return false end
  if value then line.target.typed = value end
  ui.editor = nil
  return true
end

--- Commits valid text, and discards invalid text.
---@param ui luar.Ui
function editor.finish(ui)
  if ui.editor and not editor.commit(ui) then ui.editor = nil end
end

local function step(text, place, direction)
  repeat
    place = place + direction
  until place <= 0 or place >= #text or text:byte(place + 1) & 0xc0 ~= 0x80
  return layout.clamp(place, 0, #text)
end

local function selection(line) return math.min(line.caret, line.anchor), math.max(line.caret, line.anchor) end

--- Replaces the selection.
---@param line luar.ui.Editor
---@param text string
function editor.insert(line, text)
  local first, last = selection(line)
  text = text:gsub("[\0-\31\127]", "")
  line.text = line.text:sub(1, first) .. text .. line.text:sub(last + 1)
  line.caret, line.anchor, line.edited, line.refused = first + #text, first + #text, true, false
end

local function move(line, key, selects)
  local first, last = selection(line)
  local collapses = first < last and not selects
  if key == "left" then line.caret = collapses and first or step(line.text, line.caret, -1) end
  if key == "right" then line.caret = collapses and last or step(line.text, line.caret, 1) end
  if key == "home" then line.caret = 0 end
  if key == "end" then line.caret = #line.text end
  if not selects then line.anchor = line.caret end
end

---@param ui luar.Ui
---@param event luar.Event
---@return boolean taken all but the shortcuts that mean nothing here
function editor.keydown(ui, event)
  local line, key = ui.editor --[[@as luar.ui.Editor]], event.key
  if key == "return" or key == "kpenter" then
    if editor.commit(ui) then line.target.entered = true end
  elseif key == "escape" then
    ui.editor, line.target.dropped = nil, true
  elseif key == "backspace" or key == "delete" then
    if line.caret == line.anchor then move(line, key == "delete" and "right" or "left", true) end
    editor.insert(line, "")
  elseif key == "left" or key == "right" or key == "home" or key == "end" then
    move(line, key, event.shift)
  elseif event.ctrl and key == "a" then
    line.anchor, line.caret = 0, #line.text
  else
    return not event.ctrl or event.alt == true -- both are held for AltGr
  end
  return true
end

local function inset(ui) return ui.metrics.gap_x end

--- Puts the caret at the pointer, starting a selection or extending one.
---@param ui luar.Ui
---@param x number
---@param extends boolean
function editor.point(ui, x, extends)
  local line = ui.editor --[[@as luar.ui.Editor]]
  local reach = x - line.target.x - inset(ui) + line.shift + 3 -- about half a letter, to find the nearer side
  line.caret = select(2, ui.font:measure(ui.in_cells, line.text, false, nil, reach))
  if not extends then line.anchor = line.caret end
end

--- Draws the text being typed over its target.
---@param ui luar.Ui
function editor.draw(ui)
  local line = ui.editor --[[@as luar.ui.Editor]]
  local metrics, colors, drawing = ui.metrics, ui.colors, ui.drawing
  local target, view = line.target, ui.view
  local x, y, room = target.x + inset(ui), target.y, target.width - 2 * inset(ui)
  local function reach(place) return (ui.font:measure(ui.in_cells, line.text:sub(1, place))) end
  local caret, anchor, whole = reach(line.caret), reach(line.anchor), reach(#line.text)
  line.shift = layout.clamp(math.min(line.shift, whole - room), math.max(caret - room, 0), caret)

  drawing:box(target.x, y, target.width, target.height, colors.well, metrics.radius)
  local edge = line.refused and colors.error or colors.accent
  drawing:outline(target.x, y, target.width, target.height, edge, metrics.radius)
  local top, bottom = math.max(y, view.top), math.min(y + target.height, view.bottom)
  drawing:clip(x, top, room + metrics.caret, bottom - top)
  x, y = x - line.shift, y + (target.height - metrics.line) / 2
  drawing:box(x + math.min(caret, anchor), y, math.abs(caret - anchor), metrics.line, colors.selection)
  if caret == anchor then drawing:box(x + caret, y, metrics.caret, metrics.line, colors.fill_hover) end
  drawing:text(x, y, whole + 1, metrics.line, line.refused and colors.error or colors.bright, line.text)
  scroll.clip(ui, view)
end

return editor
