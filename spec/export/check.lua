--- `make check-export`. Takes a folder to work in, and how many random booleans to export.
local chess = require "luar.chess"
local exported_solids = require "spec.support.exported_solids"
local shell = require "spec.support.shell"

local LINES = 1000 -- through each solid, for its volume
local OPENSCAD_STRIDE = 10 -- it takes seconds for each mesh

io.stdout:setvbuf("line")
local folder, count = arg[1], tonumber(arg[2])
local paths, for_openscad, faults, worst = {}, {}, 0, 0

local function complain(name, fault)
  print(("%s: %s"):format(name, fault))
  faults = faults + 1
end

local function take(path, report, goes_to_openscad)
  if not report then return end
  if report.fault then return complain(path, report.fault) end
  worst = math.max(worst, math.abs(report.volume_error))
  table.insert(paths, shell.quote(path))
  if goes_to_openscad then table.insert(for_openscad, path) end
end

for _, name in ipairs{ "pawn", "rook", "knight", "bishop", "queen", "king" } do
  local path, piece = ("%s/%s.stl"):format(folder, name), chess[name]()
  local report = exported_solids.check(piece, nil, path, 10 * LINES)
  print(("%-7s %6d triangles, %.2f s of processor time, volume %+.2f%%")
    :format(name, report.triangles, report.seconds, 100 * report.volume_error))
  take(path, report, true)
end
for seed = 1, count do
  local path, shape, solid = ("%s/%d.stl"):format(folder, seed), exported_solids.make(seed)
  take(path, exported_solids.check(shape, solid, path, LINES), seed % OPENSCAD_STRIDE == seed // 100 % 2)
end
print(("%d meshes are closed, and their volumes are within %.2f%%."):format(#paths, 100 * worst))

local BLENDER = "blender -b --factory-startup --python-exit-code 1 -P spec/export/in_blender.py"
if not os.execute(BLENDER .. " -- " .. table.concat(paths, " ")) then complain("Blender", "it failed") end

-- Only a boolean makes OpenSCAD build a solid from what it imports.
for _, path in ipairs(for_openscad) do
  local text = ('difference() { import("%s"); translate([0.01, 0.02, 0.03]) cube(0.33); }')
    :format(path:match("[^/]*$"))
  assert(assert(io.open(folder .. "/cut.scad", "w")):write(text)):close()
  local said = shell.output(("cd %s && openscad -o cut.off cut.scad 2>&1"):format(shell.quote(folder)))
  local fault = said:match("ERROR[^\n]*") or said:match("WARNING[^\n]*")
  if fault or not said:find("Simple: +yes") then complain(path, "OpenSCAD: " .. (fault or said)) end
end
print(("OpenSCAD has cut %d of them. There were %d faults in all."):format(#for_openscad, faults))
os.exit(faults == 0)
