--- Turning booleans into faces, at two sizes.
--- Usage: make bench BENCH=solids
local chess = require "luar.chess"
local harness = require "harness"
local luar = require "luar"

local function drilled(solid, count)
  local side = math.ceil(math.sqrt(count))
  local drill = luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 0, 0 }, radius = 0.3 }
  for i = 0, count - 1 do solid = solid - drill:translate(i % side + 1, 0, i // side + 1) end
  return solid
end

local function plate(count)
  local width = math.sqrt(count) + 2
  return drilled(luar.box{ center = { width / 2, -0.5, width / 2 }, size = { width, 1, width } }, count)
end

local function heap(count, radius)
  math.randomseed(1)
  local solid, width = luar.sphere{ radius = radius }, count ^ (1 / 3)
  for _ = 2, count do
    local center = luar.vec3(math.random(), math.random(), math.random()) * width
    solid = solid | luar.sphere{ center = center, radius = radius }
  end
  return solid
end

local CASES = {
  { "plate less holes", plate },
  { "turned plate less holes", function(count) return plate(count):rotate(40, { 1, 2, 3 }) end },
  { "endless floor less holes", function(count) return drilled(luar.plane(), count) end },
  { "union of spheres, loose", function(count) return heap(count, 0.4) end },
  { "union of spheres, packed", function(count) return heap(count, 0.8) end },
}

local function report(name, shape)
  print(("%-34s %8.1f ms"):format(name, 1000 * harness.seconds(shape.bounds, shape)))
end

for _, case in ipairs(CASES) do
  for _, count in ipairs{ 1000, 10000 } do report(("%s, %d"):format(case[1], count), case[2](count)) end
end
report("chess set and board", luar.group{ chess.board(), chess.position() })
