--- What the editor draws over the level: the grid, markers, the selection, the ghost and the cursor.
local Wireframe = require "luar.app.wireframe"
local grid = require "luar.editor.grid"
local picking = require "luar.editor.picking"
local transform = require("luar.core").transform
local vec3 = require "luar.vec3"

local COLORS = {
  ghost = "#7fe3ff", removal = "#ff7b72", selection = "#ffd34d", hover = "#ffffff",
  spawn = "#62d96b", lights = "#ffd9a0", spouts = "#8fd0ff",
}
local BODY_HALF = vec3(0.3, 0.85, 0.3)
local MAX_OUTLINES = 200

local function block_outline(block)
  local half = block.half
  if block.shape == "sphere" then half = { half[1], half[1], half[1] } end
  if block.shape == "plane" then half = { 1, 0, 1 } end
  return { position = block.position, half = half, yaw = block.yaw }
end

local function draw_box(wireframe, box, color)
  local turn = transform.rotate(math.deg(box.yaw or 0), { 0, 1, 0 })
  local near, far = { color = color, width = 1.5 }, { color = color, opacity = 0.3 }
  wireframe:box(vec3(box.position), vec3(box.half), near, far, turn)
end

local function ring(wireframe, entry, color)
  wireframe:dot(picking.marker_place(entry, wireframe.eye), color, 9, 2)
end

--- By the level's key.
local OUTLINES = {
  blocks = function(wireframe, block, color) draw_box(wireframe, block_outline(block), color) end,
  water = function(wireframe, water, color)
    draw_box(wireframe, {
      position = { (water.x0 + water.x1) / 2, water.level, (water.z0 + water.z1) / 2 },
      half = { math.abs(water.x1 - water.x0) / 2, 0, math.abs(water.z1 - water.z0) / 2 },
    }, color)
  end,
  spawn = function(wireframe, feet, color)
    local position = vec3(0, BODY_HALF.y, 0) + feet
    if (position - wireframe.eye):length() < 2 then return end
    draw_box(wireframe, { position = position, half = { BODY_HALF:unpack() } }, color)
  end,
  lights = ring,
  spouts = ring,
}

local function outline(wireframe, key, entry, color)
  if OUTLINES[key] then OUTLINES[key](wireframe, entry, color) end
end

local function draw_markers(wireframe, model)
  local level = model.document.level
  outline(wireframe, "spawn", level.spawn, COLORS.spawn)
  for _, key in ipairs{ "lights", "spouts" } do
    for _, entry in ipairs(level[key]) do
      local place = picking.marker_place(entry, wireframe.eye)
      if wireframe:place(place) and picking.shows(model.stage, entry, wireframe.eye) then
        wireframe:dot(place, COLORS[key], 4)
      end
    end
  end
end

local function draw_cursor(wireframe, model, ghost)
  local cursor, anchor = model.cursor, model.anchor
  local hovered = model.tool.picks and cursor.thing
  if hovered then outline(wireframe, hovered.key, hovered.entry, COLORS.hover) end
  for i = 1, math.min(ghost and #ghost.changes or 0, MAX_OUTLINES) do
    local change = ghost.changes[i]
    outline(wireframe, change.key, change.new or change.old, change.new and COLORS.ghost or COLORS.removal)
  end
  if anchor then wireframe:dot(anchor.position, COLORS.ghost, 4) end
  if model.tool.picks then return end
  wireframe:line(cursor.position, cursor.position + cursor.normal * 0.3, { color = COLORS.hover })
  wireframe:dot(cursor.position, COLORS.hover, 3)
end

local function draw_grid(app, ui, wireframe)
  local model, fly_camera = app.model, app.fly_camera
  local view = ("%s %g %g %d %g"):format(fly_camera.eye, fly_camera.yaw, fly_camera.pitch, model.revision,
    app.aspect)
  if view ~= app.grid.view then
    app.grid = { view = view, lines = grid(app.scene, wireframe, model.facing, ui.in_cells and 2 or 1) }
  end
  for _, line in ipairs(app.grid.lines) do wireframe:line(table.unpack(line)) end
end

---@param app luar.Editor
---@param ui luar.Ui
---@param ghost? luar.editor.Draft
return function(app, ui, ghost)
  local wireframe, model = Wireframe.new(ui, app:viewport()), app.model
  if model.settings.grid then draw_grid(app, ui, wireframe) end
  draw_markers(wireframe, model)
  if model.cursor then draw_cursor(wireframe, model, ghost) end
  if model.selection then outline(wireframe, model.selection.key, model.selection.entry, COLORS.selection) end
end
