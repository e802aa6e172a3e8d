--- The back end that is a terminal: half-block cells, or real pixels where it confirms that it has them.
local Decoder = require "luar.app.terminal.decoder"
local core = require "luar.core"

local tty = core.tty

---@class luar.TerminalBackend: luar.Backend
---@field private decoder luar.TerminalDecoder
---@field private true_color boolean
---@field private shown? luar.Cells
---@field private modes string those that were set after entering
---@field private title string
---@field private early luar.Event[] what was typed before the terminal had answered
local Terminal = { clock = core.clock }
Terminal.__index = Terminal

-- In order: title, alternate screen, cursor, wrapping, mouse, focus, keypad, and kitty's keyboard protocol.
local ENTER = "\27[22;0t\27[?1049h\27[?25l\27[?7l\27[?1003h\27[?1006h\27[?1004h\27=\27[>31u"
local LEAVE = "\27[?2026l\27[0m\27[<u\27>\27[?1004l\27[?1016l\27[?1006l\27[?1003l"
  .. "\27[?7h\27[?25h\27[?1049l\27[23;0t"
local BEGIN_FRAME, END_FRAME = "\27[?2026h", "\27[0m\27[?2026l"
local PIXEL_MOUSE = "\27[?1016h"
-- Whether it has 24-bit colour, the keyboard protocol and a mouse in pixels. Every terminal answers the last.
local QUESTIONS = "\27[48;2;1;2;3m\27P$qm\27\\\27[0m\27[?u\27[?1016$p\27[c"
local ANSWER_SECONDS = 0.3
local PLAIN_CELL_HEIGHT = 18 -- pixels, on a screen that is not HiDPI

---@return luar.Backend?, string? why_not
function Terminal.open()
  local opened, why_not = tty.open(ENTER, LEAVE)
  if not opened then return nil, why_not end
  local colors = os.getenv("COLORTERM")
  local self = setmetatable({ decoder = Decoder.new(), modes = "", title = "", early = {} }, Terminal)
  self.true_color = colors == "truecolor" or colors == "24bit"
  local dot = core.frame(1, 1)
  tty.stream_frame(dot, "a=q,i=" .. Decoder.STREAMED)
  tty.share_frame(dot, "a=q,i=" .. Decoder.SHARED)
  tty.write(QUESTIONS .. "\27[2J")
  local early, deadline = {}, core.clock() + ANSWER_SECONDS
  while not self.decoder.answered and core.clock() < deadline do self:read(early, 0.01) end
  self.early = early
  return self
end

function Terminal:measure()
  local columns, rows, width, height = tty.measure()
  local knows_pixels = width >= columns and height >= rows
  local decoder, aspect = self.decoder, knows_pixels and width / height or columns / rows / 2
  if not (knows_pixels and (decoder.graphics[Decoder.SHARED] or decoder.graphics[Decoder.STREAMED])) then
    return { width = columns, height = rows, cells = true, scale = 1, aspect = aspect }
  end
  local cell_width, cell_height = width // columns, height // rows
  if decoder.has_pixel_mouse then
    if self.modes == "" then tty.write(PIXEL_MOUSE) end
    self.modes = PIXEL_MOUSE
  else
    decoder.cell_width, decoder.cell_height = cell_width, cell_height
  end
  width, height = columns * cell_width, rows * cell_height
  local scale = math.max(math.floor(2 * cell_height / PLAIN_CELL_HEIGHT) / 2, 1)
  return { width = width, height = height, scale = scale, aspect = width / height }
end

function Terminal:read(events, seconds)
  local first = #events + 1
  if self.early[1] then
    table.move(self.early, 1, #self.early, first, events)
    self.early = {}
  end
  local bytes = tty.read(seconds)
  if not bytes then error("the terminal has gone", 0) end
  self.decoder:feed(bytes, core.clock(), events)
  for i = first, #events do
    local event = events[i]
    if event.type == "keydown" and event.ctrl and event.key == "c" then tty.signal("interrupt") end
  end
  if tty.was_wiped() then
    self.shown, events[#events + 1] = nil, { type = "expose" }
    tty.write(self.modes .. self.title)
  end
end

local function present_cells(self, cells)
  local columns, rows = cells:size()
  local shown_columns, shown_rows
  if self.shown then shown_columns, shown_rows = self.shown:size() end
  local whole = columns ~= shown_columns or rows ~= shown_rows
  if whole then self.shown = core.cells(columns, rows) end
  local true_color = self.true_color or self.decoder.has_true_color == true
  local bytes = tty.stream_cells(cells, self.shown, whole, true_color)
  if bytes ~= "" then tty.write_later(BEGIN_FRAME .. bytes .. END_FRAME) end
end

local function present_pixels(self, frame)
  local keys = "a=T,i=1,p=1,q=2,C=1"
  tty.write(BEGIN_FRAME .. "\27[H")
  if not (self.decoder.graphics[Decoder.SHARED] and tty.share_frame(frame, keys)) then
    tty.stream_frame(frame, keys)
  end
  tty.write(END_FRAME)
end

function Terminal:present(canvas)
  (getmetatable(canvas) == "luar.cells" and present_cells or present_pixels)(self, canvas)
end

--- A terminal can neither fill the screen nor hold the pointer.
function Terminal:set(name, value)
  if name == "clipboard" then return tty.write("\27]52;c;" .. tty.base64(value) .. "\27\\") end
  if name ~= "title" then return end
  local text = utf8.len(value) and value:gsub("\xC2[\x80-\x9F]", "?") or value:gsub("[\x80-\xFF]", "?")
  self.title = "\27]2;" .. text:gsub("[\0-\31\127]", "?") .. "\27\\"
  tty.write(self.title)
end

function Terminal.suspend()
  tty.signal("suspend")
end

function Terminal.close()
  tty.close()
end

return Terminal
