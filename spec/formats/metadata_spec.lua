local assert = require "luar.testing"
local luar = require "luar"
local shell = require "spec.support.shell"

local function chunk(name, data) return (">I4"):pack(#data) .. name .. data .. "\0\0\0\0" end

--- Grey, from rows of bytes.
local function png(rows, extra)
  local raw = "\0" .. table.concat(rows, "\0")
  return "\x89PNG\r\n\x1A\n" .. chunk("IHDR", (">I4I4BBxxx"):pack(#rows[1], #rows, 8, 0)) .. extra
    .. chunk("IDAT", "\x78\1\1" .. ("<I2I2"):pack(#raw, #raw ~ 0xFFFF) .. raw .. "\0\0\0\0")
    .. chunk("IEND", "")
end

--- A directory with the picture's width, and then its orientation.
local function exif(orientation, order)
  return (order == ">" and "MM" or "II")
    .. (order .. "I2I4 I2 I2I2I4I4 I2I2I4I2xx I4"):pack(42, 8, 2, 0x100, 4, 1, 3, 0x112, 3, 1, orientation, 0)
end

local function riff(chunks) return ("<c4s4"):pack("RIFF", "WEBP" .. chunks) end

--- A lossless WebP chunk of one colour. Each of its five prefix codes has one symbol, so pixels take no bits.
local function vp8l(width, height, red, green, blue, alpha)
  local bits = {}
  local function put(value, count) for i = 0, count - 1 do bits[#bits + 1] = value >> i & 1 end end
  put(0x2F, 8); put(width - 1, 14); put(height - 1, 14); put(alpha < 255 and 1 or 0, 1); put(0, 6)
  for _, symbol in ipairs{ green, red, blue, alpha, 0 } do put(5, 3); put(symbol, 8) end
  local bytes = {}
  for i = 0, 15 do
    local byte = 0
    for k = 1, 8 do byte = byte | (bits[8 * i + k] or 0) << k - 1 end
    bytes[i + 1] = byte
  end
  return ("<c4s4"):pack("VP8L", string.char(table.unpack(bytes)))
end

local function letters(image)
  local rows = {}
  for y = 1, image.height do
    rows[y] = ""
    for x = 1, image.width do
      rows[y] = rows[y] .. string.char(math.floor(image:get(x - 1, y - 1) * 255 + 0.5))
    end
  end
  return table.concat(rows, " ")
end

describe("WebP", function()
  it("is read, with its alpha", function()
    local opaque = luar.decode_image(riff(vp8l(3, 2, 255, 0, 0, 255)))
    assert.are.same({ 3, 2, 1, 0, 0, 1 }, { opaque.width, opaque.height, opaque:get(2, 1) })
    local r, g, b, a = luar.decode_image(riff(vp8l(1, 1, 0, 188, 255, 51))):get(0, 0)
    assert.near_vector({ 0, 0.503, 1 }, { r, g, b }, 1e-3)
    assert.is_near(0.2, a, 1e-6)
  end)

  it("is refused when it is cut short", function()
    local whole = riff(vp8l(3, 2, 255, 0, 0, 255))
    for length = 12, 28 do assert.matches("damaged", select(2, luar.decode_image(whole:sub(1, length)))) end
  end)
end)

describe("EXIF orientation", function()
  it("turns a picture upright in each of its eight ways, and either byte order", function()
    -- By the standard's table of where the first row and the first column belong.
    local upright = {
      "abc def", "cba fed", "fed cba", "def abc", "ad be cf", "da eb fc", "fc eb da", "cf be ad",
    }
    for orientation, expected in ipairs(upright) do
      local order = orientation % 2 == 0 and "<" or ">"
      local file = png({ "abc", "def" }, chunk("eXIf", exif(orientation, order)))
      assert.are.equal(expected, letters(luar.decode_image(file, { linear = true })))
      assert.are.equal("abc def", letters(luar.decode_image(file, { linear = true, metadata = false })))
    end
  end)

  it("is found in JPEG and WebP", function()
    local folder <close> = shell.folder()
    luar.decode_image(png({ "abc", "def" }, "")):save(folder.path .. "/a.jpg")
    local segment = "Exif\0\0" .. exif(6, ">")
    local jpeg = (">I2I2I2"):pack(0xFFD8, 0xFFE1, #segment + 2) .. segment .. folder:read("a.jpg"):sub(3)
    local webp = riff(("<c4s4"):pack("VP8X", ("<I4I3I3"):pack(8, 2, 1)) .. vp8l(3, 2, 0, 0, 0, 255)
      .. ("<c4s4"):pack("EXIF", exif(8, "<")))
    for _, file in ipairs{ jpeg, webp } do
      assert.are.equal(2, luar.decode_image(file).width)
      assert.are.equal(3, luar.decode_image(file, { metadata = false }).width)
    end
  end)

  it("is ignored when it is damaged", function()
    for _, damaged in ipairs{ exif(9, "<"), exif(6, "<"):sub(1, 31), "II*\0\xFF\xFF\xFF\xFF", "" } do
      assert.are.equal(3, luar.decode_image(png({ "abc", "def" }, chunk("eXIf", damaged))).width)
    end
  end)
end)

describe("a PNG's gamma", function()
  local SRGB = 0.21586 -- of 128
  local function grey(gamma, options, extra)
    local file = png({ "\x80" }, chunk("gAMA", (">I4"):pack(gamma)) .. (extra or ""))
    return (luar.decode_image(file, options):get(0, 0))
  end

  it("says how codes become light", function()
    assert.is_near(128 / 255, grey(100000), 1e-6)
    assert.is_near((128 / 255) ^ 1.8, grey(55556), 1e-5)
  end)

  it("gives way to sRGB, to `linear` and to `metadata`", function()
    assert.is_near(SRGB, grey(45455), 1e-5)
    assert.is_near(SRGB, grey(0), 1e-5)
    assert.is_near(SRGB, grey(100000, nil, chunk("sRGB", "\0")), 1e-5)
    assert.is_near(SRGB, grey(100000, { metadata = false }), 1e-5)
    assert.is_near(128 / 255, grey(55556, { linear = true }), 1e-6)
  end)
end)
