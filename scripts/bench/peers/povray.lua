--- POV-Ray 3.7, which does all the work that luar does on an NFF scene.
local Text = require "scenes.text"
local harness = require "harness"
local triangles = require "scenes.triangles"

local PILOT_SHRINK = 6

local povray = { name = "POV-Ray", installed = harness.installed("povray") }

--- Draws a .pov file as a linear .ppm beside it, on one thread.
---@param source string
---@param size integer
---@param ... string more options
---@return any[] command
function povray.command(source, size, ...)
  return { "povray", "+I" .. source, "+O" .. source .. ".ppm", "+FP", "File_Gamma=1",
    "+W" .. size, "+H" .. size, "+WT1", "-A", "-D", "-V", ... }
end

--- Processor seconds of tracing, by its own report.
---@param command any[]
---@return number
function povray.trace_seconds(command)
  return tonumber(harness.output(command):match("Trace Time:.-([%d.]+) CPU%-seconds")) or 0
end

local function write_setting(text, model, size, depth)
  local height, intensity = 2 * model:half_height(size), model:intensity()
  text:line("#version 3.7;\nglobal_settings { assumed_gamma 1 max_trace_level $ adc_bailout 0 }", depth)
  text:line("camera { location <$> direction z right -$ * x up $ * y sky <$> look_at <$> }",
    model.eye, height, height, model.up, model.target)
  text:line("background { rgb <$> }", model.sky)
  for _, light in ipairs(model.lights) do
    text:line("light_source { <$> rgb <$> * $ }", light.position, light.color, intensity)
  end
  for i, m in ipairs(model.materials) do
    local diffuse = m.diffuse / math.max(1 - m.transmit, 1e-3) -- POV-Ray dims it by what is let through
    text:line("#declare M$ = material { texture { pigment { rgbt <$, $> }", i, m.color, m.transmit)
    text:line("finish { ambient $ diffuse $ phong $ phong_size $ reflection $ } }",
      intensity * diffuse, diffuse, m.specular, m.shine, m.specular)
    text:line(m.transmit > 0 and "interior { ior $ } }" or "}", m.ior)
  end
end

local function write_triangle(text, triangle, ending)
  local p, n = triangle.points, triangle.normals
  if not n then return text:line("triangle { <$>, <$>, <$> $", p[1], p[2], p[3], ending) end
  text:line("smooth_triangle { <$>, <$>, <$>, <$>, <$>, <$> $", p[1], n[1], p[2], n[2], p[3], n[3], ending)
end

local function write_meshes(text, model)
  local meshes = {}
  for _, triangle in ipairs(triangles(model.polygons)) do
    meshes[triangle.material] = meshes[triangle.material] or Text.new(",")
    write_triangle(meshes[triangle.material], triangle, "}")
  end
  for i = 1, #model.materials do
    if meshes[i] then text:line("mesh {\n$\nmaterial { M$ } }", tostring(meshes[i]), i) end
  end
end

local function write_faces(text, model)
  for _, polygon in ipairs(model.polygons) do
    local points, ending = polygon.points, ("material { M%d } }"):format(polygon.material)
    if polygon.normals or #points == 3 then
      for _, triangle in ipairs(triangles{ polygon }) do write_triangle(text, triangle, ending) end
    else
      text:line("polygon { $, <$>", #points + 1, points[#points])
      for _, point in ipairs(points) do text:line(", <$>", point) end
      text:line(ending)
    end
  end
end

local function write(model, job, write_polygons, path)
  local text = Text.new(",")
  write_setting(text, model, job.size, job.depth)
  for _, s in ipairs(model.spheres) do
    text:line("sphere { <$>, $ material { M$ } }", s.center, s.radius, s.material)
  end
  for _, c in ipairs(model.cones) do
    text:line("cone { <$>, $, <$>, $ open material { M$ } }",
      c.from, c.from_radius, c.to, c.to_radius, c.material)
  end
  write_polygons(text, model)
  return text:save(path)
end

--- No one way is quickest on every scene, so a small picture tries faces and meshes with both kinds of tree.
---@type bench.WhittedPeer
function povray.whitted(model, job)
  local sources = { write(model, job, write_faces, job.stem .. ".pov") }
  sources[2] = #model.polygons > 1 and write(model, job, write_meshes, job.stem .. ".meshes.pov") or nil
  local least, command, picture = math.huge, {}, ""
  for _, source in ipairs(sources) do
    for _, tree in ipairs{ "+BM1", "+BM2" } do
      local seconds = povray.trace_seconds(povray.command(source, job.size // PILOT_SHRINK, tree))
      if seconds < least then
        least, command, picture = seconds, povray.command(source, job.size, tree), source .. ".ppm"
      end
    end
  end
  return command, picture
end

return povray
