--- Text and extrusions beside POV-Ray's `text` and `prism`, as whole processes, so luar's meshing counts.
local Text = require "scenes.text"
local harness = require "harness"
local luar = require "luar"
local ours = require "peers.ours"
local povray = require "peers.povray"

local FOV, TARGET = 40, 15
local EYE, LIGHT, WALL = { 1, 0.8, 3 }, { -0.4, 0.6, 0.7 }, -0.02
local FONT = "/usr/share/povray-3.7/include/timrom.ttf"

--- Writes each shape in both languages.
---@class bench.OutlineWriter
---@field lua bench.Text
---@field pov bench.Text
local Writer = {}
Writer.__index = Writer

--- POV-Ray's has only one line.
function Writer:text(lines, size, depth, x, y)
  self.lua:line('add(luar.text{ text = "$", font = "$", size = $, depth = $ }:translate($, $, 0))',
    table.concat(lines, "\\n"), FONT, size, depth, x, y)
  local spacing = -luar.text{ text = "\nH", font = FONT, size = size }:bounds().y
  for i, line in ipairs(lines) do
    self.pov:line('text { ttf "$" "$" $, 0 scale <$, $, 1> translate <$, $, 0> }',
      FONT, line, depth, size, size, x, y - (i - 1) * spacing)
  end
end

--- With `is_curved`, each three points after the first are a cubic. The last point is the first again.
function Writer:prism(contours, is_curved, depth, x, y)
  local data, listed = Text.new(" "), Text.new(",")
  for _, points in ipairs(contours) do
    for i, point in ipairs(points) do
      data:line("$ $", i == 1 and "M" or i == 2 and is_curved and "C" or "", point)
      listed:line(", <$>", point)
      if is_curved and i % 3 == 1 and i > 1 and i < #points then listed:line(", <$>", point) end
    end
  end
  self.lua:line("add(luar.extrude{ outline = [[$]], depth = $ }:translate($, $, 0))",
    tostring(data), depth, x, y)
  self.pov:line("prism { $ 0, $, $ $ matrix <1,0,0, 0,0,1, 0,1,0, $,$,0> }",
    is_curved and "bezier_spline" or "linear_spline", depth, #listed, tostring(listed), x, y)
end

local function ring(count, radius_at)
  local points = {}
  for i = 0, count do
    local angle, radius = 2 * math.pi * (i % count) / count, radius_at(i % count)
    points[i + 1] = { radius * math.cos(angle), radius * math.sin(angle) }
  end
  return points
end

local function title(writer)
  writer:text({ "Sphinx of", "black quartz", "judge my", "vow & go" }, 0.45, 0.15, -1.1, 0.65)
end

local function page(writer)
  local lines = {}
  for line = 1, 24 do
    local letters = {}
    for i = 1, 54 do letters[i] = i % 6 == 0 and " " or string.char(math.random(97, 122)) end
    lines[line] = table.concat(letters)
  end
  writer:text(lines, 0.09, 0.03, -1.1, 1.05)
end

local function gears(writer)
  local teeth = ring(144, function(i) return i % 4 < 2 and 0.3 or 0.26 end)
  local outline = { teeth, ring(32, function() return 0.1 end) }
  for i = 0, 15 do writer:prism(outline, false, 0.1, 0.62 * (i % 4 - 1.5), 0.62 * (i // 4 - 1.5)) end
end

local function flowers(writer)
  for i = 0, 8 do
    local petals = ring(3 * (7 + i), function(k) return k % 3 == 0 and 0.2 or 0.47 end)
    local heart = ring(12, function(k) return k % 3 == 0 and 0.1 or 0.114 end)
    writer:prism({ petals, heart }, true, 0.12, 0.8 * (i % 3 - 1), 0.8 * (i // 3 - 1))
  end
end

local WORKS = {
  { name = "Text", { name = "title", write = title }, { name = "page", write = page } },
  { name = "Extrusions", { name = "cogs", write = gears }, { name = "flowers", write = flowers } },
}

--- Gives the command that draws it, for luar and then for POV-Ray.
local function write_scene(scene, size)
  local writer = setmetatable({ lua = Text.new(","), pov = Text.new(",") }, Writer)
  local stem = harness.path(scene.name)
  local lua, pov, height = writer.lua, writer.pov, 2 * math.tan(math.rad(FOV / 2))
  lua:line('local luar = require "luar"\nlocal matte = luar.material.matte{ color = 0.7 }')
  lua:line("local scene = luar.scene{ camera = { eye = { $ }, target = { 0, 0, 0 }, fov = $ } }", EYE, FOV)
  lua:line("scene.sky, scene.ambient = 0, 0\nlocal function add(shape) scene:add(shape:with(matte)) end")
  lua:line("scene:add(luar.light.sun{ direction = { $ }, intensity = math.pi })", LIGHT)
  lua:line("add(luar.plane{ point = { 0, 0, $ }, normal = { 0, 0, 1 } })", WALL)
  pov:line("#version 3.7;\nglobal_settings { assumed_gamma 1 }")
  pov:line("#default { pigment { rgb 0.7 } finish { ambient 0 diffuse 1 } }")
  pov:line("camera { location <$> direction z right -$ * x up $ * y look_at 0 }", EYE, height, height)
  pov:line("light_source { <$> * 1e4 rgb 1 }\nplane { z, $ }", LIGHT, WALL)
  math.randomseed(1)
  scene.write(writer)
  lua:line("return scene")
  local job = { stem = stem, size = size }
  return ours.command(lua:save(stem .. ".lua"), job, "--mode", "whitted", "--samples", 1),
    povray.command(pov:save(stem .. ".pov"), size)
end

---@type bench.Row
return function(options, sheet)
  if not harness.present{ povray }[1] then return end
  if not harness.exists(FONT) then return print(FONT .. " is not installed.") end
  sheet:line("Seconds", "luar", "POV-Ray", "Over POV-Ray")
  for _, work in ipairs(WORKS) do
    local ratios = {}
    for i, scene in ipairs(options.pick(work)) do
      local runs = harness.time_commands({ write_scene(scene, options.size(2048)) }, options.rounds(3))
      ratios[i] = runs[2].seconds / runs[1].seconds
      sheet:line(scene.name, runs[1].seconds, runs[2].seconds, sheet.times(ratios[i]))
    end
    sheet:verdict{ work = work.name, beside = povray.name, ratios = ratios, each = TARGET }
  end
end
