--- Booleans of curved solids, from source to STL, beside OpenSCAD. Whole processes, on one thread.
local harness = require "harness"

local TOLERANCE = 0.02 -- millimetres

--- OpenSCAD's circles get just enough sides to be within the tolerance. That favours it, since the middle of
--- a sphere's facet is then twice as far off.
local PRELUDE = ([[
function sides(r) = ceil(180 / acos(1 - %g / r));
module ball(r) sphere(r, $fn = sides(r));
module rod(r, h) cylinder(r = r, h = h, center = true, $fn = sides(r));
module ring(R, r) rotate_extrude($fn = sides(R + r)) translate([R, 0]) circle(r, $fn = sides(r));
]]):format(TOLERANCE)

local OUR_PRELUDE = [[
local luar = require "luar"
local function ball(r) return luar.sphere{ radius = r } end
local function rod(r, h) return luar.cylinder{ from = { 0, 0, -h / 2 }, to = { 0, 0, h / 2 }, radius = r } end
local function ring(R, r) return luar.torus{ major = R, minor = r }:rotate(90, { 1, 0, 0 }) end
]]

local MODELS = {
  {
    name = "drilled die",
    ours = [[local drill = rod(5, 30)
      return (luar.box{ size = 20 } & ball(13))
        - drill - drill:rotate(90, { 1, 0, 0 }) - drill:rotate(90, { 0, 1, 0 })]],
    theirs = [[difference() {
      intersection() { cube(20, center = true); ball(13); }
      rod(5, 30); rotate([90, 0, 0]) rod(5, 30); rotate([0, 90, 0]) rod(5, 30); }]],
  },
  {
    name = "pipe joint",
    ours = [[local function tee(r, h) return rod(r, h) | rod(0.8 * r, h):rotate(60, { 1, 0, 0 }) end
      return tee(8, 40) - tee(6.5, 42)]],
    theirs = [[module tee(r, h) { rod(r, h); rotate([60, 0, 0]) rod(0.8 * r, h); }
      difference() { tee(8, 40); tee(6.5, 42); }]],
  },
  {
    name = "grooved ball",
    ours = "return ball(10) - ring(10, 2) - ring(10, 1.5):rotate(90, { 1, 0, 0 })",
    theirs = "difference() { ball(10); ring(10, 2); rotate([90, 0, 0]) ring(10, 1.5); }",
  },
}

local function triangles_in(path)
  return (#harness.read(path) - 84) // 50
end

---@type bench.Row
return function(options, sheet)
  local peer = { name = "OpenSCAD", installed = harness.installed("openscad") }
  if not harness.present{ peer }[1] then return end
  local our_mesh, their_mesh, ratios = harness.path("luar.stl"), harness.path("openscad.stl"), {}
  sheet:line("To STL", "luar, s", "OpenSCAD, s", "luar, triangles", "OpenSCAD, triangles", "Ratio")
  for i, model in ipairs(options.pick(MODELS)) do
    local ours = harness.write(harness.path("export.lua"), OUR_PRELUDE .. model.ours)
    local theirs = harness.write(harness.path("export.scad"), PRELUDE .. model.theirs)
    local runs = harness.time_commands({
      { harness.LUAR, "export", ours, "-o", our_mesh, "--tolerance", TOLERANCE, "--threads", 1 },
      { "openscad", "--export-format", "binstl", "-o", their_mesh, theirs },
    }, options.rounds(3))
    ratios[i] = runs[2].seconds / runs[1].seconds
    sheet:line(model.name, runs[1].seconds, runs[2].seconds, triangles_in(our_mesh), triangles_in(their_mesh),
      sheet.times(ratios[i]))
  end
  sheet:verdict{ work = "Exporting booleans", beside = "OpenSCAD", ratios = ratios, each = 2 }
end
