--- Lines over the viewer's picture: the chosen part's outline, the axes, and the bounding box with its sizes.
local Wireframe = require "luar.app.wireframe"
local core = require "luar.core"
local new_scene = require("luar.scene").new
local render = require "luar.render"
local render_options = require "luar.render.options"
local tables = require "luar.tables"
local tuned = require "luar.viewers.scene.tuned"
local vec3 = require "luar.vec3"

local MOVING_HEIGHT, STILL_HEIGHT = 180, 540 -- pixels of the mask that an outline is taken from
local OUTLINE = 0xffa733ff
local MASK = require("luar.material").matte()
local BOX = { color = "#c9d2e0", opacity = 0.45 }
local AXES = {
  { "x", vec3(1, 0, 0), "#f0605a" }, { "y", vec3(0, 1, 0), "#6fcf5a" }, { "z", vec3(0, 0, 1), "#5a9bf0" },
}

--- By part: a scene with it alone, and its outline from the last place that it was seen from.
local outlines = setmetatable({}, { __mode = "k" })

local function outline_of(app, part, viewport, pixels_high)
  if not outlines[part] then
    outlines[part] = { scene = new_scene{ sky = 0 } }
    outlines[part].scene:add(part:shape():with(MASK):visibility{ camera = true })
  end
  local known = outlines[part]
  local last = known.viewport or {}
  local is_still = last.corner == viewport.corner and last.down == viewport.down and last.eye == viewport.eye
  local height = math.min(is_still and STILL_HEIGHT or MOVING_HEIGHT, pixels_high)
  if is_still and known.height == height then return known.lines end
  local size = { math.ceil(height * app.aspect), height }
  local options = render_options.complete({ size = size, mode = "flat", samples = 4, transparent = true }, {})
  options = tables.merged(options, { quiet = true, shape = { app.aspect, 1 }, filter = "box" })
  local seen_by = app.scene:settings(app.camera).camera or {}
  rawset(known.scene, "subject", app.scene.subject or app.display.extent.subject)
  known.scene.time = app.scene.time
  seen_by = tables.merged(seen_by, { aperture = seen_by.aperture and 0 })
  known.lines = core.contour((render.draw(known.scene, known.scene:settings(seen_by), options)))
  known.viewport, known.height = viewport, height
  return known.lines
end

local function draw_outline(app, ui, part, viewport)
  local lines = outline_of(app, part, viewport, ui.in_cells and ui.height // 8 or STILL_HEIGHT)
  for i = 1, #lines, 4 do
    local x, y = lines[i] * ui.width, lines[i + 1] * ui.height
    local width, height = lines[i + 2] * ui.width - x, lines[i + 3] * ui.height - y
    ui.drawing:line(x, y, width, height + Wireframe.TILT, OUTLINE, 2)
  end
end

--- Each size is written on the edge that is nearest to the eye, or for the height, furthest to the side.
local function draw_bounds(wireframe, viewport, min, max)
  local size, middle = max - min, (min + max) / 2
  local ahead = (viewport.target - viewport.position):unit()
  wireframe:box(middle, size / 2, BOX, BOX)
  for _, axis in ipairs(AXES) do
    local name, along, color = table.unpack(axis)
    local towards = name == "y" and viewport.across or viewport.position - middle - vec3(0, math.huge, 0)
    local corner = vec3(towards.x < 0 and -1 or 1, towards.y < 0 and -1 or 1, towards.z < 0 and -1 or 1)
    local x, y = wireframe:place(middle + size / 2 * corner * (1 - along))
    if x and math.abs(ahead:dot(along)) < 0.99 then wireframe:label(x, y, tuned.number(size[name]), color) end
  end
end

local function draw_axes(ui, wireframe, extent)
  for _, axis in ipairs(AXES) do
    local name, along, color = table.unpack(axis)
    local tip = along * (math.max(extent.max[name], 0) + extent.spacing)
    wireframe:line(vec3(), tip, { color = color, width = 1.5, opacity = 0.8 })
    local x, y = wireframe:place(tip)
    if x then ui:print(name, x + 6, y - ui.line_height, { color = color, bold = true }) end
  end
end

---@param app luar.Viewer
---@param ui luar.Ui
return function(app, ui)
  local selection, extent = app.selection, app.display.extent
  if not (selection or app.settings.shows_grid) then return end
  local viewport = app:viewport()
  if selection then draw_outline(app, ui, selection.part, viewport) end
  if not (app.settings.shows_grid and extent.min) or viewport.ray then return end
  local wireframe = Wireframe.new(ui, viewport)
  draw_axes(ui, wireframe, extent)
  draw_bounds(wireframe, viewport, extent.min, extent.max)
end
