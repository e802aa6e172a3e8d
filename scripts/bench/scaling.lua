--- Scenes that stress one feature each, at a usual size and ten times that: whole processes, on one thread.
--- Usage: make bench BENCH="scaling [SCENE...] [--alone] [--size N]"
local argparse = require "argparse"
local cases = require "scaling.cases"
local harness = require "harness"
local ours = require "peers.ours"
local povray = require "peers.povray"

local PATH_SAMPLES = 4
local POVRAY_PATIENCE = 60 -- seconds

local POVRAY_STAGE = [[
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 12 }
#declare Count = %d;
#declare Chance = function(i, k) { mod(abs(sin(i * k)) * 43758, 1) }
#macro Spot(I) <10 * Chance(I, 1.1) - 5, 3 * Chance(I, 2.3), 10 * Chance(I, 3.7) - 5> #end
#default { pigment { rgb 0.7 } finish { ambient 0.2 diffuse 1 } }
#declare Glass = material {
  texture { pigment { rgbt 1 } finish { reflection { 0, 1 fresnel } conserve_energy } } interior { ior 1.5 }
}
camera { location <3, 8, 11> right -x up y look_at y angle 45 }
background { rgb 0.2 }
plane { y, 0 }
%s
%s
]]
local POVRAY_SUN = "light_source { <-2, 3, 1> * 1000 rgb 2 / pi parallel point_at 0 }"

local parser = argparse("make bench BENCH=scaling", "Time scenes that strain one thing each.")
parser:argument("scene", "All of them by default."):args("*"):choices(cases.names)
parser:flag("--alone", "Leave POV-Ray out.")
parser:option("--size", "The side of the pictures.", "1024", math.tointeger)
local given = parser:parse{ ... }

local function our_seconds(name, count, mode, samples)
  local job = { size = given.size, stem = harness.path(("%s-%d-%s"):format(name, count, mode)) }
  local command = ours.command("scripts/bench/scaling/scene.lua", job, "--trust",
    "--set", "case=" .. name, "--set", "count=" .. count, "--mode", mode, "--samples", samples)
  return harness.time_commands({ command }, 3)[1].seconds
end

--- Its time and how many times ours that is.
local function beside_povray(name, count, seconds)
  local case = cases[name]
  if given.alone or not povray.installed or not case.povray then return "" end
  local source = harness.write(harness.path(("%s-%d.pov"):format(name, count)),
    POVRAY_STAGE:format(count, case.at_night and "" or POVRAY_SUN, case.povray))
  local command = { "sh", "-c", 'timeout --foreground -s KILL "$0" "$@" || [ $? = 137 ]',
    POVRAY_PATIENCE, table.unpack(povray.command(source, given.size, "+L" .. harness.path(""))) }
  local theirs = harness.time_commands({ command }, 1)[1].seconds
  return ("%9.2f %7.1fx%s"):format(theirs, theirs / seconds, theirs >= POVRAY_PATIENCE and " or more" or "")
end

print(("%-12s %8s %8s %8s %8s"):format("Seconds", "Count", "Path", "Whitted", "POV-Ray"))
for _, name in ipairs(given.scene[1] and given.scene or cases.names) do
  for _, count in ipairs{ cases[name].count, 10 * cases[name].count } do
    if cases[name].prepare then cases[name].prepare(count) end
    local path = our_seconds(name, count, "path", PATH_SAMPLES)
    local whitted = our_seconds(name, count, "whitted", 1)
    print(("%-12s %8d %8.3f %8.3f"):format(name, count, path, whitted) .. beside_povray(name, count, whitted))
  end
end
