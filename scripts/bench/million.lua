--- A million spheres through to a picture, added one by one or, given "bulk", through luar.spheres.
--- Usage: build/luar run scripts/bench/million.lua [loop|bulk] [COUNT]
local luar = require "luar"

local way, count = arg[1] or "loop", math.tointeger(arg[2]) or 1000000
local side = math.ceil(count ^ (1 / 3) - 1e-9)
local white = luar.material.matte{ color = 1 }

local fill = {}

function fill.loop(scene)
  for i = 0, count - 1 do
    local center = { i % side, i // side % side, i // side // side }
    scene:add(luar.sphere{ center = center, radius = 0.3, material = white })
  end
end

function fill.bulk(scene)
  local centers = {}
  for i = 0, count - 1 do
    centers[3 * i + 1], centers[3 * i + 2], centers[3 * i + 3] = i % side, i // side % side, i // side // side
  end
  scene:add(luar.spheres{ centers = centers, radius = 0.3, material = white })
end

local function peak_mebibytes()
  local status <close> = assert(io.open("/proc/self/status"))
  return status:read("a"):match("VmHWM:%s*(%d+)") / 1024
end

local start = luar.clock()
local scene = luar.scene{
  camera = luar.camera{ eye = { side / 2, side / 2, -1.5 * side }, target = luar.vec3(side / 2), fov = 53 },
}
scene:add(luar.light.sun{ direction = { 2, 3, -3 } })
assert(fill[way], "the first argument must be loop or bulk")(scene)
local described = luar.clock()
scene:render{ size = { 16, 16 }, samples = 1, threads = 1 }
local finished = luar.clock()

print(("%d spheres (%s): %.2f s, of which %.2f s in the script; %.0f MiB at the peak")
  :format(count, way, finished - start, described - start, peak_mebibytes()))
