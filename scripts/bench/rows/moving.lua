--- Shapes whose positions are all new for each frame, on one thread, in processor time: a C host beside its
--- own still frame, and a deforming mesh beside Embree's refit. The host is ../feeding.c.
local core = require "luar.core"
local harness = require "harness"
local knot = require "scenes.knot"
local luar = require "luar"

local PARTICLES, TRIANGLES, FRAMES = 200000, 100000, 1000
local SIZES = { { times = 1, name = "" }, { times = 10, name = ", 10× the shapes" } }
local ALL_LARGER = { times = 10, name = ", 10× shapes and pixels", width = 2048 }
local MOST_GROWTH = 1.05 -- of the peak of memory, after the first fifth of the frames
local MOST_DISAGREEMENTS = 0.001

local function feed(options, sheet, size)
  local ratios, levels = {}, {}
  for _, motion in ipairs(options.pick{ { name = "swirl" }, { name = "drift" } }) do
    local frame, feeding, still, early_peak, peak = harness.figures{
      harness.program("feeding"), PARTICLES * size.times, TRIANGLES * size.times,
      options.rounds(size.width and FRAMES // 10 or FRAMES), options.size(size.width or 640), motion.name,
    }
    ratios[#ratios + 1], levels[#levels + 1] = 2 * still / frame, MOST_GROWTH * early_peak / peak
    sheet:line(("Host, %s%s"):format(motion.name, size.name), 1000 * feeding, 1000 * frame, "still",
      1000 * still, ("%.0f to %.0f"):format(early_peak, peak))
  end
  sheet:verdict{ work = "A fed frame" .. size.name, beside = "2 still frames", ratios = ratios, each = 1 }
  if size.width then return end -- its frames are too few to judge memory by
  sheet:verdict{ work = "Its memory" .. size.name, beside = "early peak + 5%", ratios = levels, each = 1 }
end

local function rippled(positions)
  local bytes = {}
  for i = 1, #positions, 3 do
    local x, y, z = table.unpack(positions, i, i + 2)
    bytes[#bytes + 1] = string.pack("fff", x + 0.2 * math.sin(z), y + 0.3 * math.sin(x), z)
  end
  return luar.array("float", table.concat(bytes))
end

local function refit(compare_rays, options, sheet, size)
  local around = math.floor(80 * math.sqrt(size.times))
  local fields = knot(TRIANGLES * size.times // (2 * around), around)
  local scene, rest, positions = luar.scene(), luar.mesh(fields), rippled(fields.positions)
  local node, rounds = scene:add(rest), options.rounds(7)
  fields.positions, fields.indices = nil, nil
  local function update()
    node:update{ positions = positions }
    scene.world:prepare({ 0, 0, 0 }, 10, {})
  end
  local refitting = harness.least(3 * rounds, harness.processor_seconds, update)
  local alone = luar.scene() -- the comparison takes a world of one layer
  alone:add(node:get())
  local eye, shadow, _, theirs = compare_rays(alone.world, {
    eye = { 3, 7, 5 }, target = { 0, -0.3, 0 }, fov = 38, lamp = { -7, 10, 6 }, isa = options.isa,
    tiles = options.size(512) // 64, rounds = rounds, rest = rest,
  })
  assert(eye.disagreements + shadow.disagreements <= MOST_DISAGREEMENTS * eye.rays, "the hits disagree")
  local ours = refitting + eye.luar_seconds + shadow.luar_seconds
  local embree = theirs + eye.embree_seconds + shadow.embree_seconds
  sheet:line("Mesh" .. size.name, 1000 * refitting, 1000 * ours,
    ("Embree, refit %.2f"):format(1000 * theirs), 1000 * embree, "")
  return embree / ours
end

---@type bench.Row
return function(options, sheet)
  sheet:line("Milliseconds", "Update", "Frame", "Beside a frame of", "That frame", "Peak MiB")
  for _, size in ipairs{ SIZES[1], SIZES[2], ALL_LARGER } do feed(options, sheet, size) end
  local module = harness.path("compare_rays.so")
  if not harness.present{ { name = "Embree", installed = harness.exists(module) } }[1] then return end
  local compare_rays, ratios = assert(package.loadlib(module, "luaopen_compare_rays"))(), {}
  core.set_default_threads{ threads = 1 }
  for i, size in ipairs(options.pick{ { name = "mesh" } }[1] and SIZES or {}) do
    ratios[i] = refit(compare_rays, options, sheet, size)
  end
  core.set_default_threads{ threads = harness.figures{ "nproc" } }
  sheet:verdict{ work = "Refitting and tracing a mesh", beside = "Embree", ratios = ratios, each = 1.5 }
end
