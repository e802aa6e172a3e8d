local image_module = require "luar.image"
local luar = require "luar"
local shell = require "spec.support.shell"

local COLOR_TYPES = { 0, 4, 2, 6 } -- by the number of channels

--- The predictors, as the PNG specification states them.
local function predict(filter, left, up, corner)
  if filter < 4 then return ({ 0, left, up, (left + up) // 2 })[filter + 1] end
  local estimate = left + up - corner
  local a, b, c = math.abs(estimate - left), math.abs(estimate - up), math.abs(estimate - corner)
  return a <= b and a <= c and left or b <= c and up or corner
end

local function chunk(name, data) return (">I4"):pack(#data) .. name .. data .. "\0\0\0\0" end

--- `rows` are lists of bytes. Each gets a random filter, and the data is split between two chunks.
local function png(rows, channels, depth, extra)
  local step, filtered = channels * depth // 8, {}
  for y, row in ipairs(rows) do
    local filter, above = math.random(0, 4), rows[y - 1] or {}
    filtered[#filtered + 1] = string.char(filter)
    for i, byte in ipairs(row) do
      local prediction = predict(filter, row[i - step] or 0, above[i] or 0, above[i - step] or 0)
      filtered[#filtered + 1] = string.char((byte - prediction) % 256)
    end
  end
  local raw = table.concat(filtered)
  local stream = "\x78\1\1" .. ("<I2I2"):pack(#raw, #raw ~ 0xFFFF) .. raw .. "\0\0\0\0"
  local header = (">I4I4BBxxx"):pack(#rows[1] // step, #rows, depth, COLOR_TYPES[channels])
  return "\x89PNG\r\n\x1A\n" .. chunk("IHDR", header) .. (extra or "") .. chunk("IDAT", stream:sub(1, 5))
    .. chunk("IDAT", stream:sub(6)) .. chunk("IEND", "")
end

local function random_rows(length, count)
  local rows = {}
  for y = 1, count do
    rows[y] = {}
    for i = 1, length do rows[y][i] = math.random(2) == 1 and math.random(255) or math.random(100, 104) end
  end
  return rows
end

--- Both ways of reading a texel must give it.
local function expect_texel(expected, image, x, y)
  local color, alpha = image:sample((x + 0.5) / image.width, 1 - (y + 0.5) / image.height)
  local sampled, got = { color.x, color.y, color.z, alpha }, { image:get(x, y) }
  for i = 1, 4 do
    assert.is_near(expected[i], got[i], 1e-7 * math.abs(expected[i]))
    assert.is_near(expected[i], sampled[i], 1e-6 * math.abs(expected[i]))
  end
end

describe("an image's texels", function()
  it("come from PNG with any filter, size, depth and number of channels", function()
    math.randomseed(1)
    for _ = 1, 80 do
      local channels, size = math.random(4), math.random(4) == 1 and 2 or 1
      local width, height = math.random(7), math.random(11)
      local rows = random_rows(width * channels * size, height)
      local image = luar.decode_image(png(rows, channels, 8 * size), { linear = true, filter = "nearest" })
      for i = 0, width * height - 1 do
        local x, y, values = i % width, i // width, {}
        for k = 1, channels do
          local at, row = (x * channels + k) * size, rows[y + 1]
          values[k] = size == 1 and row[at] / 255 or (256 * row[at - 1] + row[at]) / 65535
        end
        local alpha = channels % 2 == 0 and values[channels] or 1
        if channels < 3 then values[2], values[3] = values[1], values[1] end
        expect_texel({ values[1], values[2], values[3], alpha }, image, x, y)
      end
    end
  end)

  it("have the alpha of a PNG's colour key", function()
    local image = luar.decode_image(png({ { 255, 0, 0, 0, 255, 0 } }, 3, 8, chunk("tRNS", "\0\0\0\255\0\0")))
    assert.are.same({ 1, 0, 0, 1 }, { image:get(0, 0) })
    assert.are.same({ 0, 1, 0, 0 }, { image:get(1, 0) })
  end)

  it("keep floats exactly, whether or not halves can hold them", function()
    for _, value in ipairs{ 1.5, -2, 65504, 65536, 2 ^ -24, 3 * 2 ^ -16, 2 ^ -14, 2 ^ -25, 1 + 2 ^ -11 } do
      local color = luar.decode_image("PF\n1 1\n-1\n" .. ("<fff"):pack(0.25, value, 3))
      expect_texel({ 0.25, value, 3, 1 }, color, 0, 0)
      assert.are.equal(("ffff"):pack(0.25, value, 3, 1), color:pixels())
      expect_texel({ value, value, value, 1 }, luar.decode_image("Pf\n1 1\n-1\n" .. ("<f"):pack(value)), 0, 0)
    end
  end)

  it("come from JPEG, unless it or a PNG is cut short", function()
    local folder <close> = shell.folder()
    local flat = luar.decode_image("P6 40 24 255\n" .. ("\200\100\50"):rep(40 * 24))
    for _, name in ipairs{ "/a.jpg", "/a.png" } do
      flat:save(folder.path .. name)
      local file <close> = assert(io.open(folder.path .. name, "rb"))
      local bytes = file:read("a")
      local got = { luar.decode_image(bytes, { linear = true }):get(39, 23) }
      for i, code in ipairs{ 200, 100, 50, 255 } do assert.is_near(code, 255 * got[i], 2) end -- JPEG rounds
      assert.is_nil(luar.decode_image(bytes:sub(1, -20)))
    end
  end)

  it("are decoded from many files at once, in order, with a reason for each that fails", function()
    local files = {}
    for i = 1, 40 do
      files[i] = { bytes = i % 7 == 0 and "text" or png({ { i } }, 1, 8), options = { linear = true } }
    end
    for i, result in ipairs(image_module.decode_all(files)) do
      if i % 7 == 0 then
        assert.matches("not a PNG", result)
      else
        assert.is_near(i / 255, result:get(0, 0), 1e-7)
      end
    end
  end)
end)
