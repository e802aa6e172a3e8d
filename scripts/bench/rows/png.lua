--- Writing a 1920×1080 PNG on one thread. luar starts from linear floats, and stb from the finished bytes.
local harness = require "harness"
local luar = require "luar"

local STB = harness.path("stb_png")

--- One has smooth shades, and the other the grain of a path tracer.
local PICTURES = {
  { name = "smooth", mode = "whitted", samples = 1 },
  { name = "grainy", mode = "path", samples = 2 },
}

---@type bench.Row
return function(options, sheet)
  local scene, speeds, sizes = luar.load_scene("scenes/chess.lua"), {}, {}
  local our_path, their_path = harness.path("luar.png"), harness.path("stb.png")
  sheet:line("A 1920×1080 PNG", "luar, ms", "stb, ms", "luar, KiB", "stb, KiB")
  for i, picture in ipairs(options.pick(PICTURES)) do
    local image = scene:render{ size = { 1920, 1080 }, mode = picture.mode, samples = picture.samples }
    local our_seconds, their_seconds = math.huge, math.huge
    for _ = 1, options.rounds(5) do
      our_seconds = math.min(our_seconds, harness.seconds(image.save, image, our_path, { threads = 1 }))
      their_seconds = math.min(their_seconds, harness.figures{ STB, our_path, their_path })
    end
    local our_bytes, their_bytes = #harness.read(our_path), #harness.read(their_path)
    sheet:line(picture.name, 1000 * our_seconds, 1000 * their_seconds, our_bytes // 1024, their_bytes // 1024)
    speeds[i], sizes[i] = their_seconds / our_seconds, their_bytes / our_bytes
  end
  sheet:verdict{ work = "Writing a PNG, time", beside = "stb_image_write", ratios = speeds, each = 4 }
  sheet:verdict{ work = "Writing a PNG, size", beside = "stb_image_write", ratios = sizes, each = 1 }
end
