--- Layers: the stacked rectangles that panels, windows and menus are. Each is drawn around its own origin,
--- so it can be put in its place once its size is known.
local core = require "luar.core"
local layout = require "luar.ui.layout"
local scroll = require "luar.ui.scroll"
local state = require "luar.ui.state"

local max, min = math.max, math.min
local FAR = 1e6
local EVERYWHERE = { left = -FAR, top = -FAR, right = FAR, bottom = FAR, range = 0 }

local layer = {}

layer.RANKS = { panel = 1, window = 2, modal = 3, popup = 4 }

--- `depth` counts the popups that it is, or is inside. `position(self, ui)` gives its place on the screen.
layer.Layer = state.class{ x = 0, y = 0, width = 0, height = 0, rim = 0, raised = 0, depth = 0,
  preferred_width = 0 }

local function empty(list)
  for index = #list, 1, -1 do list[index] = nil end
  return list
end

--- Makes a layer the one being drawn, and empties it.
---@param ui luar.Ui
---@param sheet luar.ui.State
function layer.start(ui, sheet)
  sheet.back, sheet.front = sheet.back or core.drawing(), sheet.front or core.drawing()
  sheet.back:clear()
  sheet.front:clear()
  sheet.regions, sheet.stops = empty(sheet.regions or {}), empty(sheet.stops or {})
  sheet.layer, sheet.context_menu = sheet, nil
  state.restart(sheet)
  ui.layer, ui.drawing, ui.view = sheet, sheet.front, EVERYWHERE
end

