--- What splitting a picture costs: the processor time of its shards and their merge beside one render's,
--- and how evenly they are loaded. Photon tracing, which every shard repeats, is counted apart.
--- Usage: make bench BENCH="shards [SHARDS [SCENE [RENDER OPTION...]]]"
local shell = require "spec.support.shell"

local MOST_TOTAL, MOST_SLOWEST = 1.15, 1.2

local count = math.tointeger(arg[1]) or 16
local scene = assert(require("luar.core").real_path(arg[2] or "scenes/chess.lua"))
local folder <close> = shell.folder()

--- Gives the whole process's seconds of processor time but for photons, and then those.
local function measure(words)
  local result = folder:run(("%s %s && times"):format(shell.luar, words))
  assert(result.status == 0, result.err)
  local user_minutes, user, system_minutes, system = result.out:match("(%d+)m([%d.]+)s (%d+)m([%d.]+)s\n$")
  local photons = tonumber(result.out:match('"photon_seconds": ([%d.]+)') or 0)
  return 60 * (user_minutes + system_minutes) + user + system - photons, photons
end

local render = "render --threads 1 --stats " .. shell.quote(scene)
for i = 3, #arg do render = render .. " " .. shell.quote(arg[i]) end

local whole, whole_photons = measure(render .. " -o whole.png")
local total, total_photons, slowest = 0, 0, 0
for i = 1, count do
  local seconds, photons = measure(("%s --shard %d/%d"):format(render, i, count))
  total, total_photons, slowest = total + seconds, total_photons + photons, math.max(slowest, seconds)
end
local merge = measure("merge *.shard -o merged.png")
assert(folder:read("merged.png") == folder:read("whole.png"), "the merged picture differs")

local cost, unevenness = (total + merge) / whole, slowest / (total / count)
print(("one render: %.2f s, and %.2f s of photons"):format(whole, whole_photons))
print(("%d shards: %.2f s, and %.2f s of photons; merge: %.2f s"):format(count, total, total_photons, merge))
print(("together %.3f times one render (at most %.2f is the aim)"):format(cost, MOST_TOTAL))
print(("the slowest %.3f times the mean (at most %.2f is the aim)"):format(unevenness, MOST_SLOWEST))
