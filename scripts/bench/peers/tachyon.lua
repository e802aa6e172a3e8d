--- Tachyon. It has no refraction, and its cones are cylinders.
local Text = require "scenes.text"
local harness = require "harness"
local triangles = require "scenes.triangles"

local tachyon = { name = "Tachyon", installed = harness.installed("tachyon") }

--- Draws a file as a linear .ppm beside it, on one thread.
---@param source string
---@param size integer
---@return any[] command
function tachyon.command(source, size)
  return { "tachyon", source, "-res", size, size, "-numthreads", 1, "-shade_phong",
    "-format", "PPM", "-o", source .. ".ppm" }
end

local function left_handed(v)
  return { -v.x, v.y, v.z }
end

local function write_setting(text, model, job)
  local intensity = model:intensity()
  text:line("BEGIN_SCENE RESOLUTION $ $", job.size, job.size)
  text:line("CAMERA ZOOM $ ASPECTRATIO 1 ANTIALIASING 0 RAYDEPTH $ CENTER $ VIEWDIR $ UPDIR $ END_CAMERA",
    0.5 / model:half_height(job.size), job.depth,
    left_handed(model.eye), left_handed(model.target - model.eye), left_handed(model.up))
  text:line("BACKGROUND $", model.sky)
  for _, light in ipairs(model.lights) do
    text:line("LIGHT CENTER $ RAD 0 COLOR $ $ $", left_handed(light.position),
      intensity * light.color[1], intensity * light.color[2], intensity * light.color[3])
  end
  for i, m in ipairs(model.materials) do
    text:line("TEXDEF M$ AMBIENT $ DIFFUSE $ SPECULAR $ OPACITY $",
      i, intensity * m.diffuse, m.diffuse, m.specular, 1 - m.transmit)
    text:line("PHONG PLASTIC $ PHONG_SIZE $ COLOR $ TEXFUNC 0", m.specular, m.shine, m.color)
  end
end

--- Backwards, since the world is mirrored.
local function write_corners(text, template, corners)
  text:line(template, left_handed(corners[3]), left_handed(corners[2]), left_handed(corners[1]))
end

--- In its own format, since its NFF reader draws another picture.
---@type bench.WhittedPeer
function tachyon.whitted(model, job)
  local text = Text.new(" ")
  write_setting(text, model, job)
  for _, s in ipairs(model.spheres) do
    text:line("SPHERE CENTER $ RAD $ M$", left_handed(s.center), s.radius, s.material)
  end
  for _, c in ipairs(model.cones) do
    text:line("FCYLINDER BASE $ APEX $ RAD $ M$",
      left_handed(c.from), left_handed(c.to), (c.from_radius + c.to_radius) / 2, c.material)
  end
  for _, triangle in ipairs(triangles(model.polygons)) do
    write_corners(text, triangle.normals and "STRI V0 $ V1 $ V2 $" or "TRI V0 $ V1 $ V2 $", triangle.points)
    if triangle.normals then write_corners(text, "N0 $ N1 $ N2 $", triangle.normals) end
    text:line("M$", triangle.material)
  end
  text:line("END_SCENE")
  local source = text:save(job.stem .. ".tachyon")
  return tachyon.command(source, job.size), source .. ".ppm"
end

return tachyon