--- Adds a layer to this frame, and has `build` fill it in.
---@param ui luar.Ui
---@param sheet luar.ui.State
---@param rank integer
---@param build function
function layer.add(ui, sheet, rank, build)
  local outer, view, layers = ui.layer, ui.view, ui.building
  sheet.parent, sheet.rank = outer ~= ui.ground and outer or nil, max(rank, outer.rank)
  layers[#layers + 1] = sheet
  sheet.index = #layers
  layer.start(ui, sheet)
  build()
  ui.layer, ui.drawing, ui.view = outer, outer.front, view
end

---@class luar.ui.Shape
---@field width? number else it fits the contents, from `least_width` up
---@field least_width? number
---@field most_width number
---@field height? number else it fits the contents
---@field most_height number
---@field header? function draws the top `metrics.header` of the layer
---@field menu? boolean packs rows tightly
---@field flat? boolean lies against the edge of the screen

local function build_body(ui, sheet, shape, contents)
  local metrics = ui.metrics
  local function down(length, grid) return length // grid * grid end
  local wanted = shape.width or max(sheet.preferred_width, shape.least_width)
  sheet.width = min(-down(-wanted, metrics.grid_x), down(shape.most_width, metrics.grid_x))
  local top = shape.header and metrics.header or 0
  local room = max(down(min(shape.height or FAR, shape.most_height), metrics.grid_y) - top, metrics.row)
  local height, preferred_width = scroll.show(ui, sheet, {
    x = 0, y = top, width = sheet.width, least_height = shape.height and room or 0, most_height = room,
    pad_x = shape.menu and metrics.menu_pad_x or metrics.pad_x,
    pad_y = shape.menu and metrics.menu_pad_y or metrics.pad_y,
    gap = shape.menu and 0 or sheet.modal and metrics.margin_y or metrics.gap_y,
  }, contents)
  sheet.height, sheet.rim = top + height, shape.flat and 0 or metrics.rim
  if shape.header then shape.header() end
  if shape.width or preferred_width <= sheet.preferred_width then return true end
  sheet.preferred_width = preferred_width
  return preferred_width <= sheet.width
end

local function draw_backdrop(ui, sheet, shape)
  local back, metrics, colors = sheet.back, ui.metrics, ui.colors
  local y, width, height = -sheet.rim, sheet.width, sheet.height + 2 * sheet.rim
  local radius = shape.flat and 0 or metrics.layer_radius
  if sheet.modal then back:box(-FAR, -FAR, 2 * FAR, 2 * FAR, colors.veil) end
  if not shape.flat then back:shadow(0, y, width, height, colors.shadow, radius, metrics.spread) end
  back:box(0, y, width, height, sheet.depth > 0 and colors.raised or colors.surface, radius)
  if shape.header then
    back:clip(0, y, width, metrics.header - metrics.rim - y)
    back:box(0, y, width, metrics.header + radius, colors.raised, radius)
  end
  if not metrics.hairlines then return end
  local out = shape.flat and 1 or 0 -- only the sides that face the picture then show
  local edge = shape.flat and colors.rule or colors.edge
  sheet.front:outline(-out, -out, width + 2 * out, height + 2 * out, edge, radius)
end

--- Adds a layer with a background and contents that scroll. It widens to fit them, but never narrows.
--- They run twice when it first appears, so that it is never seen too narrow.
---@param ui luar.Ui
---@param sheet luar.ui.State
---@param rank integer
---@param shape luar.ui.Shape
---@param contents function
function layer.show(ui, sheet, rank, shape, contents)
  local new = not sheet.front
  layer.add(ui, sheet, rank, function()
    local fits = build_body(ui, sheet, shape, contents)
    if new and not fits then
      for index = #ui.building, sheet.index + 1, -1 do ui.building[index] = nil end
      layer.start(ui, sheet)
      fits = build_body(ui, sheet, shape, contents)
    end
    if not fits then ui.stale = true end
    draw_backdrop(ui, sheet, shape)
  end)
end

local function is_under(a, b)
  if a.rank ~= b.rank then return a.rank < b.rank end
  if a.raised ~= b.raised then return a.raised < b.raised end
  return a.index < b.index
end

--- Brings a window to the front, with its parents.
---@param ui luar.Ui
---@param sheet luar.ui.State?
function layer.raise(ui, sheet)
  ui.raises = ui.raises + 1
  while sheet do
    if sheet.movable then sheet.raised = ui.raises end
    sheet = sheet.parent
  end
end

--- Puts this frame's layers in their places, and gives those that show from back to front.
--- A child lies just over its parent, unless it outranks it.
---@param ui luar.Ui
---@return luar.ui.State[]
function layer.arrange(ui)
  local metrics, families, stack = ui.metrics, { [false] = {} }, {}
  for _, sheet in ipairs(ui.building) do
    local x, y = sheet:position(ui)
    sheet.x = layout.snap(layout.clamp(x, 0, ui.width - sheet.width), metrics.grid_x)
    sheet.y = layout.snap(layout.clamp(y, 0, ui.height - sheet.height), metrics.grid_y)
    families[sheet] = {}
    local parent = sheet.parent and sheet.parent.rank == sheet.rank and sheet.parent or false
    if not sheet.hidden then table.insert(families[parent], sheet) end
  end
  local function pile(family)
    table.sort(family, is_under)
    for _, sheet in ipairs(family) do
      stack[#stack + 1] = sheet
      pile(families[sheet])
    end
  end
  pile(families[false])
  return stack
end

local function find_in(sheet, x, y)
  for index = #sheet.regions, 1, -1 do
    local region = sheet.regions[index]
    local view = region.view
    if x >= max(region.x, view.left) and x < min(region.x + region.width, view.right)
      and y >= max(region.y, view.top) and y < min(region.y + region.height, view.bottom) then
      return region
    end
  end
end

--- The state under a point of the screen: a widget's, else its layer's, else nil over the world.
---@param ui luar.Ui
---@return luar.ui.State?
function layer.find(ui, x, y)
  for index = #ui.layers, 1, -1 do
    local sheet = ui.layers[index]
    local u, v = x - sheet.x, y - sheet.y
    local inside = u >= 0 and u < sheet.width and v >= -sheet.rim and v < sheet.height + 2 * sheet.rim
    if not (sheet.passive or sheet.hidden) and (inside or sheet.modal) then
      return inside and find_in(sheet, u, v) or sheet
    end
  end
end

return layer
