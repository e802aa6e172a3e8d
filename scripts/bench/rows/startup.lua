--- The whole process for one sphere at 64×64.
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
  local runs = harness.time_commands({ { "lua5.4", "-e", "" }, one_ray, draw }, options.rounds(50))
  local allowance = math.max(ALLOWED_TIMES * runs[1].seconds, ALLOWED_SECONDS)
  sheet:line("Starting up", "Milliseconds")
  sheet:line("`lua5.4 -e ''`", 1000 * runs[1].seconds)
  for i, how in ipairs{ "one ray a pixel", "path traced" } do
    local seconds = runs[i + 1].seconds
    sheet:line("luar, " .. how, 1000 * seconds)
    sheet:verdict{
      work = "One sphere, " .. how, beside = "10 ms, or 5 starts of Lua",
      ratios = { allowance / seconds }, each = 1,
    }
  end
end
