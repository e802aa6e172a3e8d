--- What scripts do before the first ray, at the usual size and at ten times that, each in its own process.
--- Usage: make bench BENCH=scripting, or build/luar run scripts/bench/scripting.lua [JOB [COUNT]]
local Sheet = require "report.sheet"
local harness = require "harness"
local jobs = require "scenes.scripts"

local ROUNDS = 3

--- Gives the seconds of processor time that the job took, less its preparation, and the peak of memory.
local function measure(job, count)
  return harness.processor_seconds(job.prepare(count)), harness.mebibytes("VmHWM")
end

local function measure_apart(job, count)
  local mebibytes
  local seconds = harness.least(ROUNDS, function()
    local output = harness.output{ harness.LUAR, "run", "scripts/bench/scripting.lua", job.name, count }
    local time, memory = output:match("(%S+)\t(%S+)\n$")
    mebibytes = memory + 0
    return time + 0
  end)
  return seconds, mebibytes
end

local wanted, count = arg[1], math.tointeger(arg[2])
local sheet = Sheet.new()
if not count then sheet:line("Job", "count", "µs each", "MiB", "µs, ×10", "MiB, ×10") end
for _, job in ipairs(jobs) do
  if count and job.name == wanted then
    print(measure(job, count))
  elseif job.name == (wanted or job.name) then
    local seconds, mebibytes = measure_apart(job, job.count)
    local more_seconds, more_mebibytes = measure_apart(job, 10 * job.count)
    sheet:line(job.name, job.count, 1e6 * seconds / job.count, mebibytes, 1e5 * more_seconds / job.count,
      more_mebibytes)
  end
end
