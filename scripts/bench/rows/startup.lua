--- The whole process for one sphere at 64×64, with every other choice left to luar.
local harness = require "harness"

local ALLOWED_TIMES, ALLOWED_SECONDS = 5, 0.010 -- whichever is more

local SCENE = [[
local luar = require "luar"
local scene = luar.scene()
scene:add(luar.sphere())
return scene
]]

---@type bench.Row
return function(options, sheet)
  local draw = { harness.LUAR, "render", harness.write(harness.path("sphere.lua"), SCENE),
    "-o", harness.path("sphere.png"), "--size", "64x64" }
  local one_ray = table.move({ "--mode", "whitted", "--samples", 1 }, 1, 4, #draw + 1, { table.unpack(draw) })
  local runs = harness.race({ { "lua5.4", "-e", "" }, one_ray, draw }, options.rounds(50))
  sheet:line("Starting up", "Milliseconds")
  for i, name in ipairs{ "lua5.4 -e ''", "luar, with one ray a pixel", "luar, path traced until clean" } do
    sheet:line(name, 1000 * runs[i].seconds)
  end
  local allowance = math.max(ALLOWED_TIMES * runs[1].seconds, ALLOWED_SECONDS)
  sheet:verdict{
    work = "One sphere, whole process", beside = "10 ms, or 5 bare Luas",
    ratios = { allowance / runs[2].seconds }, each = 1,
  }
end
