--- Loading a large OBJ file beside tinyobjloader, and building its tree beside Embree.
--- Usage: make bench BENCH=obj
--- Needs g++, libtinyobjloader-dev and Embree 4.
local harness = require "harness"
local luar = require "luar"

local PATH, ROUNDS = harness.path("ring.obj"), 3

local function compare(what, ours, peer, theirs)
  print(("%s: %.0f ms, %s %.0f ms, %.1f times as fast")
    :format(what, 1e3 * ours, peer, 1e3 * theirs, theirs / ours))
end

local function resident_bytes()
  collectgarbage()
  return harness.mebibytes("VmRSS") * 2 ^ 20
end

--- A knobbly ring of 2 × side² triangles, with uvs and normals if `full`.
local function write_ring(path, side, full)
  local file <close> = assert(io.open(path, "w"))
  for i = 0, side * side - 1 do
    local a, b = i // side * 2 * math.pi / side, i % side * 2 * math.pi / side
    local normal = luar.vec3(math.cos(a) * math.cos(b), math.sin(b), math.sin(a) * math.cos(b))
    local thickness = 0.4 + 0.05 * math.sin(9 * a) * math.sin(7 * b)
    local p = luar.vec3(math.cos(a), 0, math.sin(a)) + normal * thickness
    file:write(("v %f %f %f\n"):format(p.x, p.y, p.z))
    if full then file:write(("vt %f %f\nvn %f %f %f\n"):format(a, b, normal.x, normal.y, normal.z)) end
  end
  local function corner(i, j) return (tostring(i % side * side + j % side + 1)):rep(full and 3 or 1, "/") end
  for i = 0, side - 1 do
    for j = 0, side - 1 do
      local near, far = corner(i, j), corner(i + 1, j + 1)
      file:write(("f %s %s %s\n"):format(near, far, corner(i + 1, j)))
      file:write(("f %s %s %s\n"):format(near, corner(i, j + 1), far))
    end
  end
end

local function scene_of(shape, copies)
  local scene = luar.scene{ camera = { eye = { 150, 200, 500 }, target = { 150, 0, 150 } } }
  for i = 0, copies - 1 do scene:add(shape:rotate(i, { 0, 1, 0 }):translate(i % 100 * 3, 0, i // 100 * 3)) end
  return scene
end

local function build_seconds(scene, threads)
  local _, report = scene:render{ size = { 16, 16 }, samples = 1, mode = "flat", threads = threads }
  return report.build_seconds
end

--- This runs in a process of its own, which has no freed memory to use again.
local function measure_memory()
  local before = resident_bytes()
  local ring = luar.load(PATH)
  build_seconds(scene_of(ring, 1), 1)
  local with_one, start, crowd = resident_bytes(), luar.clock(), scene_of(ring, 10000)
  build_seconds(crowd, 1)
  print(("  %.0f bytes a triangle with its tree; 10,000 instances add %.0f ms and %.1f MB"):format(
    (with_one - before) / ring:triangle_count(), 1e3 * (luar.clock() - start),
    (resident_bytes() - with_one) / 1e6))
end

local function load_seconds()
  collectgarbage()
  return harness.seconds(luar.load, PATH)
end

local function tree_seconds(threads)
  collectgarbage()
  return build_seconds(scene_of(luar.load(PATH), 1), threads)
end

warn("@off") -- one ring is too small to see
if arg[1] == "memory" then return measure_memory() end
local peers = harness.program("obj")
for _, full in ipairs{ false, true } do
  write_ring(PATH, 1000, full)
  print("2,000,000 triangles" .. (full and ", with uvs and normals" or ""))
  io.write(harness.output{ harness.LUAR, "run", arg[0], "memory" })
  for threads = 1, 2 do
    local their_load, their_tree = harness.figures{ peers, PATH, threads }
    if threads == 1 then
      compare("  load", harness.least(ROUNDS, load_seconds), "tinyobjloader", their_load)
    end
    compare(("  tree on %d threads"):format(threads), harness.least(ROUNDS, tree_seconds, threads),
      "Embree", their_tree)
  end
  os.remove(PATH)
end
