---@meta

--- Pixels for a screen. Colours are sRGB as 0xRRGGBB, and (0, 0) is the top left.
---@class luar.Frame
---@field size fun(self: luar.Frame): integer, integer
---@field clear fun(self: luar.Frame, color?: integer)
---@field get fun(self: luar.Frame, x: integer, y: integer): integer
---@field image fun(self: luar.Frame): luar.Image a copy, which can be saved

--- A terminal's cells. Each has a glyph, a foreground and a background.
---@class luar.Cells
---@field size fun(self: luar.Cells): integer, integer
---@field clear fun(self: luar.Cells, color?: integer)
---@field get fun(self: luar.Cells, x: integer, y: integer): string, integer, integer
---@field text fun(self: luar.Cells): string a line for each row, with spaces where the picture shows

---@alias luar.Canvas luar.Frame|luar.Cells

---@class luar.core
---@field frame fun(width: integer, height: integer): luar.Frame
---@field cells fun(width: integer, height: integer): luar.Cells
---@field drawing fun(): luar.Drawing
---@field font fun(): luar.Font

---@class luar.Font
local Font = {}

--- Sets as much of one line as fits the room, from its first byte on.
---@param in_cells boolean
---@param text string
---@param bold? boolean
---@param size? number
---@param room? number
---@param first? integer
---@return number width, integer last_byte
function Font:measure(in_cells, text, bold, size, room, first) end

--- A list of marks, as src/canvas/drawing.h describes them. Colours are 0xRRGGBBAA.
---@class luar.Drawing
local Drawing = {}

function Drawing:clear() end
function Drawing:clip(x, y, width, height) end
function Drawing:box(x, y, width, height, color, radius) end
function Drawing:outline(x, y, width, height, color, radius, thickness) end
function Drawing:shadow(x, y, width, height, color, radius, spread) end
function Drawing:fade(x, y, width, height, color, solid_side) end
function Drawing:line(x, y, dx, dy, color, thickness) end
function Drawing:icon(x, y, width, height, color, name) end
function Drawing:text(x, y, width, height, color, text, align, bold, size) end
function Drawing:paint(canvas, font, x, y, scale) end
