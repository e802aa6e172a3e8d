--- Whole processes on two threads and on one.
local harness = require "harness"
local nff = require "scenes.nff"
local ours = require "peers.ours"

local WHITTED_SCENE = require("scenes.whitted")[1]

local CASES = {
  {
    name = "chess", size = 512,
    command = function(job) return ours.command("scenes/chess.lua", job, "--samples", 16) end,
  },
  {
    name = WHITTED_SCENE.name, size = 2048,
    command = function(job)
      job.nff, job.depth = nff.write(WHITTED_SCENE.make(), job.stem .. ".nff"), 5
      return ours.whitted(job)
    end,
  },
}

---@type bench.Row
return function(options, sheet)
  local ratios = {}
  sheet:line("Seconds", "One thread", "Two", "Ratio")
  for i, case in ipairs(options.pick(CASES)) do
    local commands, stem, size = {}, harness.path(case.name), options.size(case.size)
    for threads = 1, 2 do
      commands[threads] = case.command{ stem = stem, size = size, threads = threads }
    end
    local one, two = table.unpack(harness.time_commands(commands, options.rounds(5)))
    ratios[i] = one.seconds / two.seconds
    sheet:line(case.name, one.seconds, two.seconds, sheet.times(ratios[i]))
  end
  sheet:verdict{ work = "Two threads", beside = "one", ratios = ratios, each = 1.9 }
end
