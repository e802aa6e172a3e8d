--- Tubes and a height field beside POV-Ray's own, in plastic under one light, with shadows.
local Text = require "scenes.text"
local harness = require "harness"
local luar = require "luar"
local povray = require "peers.povray"

local vec3 = luar.vec3
local FOV, LIGHT, TARGET = 40, vec3(-0.6, 0.5, 0.4), 15
local TUBES, HEIGHT_FIELD = "Tubes", "A height field of 2048²"

local function write_sweep(text, kind, points, radius)
  text:line("sphere_sweep { $ $", kind, #points)
  for _, point in ipairs(points) do text:line(", <$>, $", point, radius) end
  text:line("}")
end

--- POV-Ray's spline reaches neither its first point nor its last, so a ring repeats three.
local function knot(text)
  local points = {}
  for i = 1, 27 do
    local t = 2 * math.pi * i / 24
    local x, y = math.sin(t) + 2 * math.sin(2 * t), math.cos(t) - 2 * math.cos(2 * t)
    points[i] = vec3(x, y, math.sin(3 * t)) / 3
  end
  write_sweep(text, "cubic_spline", points, 0.15)
  return luar.tube{ points = table.move(points, 1, 24, 1, {}), radius = 0.15, smooth = true, closed = true }
end

local function random_offset()
  return vec3(math.random(), math.random(), math.random()) - 0.5
end

--- They are short, since POV-Ray tries every segment of a sweep whose box it enters.
local function pipes(text)
  local all = {}
  for _ = 1, 2000 do
    local points = { random_offset() * 2 }
    for i = 2, 4 do points[i] = points[i - 1] + random_offset() / 4 end
    write_sweep(text, "linear_spline", points, 0.015)
    table.move(points, 1, #points, #all + 1, all)
  end
  return luar.tubes{ points = all, counts = 4, radius = 0.015 }
end

local function mountains(text)
  local SIDE, WIDTH, HEIGHT = 2048, 6, 1.2
  local rows, floats = {}, {}
  for z = 1, SIDE do
    local codes = {}
    for x = 1, SIDE do
      codes[x] = math.floor(32768 + 20000 * luar.noise.fbm(vec3(x, 100, z) * (6 / SIDE), 8))
    end
    rows[z] = (">" .. ("H"):rep(SIDE)):pack(table.unpack(codes))
    floats[z] = ("f"):rep(SIDE):pack(table.unpack(codes))
  end
  local header = ("P5\n%d %d\n65535\n"):format(SIDE, SIDE)
  local path = harness.write(harness.path("mountains.pgm"), header .. table.concat(rows))
  text:line('height_field { pgm "$" smooth translate -0.5 scale <$, $, -$> }', path, WIDTH, HEIGHT, WIDTH)
  local heights = luar.array("float", table.concat(floats))
  return luar.heightfield{ height = heights, resolution = SIDE, size = WIDTH, scale = HEIGHT / 65535 }
    :translate(0, -HEIGHT / 2, 0)
end

local SCENES = {
  { name = "knot", make = knot, work = TUBES, eye = vec3(0, 0.5, 3.4) },
  { name = "pipes", make = pipes, work = TUBES, eye = vec3(1, 1, 3.4) },
  { name = "mountains", make = mountains, work = HEIGHT_FIELD, eye = vec3(0, 1.3, 2.9) },
}

--- Gives the processor seconds of each.
local function race(case, size, rounds)
  local text, stem = Text.new(","), harness.path(case.name)
  local height = 2 * math.tan(math.rad(FOV / 2))
  text:line("#version 3.7;\nglobal_settings { assumed_gamma 1 }")
  text:line("#default { pigment { rgb 0.7 } finish { ambient 0 diffuse 1 phong 0.3 } }")
  text:line("camera { location <$> direction z right -$ * x up $ * y look_at 0 }", case.eye, height, height)
  text:line("light_source { <$> * 1e4 rgb 1 }", LIGHT)
  math.randomseed(1)
  local scene = luar.scene{ camera = { eye = case.eye, target = { 0, 0, 0 }, fov = FOV }, sky = 0 }
  scene:add(case.make(text):with(luar.material.plastic{ color = 0.7 }))
  scene:add(luar.light.sun{ direction = LIGHT, intensity = math.pi })
  local options = { size = { size, size }, mode = "whitted", samples = 1, threads = 1 }
  local ours = harness.least(rounds, harness.processor_seconds, scene.render, scene, options)
  scene:render(options):save(stem .. ".luar.png")
  return ours, povray.trace_seconds(povray.command(text:save(stem .. ".pov"), size))
end

---@type bench.Row
return function(options, sheet)
  if not harness.present{ povray }[1] then return end
  sheet:line("Seconds of tracing", "luar", "POV-Ray", "Ratio")
  local ratios = { [TUBES] = {}, [HEIGHT_FIELD] = {} }
  for _, case in ipairs(options.pick(SCENES)) do
    local ours, theirs = race(case, options.size(1024), options.rounds(3))
    sheet:line(case.name, ours, theirs, sheet.times(theirs / ours))
    table.insert(ratios[case.work], theirs / ours)
  end
  for _, work in ipairs{ TUBES, HEIGHT_FIELD } do
    sheet:verdict{ work = work, beside = povray.name, ratios = ratios[work], each = TARGET }
  end
end
