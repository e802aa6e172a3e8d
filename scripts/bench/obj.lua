--- Reading and writing files, beside tinyobjloader, Embree, Tachyon and stock stb_image_write.
--- Usage, from the project's root: [EMBREE=PREFIX] build/luar run scripts/bench/files.lua [obj|nff|png]...
--- Needs g++, libtinyobjloader-dev, tachyon, and Embree 4 (conda-forge's embree) in ~/.cache/luar-peers.
local luar = require "luar"

local FOLDER, RUNS = "build/bench", 3

local function output(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read("a")
  assert(pipe:close(), command .. " failed")
  return text
end

local function ask_peers(job)
  local program, source = FOLDER .. "/files_peers", "scripts/bench/files_peers.cpp"
  local flags = '-I"$P/include" -L"$P/lib" -Wl,-rpath,"$P/lib" -lembree4 -ltinyobjloader -lstb'
  output(('P=${EMBREE:-$HOME/.cache/luar-peers}; test %s -nt %s || g++ -O2 %s -o %s %s')
    :format(program, source, source, program, flags))
  local first, second = output(program .. " " .. job):match("(%S+)%s*(%S*)")
  return tonumber(first), tonumber(second)
end

--- A job may give its own time.
local function least_seconds(job)
  local least = math.huge
  for _ = 1, RUNS do
    collectgarbage()
    local start = luar.clock()
    local own = job()
    least = math.min(least, math.type(own) and own or luar.clock() - start)
  end
  return least
end

local function compare(what, ours, peer, theirs)
  print(("%s: %.0f ms, %s %.0f ms, %.1f times as fast")
    :format(what, 1e3 * ours, peer, 1e3 * theirs, theirs / ours))
end

local function resident_bytes()
  collectgarbage()
  local status <close> = assert(io.open("/proc/self/status"))
  return status:read("a"):match("VmRSS:%s*(%d+)") * 1024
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

local jobs = {}

--- The obj job runs this in a process of its own, which has no freed memory to use again.
function jobs.memory()
  local path = FOLDER .. "/ring.obj"
  local before = resident_bytes()
  local ring = luar.load(path)
  build_seconds(scene_of(ring, 1), 1)
  local with_one, start, crowd = resident_bytes(), luar.clock(), scene_of(ring, 10000)
  build_seconds(crowd, 1)
  print(("  %.0f bytes a triangle with its tree; 10,000 instances add %.0f ms and %.1f MB"):format(
    (with_one - before) / ring:triangle_count(), 1e3 * (luar.clock() - start),
    (resident_bytes() - with_one) / 1e6))
end

function jobs.obj()
  for _, full in ipairs{ false, true } do
    local path = FOLDER .. "/ring.obj"
    write_ring(path, 1000, full)
    print("2,000,000 triangles" .. (full and ", with uvs and normals" or ""))
    io.write(output("build/luar run scripts/bench/files.lua memory"))
    for threads = 1, 2 do
      local their_load, their_build = ask_peers(("obj %s %d"):format(path, threads))
      if threads == 1 then
        compare("  load", least_seconds(function() luar.load(path) end), "tinyobjloader", their_load)
      end
      local build = least_seconds(function() return build_seconds(scene_of(luar.load(path), 1), threads) end)
      compare(("  tree on %d threads"):format(threads), build, "Embree", their_build)
    end
    os.remove(path)
  end
end

--- Whole processes, through to a tiny picture.
function jobs.nff()
  local path = FOLDER .. "/million.nff"
  local file = assert(io.open(path, "w"))
  file:write("v\nfrom 50 50 300\nat 50 50 50\nup 0 1 0\nangle 40\nhither 1\nresolution 16 16\n")
  file:write("l 200 300 400\nf 1 1 1 1 0 1 0 1\n")
  math.randomseed(1)
  for _ = 1, 1000000 do
    file:write(("s %g %g %g 0.3\n"):format(100 * math.random(), 100 * math.random(), 100 * math.random()))
  end
  assert(file:close())
  local function time(command) return least_seconds(function() output(command:format(path, FOLDER)) end) end
  compare("A million spheres in NFF", time("build/luar render %s --samples 1 --threads 1 -o %s/out.ppm"),
    "Tachyon", time("tachyon %s -numthreads 1 -format PPM -o %s/out.ppm"))
  os.remove(path)
end

function jobs.png()
  local image = luar.load_scene("scenes/chess.lua"):render{ size = { 1920, 1080 }, mode = "whitted" }
  image:save(FOLDER .. "/out.ppm")
  local ours = least_seconds(function() image:save(FOLDER .. "/out.png", { threads = 1 }) end)
  compare("A 1920 x 1080 PNG", ours, "stock stb",
    ask_peers(("png %s/out.ppm %s/stock.png"):format(FOLDER, FOLDER)))
  io.write(output(("wc -c %s/out.png %s/stock.png | head -2"):format(FOLDER, FOLDER)))
end

warn("@off") -- one ring is too small to see
output("mkdir -p " .. FOLDER)
for _, name in ipairs(arg[1] and arg or { "obj", "nff", "png" }) do
  assert(jobs[name], "the jobs are obj, nff and png")()
end
