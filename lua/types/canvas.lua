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
