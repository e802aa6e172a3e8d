--- Blender's Cycles, through cycles.py.
local Model = require "scenes.model"
local Text = require "scenes.text"
local harness = require "harness"

local cycles = { name = "Cycles", installed = harness.installed("blender") }

local function write_material(text, m)
  if m.kind ~= "principled" then return text:line("material('$', [$], $)", m.kind, m.color, m.ior or 1) end
  return text:line("principled([$], $, $, $, $, '$', '$', [$], [$])", m.color, m.roughness, m.metallic,
    m.coat, Model.COAT_ROUGHNESS, m.color_map, m.roughness_map, table.unpack(Model.MAP_AXES))
end

local function write_calls(model)
  local text = Text.new(",")
  text:line("view([$], [$], [$], $, [$])", model.eye, model.target, model.up, model.fov, model.sky)
  for _, m in ipairs(model.materials) do write_material(text, m) end
  for _, l in ipairs(model.lamps) do text:line("lamp([$], [$], [$], [$])", l.corner, l.u, l.v, l.radiance) end
  local sun = model.sun
  if sun then text:line("sun([$], [$], $)", sun.direction, sun.irradiance, sun.degrees) end
  local v = model.volume
  if v then
    text:line("cloud($, [$], $, $, $)", v.scale, v.color, v.anisotropy, v.cloud.frequency, v.cloud.octaves)
  end
  for _, s in ipairs(model.spheres) do text:line("sphere([$], $, $)", s.center, s.radius, s.material) end
  for _, polygon in ipairs(model.polygons) do
    text:line("polygon([")
    for _, point in ipairs(polygon.points) do text:line("[$],", point) end
    text:line("], $)", polygon.material)
  end
  for _, m in ipairs(model.meshes) do text:line("mesh('$', '$', $)", m.positions, m.indices, m.material) end
  return text
end

--- From its first report of a sample to its last, which leaves out loading and building.
local function sampling_seconds(log)
  local stamps = {}
  for minutes, seconds in log:gmatch("| Time:(%d+):([%d.]+) [^\n]*| Sample %d") do
    stamps[#stamps + 1] = 60 * minutes + seconds
  end
  return stamps[#stamps] - stamps[1]
end

---@type bench.PathPeer
function cycles.path(model, settings)
  local text, takes, hair = write_calls(model), {}, model.hair
  if hair then
    local path = harness.write(settings.stem .. ".points", hair.points)
    text:line("hair('$', $, $, $)", path, hair.count, hair.radius, hair.material)
  end
  for seed = 1, 2 do
    takes[seed] = { picture = ("%s.cycles%d.exr"):format(settings.stem, seed) }
    text:line("render($, $, $, $, '$')",
      settings.size, settings.samples, settings.depth, seed, takes[seed].picture)
  end
  local logs = harness.output{ "blender", "--background", "--factory-startup", "--threads", 1,
    "--python-exit-code", 1, "--python", "scripts/bench/peers/cycles.py", "--",
    text:save(settings.stem .. ".cycles") }:gmatch("(.-)\nSaved:")
  for _, take in ipairs(takes) do take.seconds = sampling_seconds(logs()) end
  return takes
end

return cycles
