--- Five-octave marble, on one core: as a tape, as hand-vectorised C, called from Lua, and as POV-Ray's
--- function pigment; then what it adds to a whole render, and how long functions take to compile and to check
--- for changes.
--- Usage: make bench BENCH=marble
local compiler = require "luar.compiler"
local harness = require "harness"
local luar = require "luar"
local povray = require "peers.povray"
local program = require "luar.program"

local SIDE, REPEATS, ROUNDS, WALL_SIDE = 64, 200, 15, 2048

local function shade(p, turbulence)
  local t = 0.5 + 0.5 * math.sin(4 * p.x + 6 * turbulence)
  if t < 0.1 then t = 0.0 end
  return luar.pattern.mix({ 0.2, 0.1, 0.1 }, { 0.9, 0.9, 0.8 }, t)
end

local function marble(p)
  local turbulence = 0
  for octave = 0, 4 do turbulence = turbulence + luar.noise.perlin(p * 2 ^ octave) / 2 ^ octave end
  return shade(p, turbulence)
end

local function marble_by_fbm(p)
  return shade(p, luar.noise.fbm(p, 5))
end

local function chessboard(p)
  if (math.floor(p.x) + math.floor(p.z)) % 2 == 0 then return { 0.8, 0.7, 0.5 } end
  return { 0.2, 0.08, 0.03 }
end

local points, inputs = {}, { "", "", "" }
for i = 0, SIDE * SIDE - 1 do points[i + 1] = luar.vec3(i % SIDE / 8, i // SIDE / 8, 0.3) end
for k, axis in ipairs{ "x", "y", "z" } do
  for _, point in ipairs(points) do inputs[k] = inputs[k] .. string.pack("f", point[axis]) end
end

local function tape_nanoseconds(fn, isa)
  local tape = program.new(fn, "color")
  local options = { isa = isa, repeats = REPEATS }
  return harness.least_seconds(ROUNDS, tape.run, tape, #points, inputs, options) / REPEATS / #points * 1e9
end

local POVRAY_WALL = [[
#version 3.7;
#include "functions.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 0, -8> right x up y look_at 0 }
light_source { <3, 4, -9> rgb 1 }
plane { z, 0.3 pigment { %s } }
]]

local function povray_seconds(pigment)
  local source = harness.write(harness.path("wall.pov"), POVRAY_WALL:format(pigment))
  return harness.least(3, povray.trace_seconds, povray.command(source, WALL_SIDE))
end

local function povray_nanoseconds()
  local octaves = {}
  for i = 0, 4 do octaves[i + 1] = ("f_noise3d(x * S, y * S, z * S) / S"):gsub("S", 1 << i) end
  local pigment = ("function { 0.5 + 0.5 * sin(4 * x + 6 * (%s)) }"):format(table.concat(octaves, " + "))
    .. " color_map { [0 rgb <.2, .1, .1>] [1 rgb <.9, .9, .8>] }"
  return (povray_seconds(pigment) - povray_seconds("rgb <.8, .5, .3>")) / WALL_SIDE ^ 2 * 1e9
end

local function wall_nanoseconds(color)
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 8 }, fov = 53 } }
  scene:add(luar.plane{
    point = { 0, 0, -0.3 }, normal = { 0, 0, 1 }, material = luar.material.matte{ color = color },
  })
  scene:add(luar.light.point{ position = { 3, 4, 9 }, intensity = 200 })
  local options = { size = { WALL_SIDE, WALL_SIDE }, mode = "whitted", samples = 1, threads = 1 }
  return harness.least_seconds(7, scene.render, scene, options) / WALL_SIDE ^ 2 * 1e9
end

local function refresh_milliseconds(count)
  local programs = {}
  for i = 1, count do programs[i] = program.new(function(p) return marble(p) * (i / count) end, "color") end
  return harness.least_seconds(ROUNDS, function()
    for _, each in ipairs(programs) do each:refresh() end
  end) * 1e3
end

print("ns a point     marble   by fbm   hand C    ratio   chessboard")
local quickest = math.huge
for _, isa in ipairs(luar.isas()) do
  local tape, by_hand = tape_nanoseconds(marble, isa), harness.figures{ harness.program("marble-" .. isa) }
  local by_fbm, squares = tape_nanoseconds(marble_by_fbm, isa), tape_nanoseconds(chessboard, isa)
  print(("%-12s %8.2f %8.2f %8.2f %8.2f %12.2f")
    :format(isa, tape, by_fbm, by_hand, tape / by_hand, squares))
  quickest = math.min(quickest, tape)
end

print(("called from Lua: %.0f ns a point"):format(harness.least_seconds(3, function()
  for _, point in ipairs(points) do marble(point) end
end) / #points * 1e9))

for _, case in ipairs{
  { "marble", marble }, { "chessboard", chessboard }, { "pattern.wood", luar.pattern.wood() },
} do
  print(("compiling %s: %.2f ms"):format(case[1], harness.least_seconds(ROUNDS, function()
    compiler.compile(case[2], "color")
  end) * 1e3))
end
print(("finding 1,000 different functions unchanged: %.2f ms"):format(refresh_milliseconds(1000)))

local plain, marbled = wall_nanoseconds{ 0.8, 0.5, 0.3 }, wall_nanoseconds(marble)
print(("a lit wall: %.1f ns a pixel, and %.1f more in marble"):format(plain, marbled - plain))
if harness.present{ povray }[1] then
  local theirs = povray_nanoseconds()
  print(("POV-Ray's function pigment: %.0f ns more, %.1f times the tape"):format(theirs, theirs / quickest))
end
