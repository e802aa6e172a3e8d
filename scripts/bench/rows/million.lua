--- A million spheres in a cube, from a script through to a picture.
local harness = require "harness"
local ours = require "peers.ours"
local povray = require "peers.povray"
local tachyon = require "peers.tachyon"

local SIZE = 64

local SCENE = [[
local luar = require "luar"
local scene = luar.scene{ camera = { eye = { 50, 50, 250 }, target = { 50, 50, 50 }, fov = 53 } }
local white = luar.material.matte{ color = 1 }
scene:add(luar.light.sun{ direction = { 2, 3, 3 } })
%s
return scene
]]

local LOOP = [[
for i = 0, 999999 do
  scene:add(luar.sphere{ center = { i % 100, i // 100 % 100, i // 10000 }, radius = 0.3, material = white })
end]]

local BULK = [[
local centers = {}
for i = 0, 999999 do
  centers[3 * i + 1], centers[3 * i + 2], centers[3 * i + 3] = i % 100, i // 100 % 100, i // 10000
end
scene:add(luar.spheres{ centers = centers, radius = 0.3, material = white })]]

local POVRAY_LOOP = [[
#version 3.7;
global_settings { assumed_gamma 1 }
#default { pigment { rgb 1 } }
camera { location <50, 50, 250> right -x up y look_at 50 }
light_source { <2, 3, 3> * 1000 rgb 1 }
#for (I, 0, 999999)
  sphere { <mod(I, 100), mod(div(I, 100), 100), div(I, 10000)>, 0.3 }
#end
]]

local function write_nff(path)
  local lines = {
    "v\nfrom 50 50 250\nat 50 50 50\nup 0 1 0\nangle 53\nhither 1\nresolution 64 64",
    "l 2000 3000 3000\nf 1 1 1 1 0 1 0 1",
  }
  for i = 0, 999999 do lines[i + 3] = ("s %d %d %d 0.3"):format(i % 100, i // 100 % 100, i // 10000) end
  return harness.write(path, table.concat(lines, "\n") .. "\n")
end

local function our_command(source)
  return (ours.command(source, { stem = source, size = SIZE }, "--mode", "whitted", "--samples", 1))
end

local function scripted(name, filling)
  return our_command(harness.write(harness.path(name .. ".lua"), SCENE:format(filling)))
end

---@type bench.Row
return function(options, sheet)
  local function measure(names, commands)
    local runs = harness.time_commands(commands, options.rounds(3))
    for i, run in ipairs(runs) do sheet:line(names[i], run.seconds, run.mebibytes) end
    return table.unpack(runs)
  end
  if not harness.present{ povray, tachyon }[1] then return end
  sheet:line("A million spheres", "Seconds", "Peak MiB")
  if povray.installed then
    local source = harness.write(harness.path("million.pov"), POVRAY_LOOP)
    local loop, theirs = measure({ "luar, in a loop", "POV-Ray, in a loop" },
      { scripted("million_loop", LOOP), povray.command(source, SIZE) })
    for _, cost in ipairs{ { "time", "seconds" }, { "memory", "mebibytes" } } do
      sheet:verdict{
        work = "A million spheres in a loop, " .. cost[1], beside = "POV-Ray",
        ratios = { theirs[cost[2]] / loop[cost[2]] }, each = 4,
      }
    end
  end
  if tachyon.installed then
    local source = write_nff(harness.path("million.nff"))
    local bulk, _, theirs = measure({ "luar, in one call", "luar, from NFF", "Tachyon, from NFF" },
      { scripted("million_bulk", BULK), our_command(source), tachyon.command(source, SIZE) })
    sheet:verdict{
      work = "A million spheres in one call", beside = "Tachyon",
      ratios = { theirs.seconds / bulk.seconds }, each = 2,
    }
  end
end
