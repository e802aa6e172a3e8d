--- The same work through the C API and from Lua, on one thread, in processor time.
--- Usage: make bench BENCH=embedding
local harness = require "harness"
local luar = require "luar"

local ROUNDS, RAYS, SMALL, SMALL_RENDERS, LARGE = 7, 20000, 32, 100, 640 -- as in embedding.c

local program = harness.program("embedding")
local path = harness.write(harness.path("embedded.lua"), [[
local luar, chess = require "luar", require "luar.chess"
function work()
  local group = {}
  for i = 1, 20000 do group[i] = luar.sphere{ center = luar.vec3(math.sin(i), i % 7, 0) * 2 } end
end
local scene = luar.scene{ camera = luar.camera{ eye = { 0, 6, 9 } }, render = { threads = 1 } }
scene:add(chess.board())
scene:add(chess.position())
return scene
]])
local scene = luar.load_scene(path)

local function render(side, times)
  for _ = 1, times do scene:render{ size = { side, side }, mode = "whitted", samples = 1 } end
end

local function cast_rays()
  local origin = { 0, 6, 9 }
  for i = 1, RAYS do scene:raycast(origin, { 8 * i / RAYS - 4, -6, -9 }) end
end

local WORK = {
  { "A render of 32 x 32", SMALL_RENDERS, function() render(SMALL, SMALL_RENDERS) end },
  { "A render of 640 x 640", 1, function() render(LARGE, 1) end },
  { "A ray cast", RAYS, cast_rays },
  { "A script of 20,000 spheres", 1, rawget(_G, "work") },
}

local from_c = { harness.figures{ program, path } }
print(("%-28s %10s %10s %14s"):format("Microseconds", "Lua", "C", "C, unwatched"))
for i, row in ipairs(WORK) do
  local name, times, work = table.unpack(row)
  local scale, from_lua = 1e6 / times, harness.least(ROUNDS, harness.processor_seconds, work)
  print(("%-28s %10.2f %10.2f %14.2f")
    :format(name, scale * from_lua, scale * from_c[i], scale * from_c[#WORK + i]))
end
print(("%-28s %21.2f"):format("Opening and closing", 1e6 * from_c[#from_c]))
