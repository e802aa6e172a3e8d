--- Whole processes drawing NFF scenes, with one ray a pixel.
local harness = require "harness"
local nff = require "scenes.nff"
local ours = require "peers.ours"
local povray = require "peers.povray"
local to_linear = require("luar.srgb").to_linear

---@class bench.WhittedJob
---@field nff string the file that the model is in
---@field stem string for other files
---@field size integer
---@field depth integer

--- Writes what the peer reads, which is not timed, and gives a command and the PPM that it will draw.
---@alias bench.WhittedPeer fun(model: bench.Model, job: bench.WhittedJob): any[], string

local SCENES = require "scenes.whitted"
local PEERS = { povray, require "peers.tachyon", (require "peers.ospray") }
local DEPTH, STRIDE = 5, 101

--- The mean difference, as a share of white, between luar's sRGB picture and a peer's linear one.
local function difference(our_path, their_path, size)
  local count, sum = 3 * size * size, 0
  local our_bytes, their_bytes = harness.read(our_path):sub(-count), harness.read(their_path):sub(-count)
  for i = 1, count, STRIDE do
    sum = sum + math.abs(to_linear(our_bytes:byte(i) / 255) - their_bytes:byte(i) / 255)
  end
  return sum * STRIDE / count
end

local function named_scenes(files)
  local scenes = {}
  for i, path in ipairs(files) do scenes[i] = { name = path:match("[^/]*$"), path = path } end
  return scenes
end

--- luar's seconds, each peer's, and how far POV-Ray's picture is from luar's.
local function time_scene(scene, peers, options)
  local job = { stem = harness.path(scene.name), size = options.size(2048), depth = DEPTH }
  job.nff = scene.path or nff.write(scene.make(), job.stem .. ".nff")
  local command, picture = ours.whitted(job)
  harness.output(command) -- a fault in the file gets luar's own message
  local model, commands, pictures = nff.parse(harness.read(job.nff)), { command }, {}
  for i, peer in ipairs(peers) do commands[i + 1], pictures[i] = peer.whitted(model, job) end
  local runs = harness.time_commands(commands, options.rounds(3))
  return table.remove(runs, 1), runs, povray.installed and difference(picture, pictures[1], job.size)
end

---@type bench.Row
return function(options, sheet)
  local peers, heading = harness.present(PEERS), { "Seconds", "luar" }
  if not peers[1] then return end
  for _, peer in ipairs(peers) do table.insert(heading, peer.name) end
  table.insert(heading, "Over the fastest")
  table.move(povray.installed and { "Over POV-Ray", "Differs from it" } or {}, 1, 2, #heading + 1, heading)
  sheet:line(table.unpack(heading))
  local over_fastest, over_povray = {}, {}
  for i, scene in ipairs(options.nff[1] and named_scenes(options.nff) or options.pick(SCENES)) do
    local our_run, runs, unlikeness = time_scene(scene, peers, options)
    local cells = { scene.name, our_run.seconds }
    for _, run in ipairs(runs) do table.insert(cells, run.seconds) end
    over_fastest[i] = math.min(table.unpack(cells, 3)) / our_run.seconds
    table.insert(cells, sheet.times(over_fastest[i]))
    if povray.installed then
      over_povray[i] = runs[1].seconds / our_run.seconds
      table.insert(cells, sheet.times(over_povray[i]))
      table.insert(cells, ("%.2f%%"):format(100 * unlikeness))
    end
    sheet:line(table.unpack(cells))
  end
  sheet:verdict{ work = "Whitted scenes", beside = "the fastest peer", ratios = over_fastest, each = 2 }
  if povray.installed then
    sheet:verdict{ work = "Whitted scenes", beside = "POV-Ray", ratios = over_povray, each = 15 }
  end
end
