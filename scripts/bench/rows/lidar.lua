--- A spinning lidar of 128 beams in a street, through the C API on one thread.
local harness = require "harness"

local SCENE, MILLION = "scripts/bench/scenes/street.lua", 1 << 20
local CASES = {
  { "A million, as they are fired", MILLION, "columns", true },
  { "A million, ring by ring", MILLION, "rings", true },
  { "Ten million, as they are fired", 10 * MILLION, "columns", true },
  { "A million, shuffled", MILLION, "shuffled" },
}

---@type bench.Row
return function(_, sheet)
  local program, ratios = harness.program("lidar"), {}
  sheet:line("Lidar rays, in nanoseconds each", "`luar_raycast_many`", "`luar_raycast`")
  for _, case in ipairs(CASES) do
    local name, count, order, is_a_sweep = table.unpack(case)
    local many, single = harness.figures{ program, SCENE, count, order }
    sheet:line(name, many, single)
    ratios[#ratios + 1] = is_a_sweep and single / many or nil
  end
  sheet:verdict{ work = "Lidar rays in bulk", beside = "one ray at a time", ratios = ratios, each = 8 }
end
