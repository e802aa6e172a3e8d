--- What the editor draws over the level: the grid, markers, the selection, the ghost and the cursor.
local Sketch = require "luar.editor.sketch"
local grid = require "luar.editor.grid"
local picking = require "luar.editor.picking"
local vec3 = require "luar.vec3"

local COLORS = {
  ghost = "#7fe3ff", doomed = "#ff7b72", selection = "#ffd34d", hover = "#ffffff",
  spawn = "#62d96b", lights = "#ffd9a0", spouts = "#8fd0ff",
}
local BODY_HALF = vec3(0.3, 0.85, 0.3)
local MOST_OUTLINES = 200

local function block_outline(block)
  local half = block.half
  if block.shape == "sphere" then half = { half[1], half[1], half[1] } end
  if block.shape == "plane" then half = { 1, 0, 1 } end
  return { position = block.position, half = half, yaw = block.yaw }
end

local function ring(sketch, entry, color)
  sketch:dot(picking.marker_place(entry, sketch.eye), color, 9, 2)
end

--- By the level's key.
local OUTLINES = {
  blocks = function(sketch, block, color) sketch:box(block_outline(block), color) end,
  water = function(sketch, water, color)
    sketch:box({
      position = { (water.x0 + water.x1) / 2, water.level, (water.z0 + water.z1) / 2 },
      half = { math.abs(water.x1 - water.x0) / 2, 0, math.abs(water.z1 - water.z0) / 2 },
    }, color)
  end,
  spawn = function(sketch, feet, color)
    local position = vec3(0, BODY_HALF.y, 0) + feet
    if (position - sketch.eye):length() < 2 then return end
    sketch:box({ position = position, half = { BODY_HALF:unpack() } }, color)
  end,
  lights = ring,
  spouts = ring,
}

local function outline(sketch, key, entry, color)
  if OUTLINES[key] then OUTLINES[key](sketch, entry, color) end
end

local function draw_markers(sketch, bench)
  local level = bench.document.level
  outline(sketch, "spawn", level.spawn, COLORS.spawn)
  for _, key in ipairs{ "lights", "spouts" } do
    for _, entry in ipairs(level[key]) do
      local place = picking.marker_place(entry, sketch.eye)
      if sketch:place(place) and picking.shows(bench.stage, entry, sketch.eye) then
        sketch:dot(place, COLORS[key], 4)
      end
    end
  end
end

local function draw_cursor(sketch, bench, ghost)
  local cursor, anchor = bench.cursor, bench.anchor
  local hovered = bench.tool.picks and cursor.thing
  if hovered then outline(sketch, hovered.key, hovered.entry, COLORS.hover) end
  for i = 1, math.min(ghost and #ghost.changes or 0, MOST_OUTLINES) do
    local change = ghost.changes[i]
    outline(sketch, change.key, change.new or change.old, change.new and COLORS.ghost or COLORS.doomed)
  end
  if anchor then sketch:dot(anchor.position, COLORS.ghost, 4) end
  if bench.tool.picks then return end
  sketch:line(cursor.position, cursor.position + cursor.normal * 0.3, { color = COLORS.hover })
  sketch:dot(cursor.position, COLORS.hover, 3)
end

local function draw_grid(app, ui, sketch)
  local bench, flight = app.bench, app.flight
  local view = ("%s %g %g %d %g"):format(flight.eye, flight.yaw, flight.pitch, bench.revision, app.aspect)
  if view ~= app.grid.view then
    app.grid = { view = view, lines = grid(app.scene, sketch, bench.facing, ui.in_cells and 2 or 1) }
  end
  for _, line in ipairs(app.grid.lines) do sketch:line(table.unpack(line)) end
end

---@param app luar.Editor
---@param ui luar.Ui
---@param ghost? luar.editor.Draft
return function(app, ui, ghost)
  local sketch, bench = Sketch.new(ui, app:viewport()), app.bench
  if bench.settings.grid then draw_grid(app, ui, sketch) end
  draw_markers(sketch, bench)
  if bench.cursor then draw_cursor(sketch, bench, ghost) end
  if bench.selection then outline(sketch, bench.selection.key, bench.selection.entry, COLORS.selection) end
end
