local assert = require "luar.testing"
local luar = require "luar"
local shell = require "spec.support.shell"

local function refusal(bytes)
  local image, problem = luar.decode_image(bytes)
  assert.is_nil(image)
  return problem
end

describe("reading PFM", function()
  it("takes either byte order, with the bottom row first", function()
    for order, scale in pairs{ ["<"] = "-1.0", [">"] = "1" } do
      local pixels = (order .. "ffffff"):pack(1, 2, 3, 4, 5, -6)
      local image = luar.decode_image("PF\n1 2\n" .. scale .. "\n" .. pixels)
      assert.are.same({ 4, 5, -6, 1 }, { image:get(0, 0) })
      assert.are.same({ 1, 2, 3, 1 }, { image:get(0, 1) })
    end
  end)

  it("takes grey, Windows line ends, and pixels that begin like a line end", function()
    local pixel = "\n\0\0\x3f"
    local level = ("<f"):unpack(pixel)
    for _, line_end in ipairs{ "\n", "\r\n", "\r" } do
      local image = luar.decode_image(("Pf\n1 1\n-1\n"):gsub("\n", line_end) .. pixel)
      assert.are.same({ level, level, level, 1 }, { image:get(0, 0) })
    end
  end)

  it("says what is wrong", function()
    assert.matches("ends too soon", refusal("PF\n1 1\n-1\n" .. ("\0"):rep(11)))
    assert.matches("longer than its header says", refusal("Pf\n1 1\n-1\n" .. ("\0"):rep(12)))
    assert.matches("header is damaged", refusal("PF\nwide high\n"))
    assert.matches("no pixels", refusal("PF\n0 1\n-1\n"))
    assert.matches("limits are", refusal("PF\n99999999999999999999 9\n-1\n"))
  end)
end)

describe("reading EXR", function()
  local function attribute(name, kind, value) return ("<zzs4"):pack(name, kind, value) end

  --- One uncompressed row, laid out as the format's specification says. Types: 0 integer, 1 half, 2 float.
  local function exr(channels, kind, width, row)
    local list = channels:gsub(".", function(name) return ("<zi4i4i4i4"):pack(name, kind, 0, 1, 1) end)
    local window = ("<i4i4i4i4"):pack(0, 0, width - 1, 0)
    local header = "v/1\1\2\0\0\0" .. attribute("channels", "chlist", list .. "\0")
      .. attribute("compression", "compression", "\0") .. attribute("lineOrder", "lineOrder", "\0")
      .. attribute("dataWindow", "box2i", window) .. attribute("displayWindow", "box2i", window)
      .. attribute("pixelAspectRatio", "float", ("<f"):pack(1))
      .. attribute("screenWindowCenter", "v2f", ("<ff"):pack(0, 0))
      .. attribute("screenWindowWidth", "float", ("<f"):pack(1)) .. "\0"
    return header .. ("<i8i4s4"):pack(#header + 8, 0, row)
  end

  it("undoes premultiplication", function()
    local image = luar.decode_image(exr("ABGR", 2, 1, ("<ffff"):pack(0.5, 1, 2, 3)))
    assert.are.same({ 6, 4, 2, 0.5 }, { image:get(0, 0) })
  end)

  it("takes a lone channel of halves as opaque grey", function()
    local image = luar.decode_image(exr("Y", 1, 2, ("<I2I2"):pack(0x3800, 0x4400)))
    assert.are.same({ 0.5, 0.5, 0.5, 1 }, { image:get(0, 0) })
    assert.are.same({ 4, 4, 4, 1 }, { image:get(1, 0) })
  end)

  it("reads back what luar writes", function()
    local folder <close> = shell.folder()
    local scene = luar.scene()
    scene:add(luar.torus())
    local picture = scene:render{ size = { 40, 40 }, mode = "whitted", samples = 4, transparent = true }
    picture:save(folder.path .. "/ring.exr")
    assert.same_picture(picture, luar.image(folder.path .. "/ring.exr"), { tolerance = 1e-6 })
  end)

  it("refuses integers, a vast size, and a file that is cut off anywhere", function()
    assert.matches("holds integers", refusal(exr("Y", 0, 1, "\0\0\0\0")))
    assert.matches("limits are", refusal(exr("Y", 2, 1 << 20, "")))
    local whole = exr("BGR", 2, 2, ("\0"):rep(24))
    for length = #whole - 1, 4, -13 do assert.matches("cannot be decoded", refusal(whole:sub(1, length))) end
  end)
end)
