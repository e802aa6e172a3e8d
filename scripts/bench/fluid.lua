--- A tick of particle water on one thread, beside a plain scalar version, from 10,000 particles to a million.
--- Usage: make bench BENCH=fluid
local harness = require "harness"
local luar = require "luar"

local SPACING, LAYERS = 0.15, 10
local ROW = "%9d %9.1f %11.1f %7.1f   %.3f, %.3f"
local SIDES = { 32, 100, 317 }

--- Nanoseconds for each particle, and the mean density.
local function ours(side, ticks)
  local length = side * SPACING
  local pool <close> = luar.fluid{
    min = { 0, -LAYERS * SPACING, 0 }, max = { length, 0, length },
    spacing = SPACING, layers = LAYERS, sleeps = false, threads = 1,
  }
  local tick, least = pool.field:tick_seconds() * 0.999, math.huge
  local wader = pool:body{ position = { 0, 0, length / 2 }, radius = 0.3, height = 1.7 }
  for i = 1, ticks do
    wader:move{ length / 2 * (1 - math.cos(4 * i * tick / length)), 0, length / 2 }
    local seconds = harness.processor_seconds(pool.step, pool, tick)
    if i > ticks / 2 then least = math.min(least, seconds) end
  end
  local density = 0
  for _, _, share in pool:particles() do density = density + share end
  return 1e9 * least / pool:count(), density / pool:count()
end

local scalar = harness.program("fluid_scalar")
print("particles   luar ns   scalar ns   ratio   mean densities")
for _, side in ipairs(SIDES) do
  local count = side * side * LAYERS
  local ticks = math.max(2000000 // count, 6)
  local fast, density = ours(side, ticks)
  local slow, scalar_density = harness.figures{ scalar, side, LAYERS, ticks }
  print(ROW:format(count, fast, slow, slow / fast, density, scalar_density))
end
