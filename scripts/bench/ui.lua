--- Building and painting a busy panel, with a window and a status line, on each kind of canvas.
--- Usage: make bench BENCH=ui
local harness = require "harness"
local toolkit = require "luar.ui"

local ROUNDS = 300

local function overlay(ui, steppers)
  ui:panel("side", { dock = "left", width = 272 }, function()
    ui:row(3, function()
      for tool = 1, 12 do ui:button("Tool " .. tool, { selected = tool == 2 }) end
    end)
    for index = 1, 3 do
      ui:checkbox("Snap to the grid", index == 1)
      ui:slider("Roughness", index / 4)
    end
    ui:swatch("Colour", "#c8502e")
    for index = 1, steppers do ui:stepper("Height", index / 4, { step = 0.25, min = 0 }) end
  end)
  ui:window("Help", function() ui:text(("Click once to drop an anchor, and again to build. "):rep(4)) end)
  ui:status("Drag to orbit", "12.4 ms · 4 rays · depth 6")
end

local function measure(name, canvas, scale, steppers)
  local ui, build, paint = toolkit.new(), math.huge, math.huge
  local function lay_out()
    ui:begin(canvas, scale)
    overlay(ui, steppers)
    ui:finish()
  end
  for _ = 1, ROUNDS do
    build = math.min(build, harness.seconds(lay_out))
    paint = math.min(paint, harness.seconds(ui.paint, ui, canvas))
  end
  print(("%-28s build %6.3f ms   paint %6.3f ms"):format(name, 1000 * build, 1000 * paint))
end

measure("1280x720", toolkit.frame(1280, 720), 1, 12)
measure("2560x1440 at scale 2", toolkit.frame(2560, 1440), 2, 12)
measure("200x50 cells", toolkit.cells(200, 50), 1, 12)
measure("1280x720, 120 steppers", toolkit.frame(1280, 720), 1, 120)
measure("1280x720, 1200 steppers", toolkit.frame(1280, 720), 1, 1200)
