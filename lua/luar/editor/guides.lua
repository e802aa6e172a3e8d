--- What the editor draws over the level: the grid, markers, the selection, the ghost and the cursor.
local Wireframe = require "luar.app.wireframe"
local boxes = require "luar.editor.boxes"
local flags = require "luar.level.flags"
local grid = require "luar.editor.grid"
local picking = require "luar.editor.picking"
local transform = require("luar.core").transform
local vec3 = require "luar.vec3"

local COLORS = {
  ghost = "#7fe3ff", removal = "#ff7b72", selection = "#ffd34d", hover = "#ffffff",
  spawn = "#62d96b", lights = "#ffd9a0", spouts = "#8fd0ff", faint = "#6f86a8",
}
local BODY_HALF = vec3(0.3, 0.85, 0.3)
local MAX_OUTLINES = 200
local IS_FAINT = { mirror = true, glass = true }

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

--- A mirror that reflects only the night cannot be seen, and nor can glass.
local function draw_faint_blocks(app, wireframe)
  local model = app.model
  if not app.faint_blocks or app.faint_blocks.revision ~= model.revision then
    app.faint_blocks = { revision = model.revision }
    for _, block in ipairs(model.document.level.blocks) do
      if IS_FAINT[flags.material_of(block.flags)] then table.insert(app.faint_blocks, block) end
    end
  end
  local tried = 0
  for _, block in ipairs(app.faint_blocks) do
    local offset = block.position - wireframe.eye
    if offset:length() > 0 and wireframe:place(vec3(block.position)) then
      local _, first = picking.block(model.stage, wireframe.eye, offset:unit())
      if first == block then outline(wireframe, "blocks", block, COLORS.faint) end
      tried = tried + 1
      if tried == MAX_OUTLINES then return end
    end
  end
end

--- The size of all that a ghost would add, along the axes of its first block.
local function size_of(ghost)
  local min, max, yaw
  for _, change in ipairs(ghost.changes) do
    local new = not change.old and change.key == "blocks" and change.new
    local pool = change.key == "water" and change.new
    if pool then return ("%g × %g m"):format(math.abs(pool.x1 - pool.x0), math.abs(pool.z1 - pool.z0)) end
    for _, corner in ipairs(new and boxes.corners(block_outline(new)) or {}) do
      yaw = yaw or change.new.yaw or 0
      corner = boxes.turned(corner, -yaw)
      min, max = corner:min(min or corner), corner:max(max or corner)
    end
  end
  return min and ("%g × %g × %g m"):format((((max - min) * 100 + 0.5):floor() / 100):unpack())
end

local function draw_size(ui, wireframe, cursor, ghost)
  local size, x, y = ghost and size_of(ghost), wireframe:place(cursor.position)
  if not (size and x) then return end
  local half = ui:text_width(size) / 2
  wireframe:label(math.min(x + 24 + half, ui.width - 8 - half), y + 24, size, COLORS.ghost)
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
  draw_faint_blocks(app, wireframe)
  if model.cursor and not app.drag then
    draw_cursor(wireframe, model, ghost)
    draw_size(ui, wireframe, model.cursor, ghost)
  end
  for _, thing in ipairs(model.selected) do outline(wireframe, thing.key, thing.entry, COLORS.selection) end
end
