local assert = require "luassert"
local luar = require "luar"
local shell = require "spec.support.shell"

--- `shade` is given points in pixels. A transparent picture has only the left half of its first column.
local function image_of(width, height, shade, transparent)
  local middle = luar.vec3(width / 2, height / 2, 0)
  local camera = { eye = middle + { 0, 0, 1 }, target = middle, orthographic = true, height = height }
  local scene, paint = luar.scene{ camera = camera, sky = 0 }, luar.material.matte{ color = shade }
  scene:add(luar.quad{ u = { transparent and 0.5 or width, 0, 0 }, v = { 0, height, 0 }, material = paint })
  local samples = transparent and 256 or 1
  scene.options = { size = { width, height }, mode = "flat", filter = "box" }
  return (scene:render{ samples = samples, transparent = transparent })
end

local function saved(image, name, effort)
  local folder <close> = shell.folder()
  image:save(folder.path .. "/" .. name, effort)
  assert.are.equal(name, folder:list())
  return folder:read(name)
end

local function byte_of(linear)
  linear = math.min(linear, 1)
  local shown = linear <= 0.0031308 and 12.92 * linear or 1.055 * linear ^ (1 / 2.4) - 0.055
  return math.floor(255 * shown + 0.5)
end

describe("saved pictures", function()
  local ramp
  setup(function()
    ramp = image_of(37, 5, function(p) return { p.x / 37, p.y / 5, 0.5 } end)
  end)

  it("round to sRGB exactly, on either side of every step and with every instruction set", function()
    local steps = image_of(255, 21, function(p)
      local shown = (math.floor(p.x) + 0.5) / 255
      local halfway = shown <= 0.04045 and shown / 12.92 or ((shown + 0.055) / 1.055) ^ 2.4
      return { halfway * (1 + (p.y - 10.5) * 1e-7), halfway * (1 + (p.y - 10.5) * 3e-6), halfway * p.y / 10 }
    end)
    local expected = { "P6\n255 21\n255\n" }
    for i = 0, 255 * 21 - 1 do
      local r, g, b = steps:get(i % 255, i // 255)
      expected[i + 2] = string.char(byte_of(r), byte_of(g), byte_of(b))
    end
    for _, isa in ipairs(luar.isas()) do
      assert.is_true(table.concat(expected) == saved(steps, "a.ppm", { isa = isa }), isa)
    end
    assert.are.equal(188, saved(ramp, "a.PPM"):byte(-1))
  end)

  it("read back as they were, to within each format's precision", function()
    for name, tolerance in pairs{ ["a.png"] = 0.005, ["a.JPG"] = 0.05, ["a.hdr"] = 0.008 } do
      local back = assert(luar.decode_image(saved(ramp, name)))
      for i = 0, 37 * 5 - 1 do
        local expected, actual = { ramp:get(i % 37, i // 37) }, { back:get(i % 37, i // 37) }
        for channel = 1, 4 do assert.is_near(expected[channel], actual[channel], tolerance, name) end
      end
    end
  end)

  it("put a PFM's bottom row first", function()
    local file, header = saved(ramp, "a.pfm"), "PF\n37 5\n-1.0\n"
    assert.are.equal(#header + 37 * 5 * 12, #file)
    local r, g, b = string.unpack("<fff", file, #header + 1)
    assert.are.same({ ramp:get(0, 4) }, { r, g, b, 1 })
  end)

  it("are marked as sRGB in a PNG, unless they hold data", function()
    local chunk = "\0\0\0\1sRGB\0\xAE\xCE\x1C\xE9" -- perceptual intent, with its CRC-32
    local scene = luar.scene()
    scene:add(luar.sphere())
    for _, pass in ipairs{ "picture", "albedo", "depth", "normal", "object" } do
      local is_color = pass == "picture" or pass == "albedo"
      local bytes = saved(scene:render{ size = { 2, 2 }, mode = "flat", pass = pass }, "a.png")
      assert.are.equal(is_color and 34 or nil, (bytes:find(chunk, 1, true))) -- straight after the header
    end
  end)

  it("keep straight alpha in a PNG that needs it, and lie over black in a PPM", function()
    local half = image_of(2, 1, { 1, 0, 0 }, true)
    local COLOR_TYPE, RGB, RGBA = 26, 2, 6
    assert.are.equal(RGB, saved(ramp, "a.png"):byte(COLOR_TYPE))
    assert.are.equal(RGBA, saved(half, "a.png"):byte(COLOR_TYPE))
    local r, _, _, alpha = assert(luar.decode_image(saved(half, "a.png"))):get(0, 0)
    assert.are.equal(1, r)
    assert.is_near(0.5, alpha, 0.02)
    assert.is_near(188, saved(half, "a.ppm"):byte(-6), 3)
  end)

  it("hold floats above 1 in an EXR", function()
    local file = saved(image_of(1, 1, function() return { 3.1, 0.7, 0.23 } end), "a.exr")
    assert.are.equal("v/1\1", file:sub(1, 4))
    -- A block that would not shrink is stored as it is, with its channels in alphabetical order.
    assert.are.equal(string.pack("<ffff", 1, 0.23, 0.7, 3.1), file:sub(-16))
  end)

  it("leave the old file alone when writing fails", function()
    local folder <close> = shell.folder()
    folder:write("s.lua", "local luar = require 'luar' local s = luar.scene{} s:add(luar.sphere{}) return s")
    for _, name in ipairs{ "a.ppm", "a.png", "a.jpg", "a.hdr", "a.exr" } do
      folder:write(name, "old")
      local command = "trap '' XFSZ; ulimit -f 1; %s render s.lua --size 200x200 --mode whitted -o %s"
      local result = folder:run(command:format(shell.luar, name))
      assert.are.equal(1, result.status)
      assert.matches(name .. ": File too large", result.err, 1, true)
      assert.are.equal("old", folder:read(name))
    end
    assert.are.equal("a.exr a.hdr a.jpg a.png a.ppm s.lua", folder:list())
  end)
end)
