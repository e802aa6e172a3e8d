local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"

local CAPITAL_HEIGHT, LINE_HEIGHT = 2048 / 2816, 3408 / 2816 -- from Inter's tables

local function corners(text, align)
  return luar.text{ text = text, align = align }:bounds()
end

local function right_of(text) return select(2, corners(text)).x end

describe("luar.text", function()
  it("stands on y = 0, with an em of its size", function()
    local min, max = luar.text{ text = "H", size = 3 }:bounds()
    expect.vector({ 0, 3 * CAPITAL_HEIGHT, 0.6 }, { min.y, max.y, max.z })
    assert.are.equal(0, min.z)
  end)

  it("aligns each line by itself", function()
    local min, max = corners("H\nHHH", "center")
    assert.is_near(-min.x, max.x, 1e-3)
    assert.is_near(select(2, corners("H", "right")).x, select(2, corners("HHH\nH", "right")).x, 1e-12)
    assert.is_true(luar.text{ text = "I\nHHH", align = "center" }:contains{ 0, 0.3, 0.1 })
  end)

  it("takes any system's line ends, a byte-order mark and tabs", function()
    for _, text in ipairs{ "H\n\nH", "H\r\n\r\nH\r\n", "\u{FEFF}H\r\rH" } do
      assert.is_near(-2 * LINE_HEIGHT, corners(text).y, 1e-12)
    end
    assert.is_near(2 + right_of("H"), right_of("i\tH"), 1e-12)
  end)

  it("kerns", function()
    local unkerned = right_of("AH") - right_of("H") + right_of("V")
    assert.is_true(right_of("AV") < unkerned - 0.03)
  end)

  it("is closed for every letter of the built-in font, with a bevel of any width", function()
    local letters = {}
    for _, range in ipairs{ { 0x21, 0x7E }, { 0xC0, 0xFF }, { 0x3B1, 0x3C9 }, { 0x430, 0x44F } } do
      for code = range[1], range[2] do table.insert(letters, utf8.char(code)) end
    end
    for _, bevel in ipairs{ 0, 0.02, 0.1 } do
      assert.has_no.errors(function() return ~luar.text{ text = table.concat(letters), bevel = bevel } end)
    end
  end)

  it("is bevelled to the distance from the outline on a curved stroke", function()
    local ray = cast(luar.text{ text = "O", depth = 1, bevel = 0.5 })
    local flat = cast(luar.text{ text = "O", depth = 1 })
    for i = 1, 20 do
      local point = luar.vec3(0.38 + 0.27 * math.cos(i), 0.364 + 0.33 * math.sin(i), 0.5)
      local nearest = math.huge
      for j = 1, 180 do
        local hit = flat(point, { math.cos(math.rad(2 * j)), math.sin(math.rad(2 * j)), 0 })
        nearest = math.min(nearest, hit.distance)
      end
      assert.is_near(nearest, ray(point, { 0, 0, 1 }).distance, 1e-4) -- the rays are two degrees apart
    end
  end)

  it("is the same when it is long enough to share its letters, down to its uvs", function()
    local line = "Tay/fj AV"
    local by_uv = luar.material.matte{ color = function(_, hit) return hit.uv.x, hit.uv.y, 0 end }
    local short, long = luar.text{ text = line }, luar.text{ text = (line .. "\n"):rep(20), material = by_uv }
    assert.are.equal(20 * short:triangle_count(), long:triangle_count())
    local min, max = long:bounds()
    local _, scene = cast(long)
    math.randomseed(5)
    for _ = 1, 150 do
      local p = luar.vec3(max.x * math.random(), 0.9 * math.random() - 0.2, 0.1)
      local q = p - luar.vec3(0, LINE_HEIGHT * math.random(0, 19), 0)
      assert.are.equal(short:contains(p), long:contains(q))
      if short:contains(p) then
        scene.camera = { eye = q + luar.vec3(0, 0, 1), target = q, orthographic = true, height = 1e-5 }
        local u, v = scene:render{ size = { 1, 1 }, mode = "flat", samples = 1 }:get(0, 0)
        local share = (q - min) / (max - min)
        expect.vector({ share.x, share.y, 0 }, { u, v, 0 }, 1e-3)
      end
    end
  end)

  it("is empty when there is nothing to draw, even in a boolean", function()
    for _, text in ipairs{ "", " \n" } do
      local nothing = luar.text{ text = text }
      assert.are.equal(0, nothing:triangle_count())
      assert.is_near(4.5, cast(luar.box() - nothing)({ 0, 0, 5 }, { 0, 0, -1 }).distance, 1e-9)
    end
  end)

  it("names a character that the font lacks, and text that is not UTF-8", function()
    expect.blame(function() luar.text{ text = "ab\nç王" } end, "U+738B (王), at line 2, character 2")
    expect.blame(function() luar.text{ text = "\27[2J" } end, "no glyph for U+001B, at")
    expect.blame(function() luar.text{ text = "caf\xE9" } end, "not UTF-8 at byte 4")
  end)
end)
