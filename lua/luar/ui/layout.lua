--- Where widgets go: down a box, or across the columns of a row.
local arguments = require "luar.ui.arguments"
local check = require "luar.check"
local state = require "luar.ui.state"

local max, min = math.max, math.min

--- Places are measured from the top left of the layer.
---@class luar.ui.Box
---@field x number
---@field y number where the next row starts
---@field width number
---@field gap number under each row
---@field preferred_width number the width that the contents would like
---@field columns? { x: number, width: number, share: number, rest: number }[]
---@field column? integer the one last filled
---@field top? number of the row being filled
---@field flows? boolean widgets go side by side, each as wide as it wishes

local layout = {}

---@class luar.Ui
local Ui = {}
layout.methods = Ui

---@return number
function layout.snap(place, grid) return (place + grid / 2) // grid * grid end

--- The low limit wins if they cross.
---@return number
function layout.clamp(value, low, high) return max(low, min(value, high)) end

--- Where the next widget goes.
---@param ui luar.Ui
---@return number x, number y, number width
function layout.next(ui)
  local box = ui.box
  if not box then check.raise("luar.ui: widgets belong inside a panel, a window or a menu") end
  if box.flows then return box.x + box.preferred_width, box.top, box.width - box.preferred_width end
  if not box.columns then return box.x, box.y, box.width end
  local index = box.column % #box.columns + 1
  return box.columns[index].x, index == 1 and box.y or box.top, box.columns[index].width
end

--- Takes the next place.
---@param ui luar.Ui
---@param height number
---@param preferred_width number the width that would show all of the widget
---@return number x, number y, number width, boolean visible
function layout.place(ui, height, preferred_width)
  local x, y, width = layout.next(ui)
  local box, view = ui.box, ui.view
  if box.flows then
    width = min(width, preferred_width)
    preferred_width = box.preferred_width + preferred_width
  elseif box.columns then
    box.column, box.top = box.column % #box.columns + 1, y
    local column = box.columns[box.column]
    preferred_width = column.rest
      + (column.share > 0 and (preferred_width + ui.metrics.grid_x) / column.share or 0)
  end
  if preferred_width > box.preferred_width then box.preferred_width = preferred_width end
  if y + height + box.gap > box.y then box.y = y + height + box.gap end
  return x, y, width, y < view.bottom and y + height > view.top
end

--- Takes a row that has a label at its left, unless that is empty, and gives the part for the control.
---@param ui luar.Ui
---@param label string
---@param preferred_width number the control's
---@return number x, number y, number width, boolean visible
function layout.labelled(ui, label, preferred_width)
  local metrics = ui.metrics
  if label == "" then return layout.place(ui, metrics.row, preferred_width) end
  local needed = ui.font:measure(ui.in_cells, label) + metrics.gap_x
  local x, y, width, visible = layout.place(ui, metrics.row,
    max((needed + metrics.grid_x) / 0.4, preferred_width / 0.6))
  local split = layout.snap(0.4 * width, metrics.grid_x)
  if needed < 0.1 * width and ui.box.columns then split = layout.snap(needed, metrics.grid_x) end
  if visible then ui.drawing:text(x, y, split - metrics.gap_x, metrics.row, ui.colors.dim, label) end
  return x + split, y, width - split, visible
end

--- Fills a box with the contents, whose states belong to `scope`.
---@param ui luar.Ui
---@param box luar.ui.Box
---@param scope luar.ui.State
---@param contents function
---@return number height
function layout.fill(ui, box, scope, contents)
  local outer_box, outer_scope, top = ui.box, ui.scope, box.y
  ui.box, ui.scope = box, scope
  contents(ui)
  ui.box, ui.scope = outer_box, outer_scope
  return max(box.y - box.gap - top, 0)
end

--- Lets the pointer find a state in a rectangle, as far as that is in view.
---@param ui luar.Ui
---@param target luar.ui.State
function layout.region(ui, target, x, y, width, height)
  local view, regions = ui.view, ui.layer.regions
  target.layer, target.view = ui.layer, view
  target.x, target.y, target.width, target.height = x, y, width, height
  if y < view.bottom and y + height > view.top then regions[#regions + 1] = target end
end

--- The same, and lets the keyboard stop there.
---@param ui luar.Ui
---@param target luar.ui.State
function layout.stop(ui, target, x, y, width, height)
  layout.region(ui, target, x, y, width, height)
  local stops = ui.layer.stops
  stops[#stops + 1] = target
end

local COLUMNS = "a count from 1 to 1000, or a list of widths, fractions and 'fill'"

local function read_columns(columns)
  local count = check.integer(1, 1000)(columns)
  if count then
    columns = {}
    for index = 1, count do columns[index] = "fill" end
  end
  if type(columns) ~= "table" or #columns == 0 then return nil, COLUMNS end
  for index = 1, #columns do
    if columns[index] ~= "fill" and not check.positive(columns[index]) then return nil, COLUMNS end
  end
  return columns
end

--- Each column has a fixed width, or a share of what those and the gaps leave.
local function divide(ui, sizes, x, width)
  local gap, grid = ui.metrics.gap_x, ui.metrics.grid_x
  local rest, unshared, fills = gap * (#sizes - 1), 1, 0
  for _, size in ipairs(sizes) do
    if size == "fill" then fills = fills + 1
    elseif size > 1 then rest = rest + size
    else unshared = unshared - size end
  end
  local columns = {}
  for index, size in ipairs(sizes) do
    local share = size == "fill" and max(unshared, 0) / fills or size <= 1 and size or 0
    local right = x + (size ~= "fill" and size > 1 and size or share * max(width - rest, 0))
    local left = layout.snap(x, grid)
    columns[index] = { x = left, width = layout.snap(right, grid) - left, share = share, rest = rest }
    x = right + gap
  end
  return columns
end

local function nest(ui, scope, contents, sizes)
  local x, y, width = layout.next(ui)
  local columns = sizes and divide(ui, sizes, x, width)
  local box = { x = x, y = y, width = width, gap = ui.box.gap, preferred_width = 0, columns = columns,
    column = 0 }
  local height = layout.fill(ui, box, scope, contents)
  if height > 0 then layout.place(ui, height, box.preferred_width) end
end

--- Sets widgets side by side, going on to more rows as they fill.
---@param columns integer|(number|"fill")[] how many, or for each its points, its fraction up to 1, or "fill"
---@param contents fun(ui: luar.Ui)
function Ui:row(columns, contents)
  columns = check.value("ui:row", "the columns", read_columns, columns)
  nest(self, self.scope, check.value("ui:row", "the contents", check.callback, contents), columns)
end

--- Stacks widgets in one place of a row, and keeps their state apart from that of others with their labels.
---@param name any
---@param contents fun(ui: luar.Ui)
function Ui:group(name, contents)
  if name == nil or name ~= name then check.raise("ui:group: the first argument must name the group") end
  check.value("ui:group", "the contents", check.callback, contents)
  nest(self, state.child(self.scope, name, state.Plain), contents)
end

--- Leaves room, in which `ui:rect`, `ui:line` and `ui:print` can draw.
---@param height? number one row by default
---@return number x, number y, number width, number height
function Ui:space(height)
  height = check.value("ui:space", "the height", arguments.number, height or self.metrics.row)
  height = layout.snap(max(height, 0), self.metrics.grid_y)
  local x, y, width = layout.place(self, height, 0)
  return x, y, width, height
end

return layout
