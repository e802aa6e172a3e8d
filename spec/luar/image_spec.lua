local compiled = require "spec.support.compiled"
local expect = require "spec.support.expect"
local luar = require "luar"
local shell = require "spec.support.shell"

-- Red and green above blue and a grey of 188, which is 0.5029 of white.
local PPM = "P6 2 2 255\n\255\0\0\0\255\0\0\0\255\188\188\188"
-- Opaque red beside transparent green.
local TGA = "\0\0\2" .. ("\0"):rep(9) .. "\2\0\1\0\32\8" .. "\0\0\255\255\0\255\0\0"

describe("luar.image", function()
  local image = assert(luar.decode_image(PPM))

  it("has v = 0 at the bottom, and decodes sRGB unless told that it is data", function()
    expect.vector({ 1, 0, 0 }, (image:sample(0.25, 0.75)), 1e-6)
    expect.vector(0.5029, (image:sample(0.75, 0.25)), 1e-4)
    expect.vector(188 / 255, (luar.decode_image(PPM, { linear = true }):sample(0.75, 0.25)), 1e-6)
    assert.are.same({ 0, 0, 1, 1 }, { luar.decode_image(PPM):get(0, 1) })
  end)

  it("filters in linear light, and repeats or clamps", function()
    expect.vector({ 0.75, 0.25, 0 }, (image:sample(0.375, 0.75)), 1e-6)
    expect.vector({ 0.5, 0.5, 0 }, (image:sample(-3, 1.75)), 1e-6)
    expect.vector({ 1, 0, 0 }, (luar.decode_image(PPM, { wrap = "clamp" }):sample(-3, 1.75)), 1e-6)
  end)

  it("mirrors every other copy, along either axis", function()
    local mirrored = luar.decode_image(PPM, { wrap = "mirror" })
    for _, u in ipairs{ 0.375, -0.375, 1.625, 2.375, -1.625 } do
      expect.vector({ 0.75, 0.25, 0 }, (mirrored:sample(u, 1.25)), 1e-6)
    end
    expect.vector({ 1, 0, 0 }, (mirrored:sample(0, 1)), 1e-6) -- an edge meets itself
    expect.vector({ 0, 0, 1 }, (luar.decode_image(PPM, { wrap_v = "mirror" }):sample(1.25, -0.25)), 1e-6)
  end)

  it("gives the nearest texel, which includes its left and bottom edges", function()
    local blocks = luar.decode_image(PPM, { filter = "nearest" })
    expect.vector({ 0, 0, 1 }, (blocks:sample(0, 0)), 0)
    expect.vector({ 0, 0, 1 }, (blocks:sample(0.49, 0.49)), 0)
    expect.vector({ 0, 1, 0 }, (blocks:sample(0.5, 0.5)), 0)
    expect.vector({ 0, 1, 0 }, (blocks:sample(-1e-20, -1e-20)), 0)
    local clamped = luar.decode_image(PPM, { filter = "nearest", wrap = "clamp" })
    expect.vector({ 0, 1, 0 }, (clamped:sample(1, 9)), 0)
  end)

  it("is sampled alike when called and compiled, with any options", function()
    for _, wrap in ipairs{ "repeat", "clamp", "mirror" } do
      for _, filter in ipairs{ "linear", "nearest" } do
        local source = luar.decode_image(PPM, { wrap = wrap, filter = filter })
        compiled.agrees(function(p) return source:sample(p.x / 2, p.y) end)
      end
    end
  end)

  it("keeps the colour of transparent texels out of their neighbours", function()
    local color, alpha = luar.decode_image(TGA):sample(0.5, 0.5)
    expect.vector({ 1, 0, 0 }, color, 1e-5)
    assert.are.equal(0.5, alpha)
  end)

  it("can be read by compiled functions, from bytes and from floats", function()
    for _, source in ipairs{ image, image:filter(function(color) return color * 9 end) } do
      compiled.agrees(function(p) return source:sample(p.x / 3, p.y) end)
      compiled.agrees(function(p) return source:sample(1 / p.x, 0 / p.y) end)
      compiled.agrees(function(p) return source:get(math.floor(p.x) % source.width, 1) end)
    end
    compiled.fails(function(p) return image:get(math.floor(p.x), 0) end, "x must be a whole number")
  end)

  it("gives a bump the slope between its texels", function()
    local function green(p) return image:sample(p.x, p.y).y end
    local slope = compiled.run(green, "gradient", { luar.vec3(0.5, 0.75, 0) })
    assert.is_near(2, slope[1][1], 1e-5) -- green rises by 1 over half the width
  end)

  it("reads back what it saves", function()
    local folder <close> = shell.folder()
    local bright = image:filter(function(color) return color * 16 end)
    image:save(folder.path .. "/a.png")
    bright:save(folder.path .. "/a.hdr")
    assert.are.equal(image:pixels(), luar.image(folder.path .. "/a.png"):pixels())
    assert.are.same({ 16, 0, 0, 1 }, { luar.image(folder.path .. "/a.hdr"):get(0, 0) })
  end)

  it("names a file that is missing, cut short, too large or not an image", function()
    local folder <close> = shell.folder()
    local radiance = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n\2\2\0\8"
    for cause, bytes in pairs{
      ["ends too soon"] = PPM:sub(1, -4), ["the file ends"] = radiance,
      ["40000 x 2"] = "P6 40000 2 255\n", ["not a PNG"] = "hello",
    } do
      local path = folder:write("bad.img", bytes)
      expect.blame(function() luar.image(path) end, cause)
    end
    expect.blame(function() luar.image(folder.path .. "/none.png") end, "none.png: No such file")
    expect.blame(function() luar.image(folder.path) end, "Is a directory")
  end)

  it("filters with each pixel's place, and its neighbours", function()
    local places = image:filter(function(_, pixel) return { pixel.x, pixel.y, pixel.uv.v }, 0.5 end)
    assert.are.same({ 1, 0, 0.75, 0.5 }, { places:get(1, 0) })
    local mirrored = places:filter(function(_, pixel) return places:get(1 - pixel.x, pixel.y) end)
    assert.are.same({ 0, 1, 0.25, 0.5 }, { mirrored:get(1, 1) })
    assert.are.equal(0.5, select(4, places:filter(function() return 1 end):get(0, 0)))
    expect.blame(function() image:filter(function(_, pixel) return 1 // pixel.x end) end, "n//0")
  end)
end)
