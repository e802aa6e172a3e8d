---@meta
--- The window, the terminal, and what else only apps use.

---@class luar.Tty
---@field open fun(enter: string, leave: string): boolean, string
---@field close fun()
---@field measure fun(): integer, integer, integer, integer columns, rows, and the size in pixels or 0
---@field read fun(seconds: number): string?
---@field write fun(bytes: string)
---@field write_later fun(bytes: string)
---@field was_wiped fun(): boolean
---@field base64 fun(bytes: string): string
---@field signal fun(name: "interrupt"|"suspend")
---@field stream_cells fun(wanted: luar.Cells, shown: luar.Cells, whole: boolean, true_color: boolean): string
---@field share_frame fun(frame: luar.Frame, keys: string): boolean
---@field stream_frame fun(frame: luar.Frame, keys: string): boolean

---@class luar.core
---@field tty luar.Tty
---@field open_window fun(title: string, width: integer, height: integer): table?, string?
---@field blit fun(frame: luar.Frame, image: luar.Image, opacity: number, effort: table)
---@field upscaler fun(frame: luar.Frame): luar.Upscaler which draws in that frame
---@field cells_from_frame fun(cells: luar.Cells, frame: luar.Frame)
---@field watchdog fun(inspector?: fun(): string?)
---@field caught_signal fun(): boolean
---@field file_stamp fun(path: string): string

--- See src/render/temporal/upscaler.h.
---@class luar.Upscaler
---@field show fun(self: luar.Upscaler) fills the frame again
local Upscaler = {}

--- Adds a picture to the history, and fills the frame.
---@param image luar.Image
---@param options luar.LiveOptions that drew it
---@param viewport luar.Viewport
---@param hits? luar.Image its AOV; without this, it replaces the history
---@param motions? (integer|luar.Transform|false)[] from `scene:take_motions`
function Upscaler:add(image, options, viewport, hits, motions) end
