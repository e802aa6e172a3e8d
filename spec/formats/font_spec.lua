local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local rectangle = require("spec.support.outlines").rectangle
local shell = require "spec.support.shell"
local truetype = require "spec.support.truetype"

local INTER = "assets/fonts/Inter-Regular.otf"

local function control(x, y) return { x, y, off = true } end

local FONT = truetype({
  { character = " ", advance = 250 },
  { character = "+", advance = 1000, rectangle(0, 400, 900, 500), rectangle(400, 0, 500, 900) },
  { character = ".", advance = 0, rectangle(-250, 300, -150, 400) }, -- within an I before it
  { character = "1", advance = 200, rectangle(0, 0, 100, 100) },
  { character = "I", advance = 300, rectangle(0, 0, 200, 700) },
  { character = "J", advance = 300, { { -200, 0 }, { -200, 100 }, { 200, 100 }, { 200, 0 } } }, -- clockwise
  { character = "O", advance = 900, { control(0, 0), control(0, 801), control(801, 801), control(801, 0) } },
  { character = "X", advance = 500, data = "\0\5\0\0\0\0\0\0\0\0\0\9" }, -- five contours, cut short
  { character = "א", advance = 500, rectangle(0, 0, 400, 700) },
  { character = "ב", advance = 300, rectangle(0, 0, 200, 300) },
}, { { 5, 2, -150 } })

local function text_in(bytes, text)
  local folder <close> = shell.folder()
  return luar.text{ text = text, font = folder:write("a font.ttf", bytes), depth = 1 }
end

local function refuses(bytes, text, message)
  assert.error_matches(function() text_in(bytes, text) end, message, 1, true)
end

--- Where a ray along +x meets the shape, in thousandths.
local function crossings(shape, y)
  local ray, found, x = cast(shape), {}, -9
  for hit in function() return ray({ x, y, 0.5 }, { 1, 0, 0 }) end do
    x = hit.position.x + 1e-4
    table.insert(found, math.floor(1000 * hit.position.x + 0.5))
  end
  return found
end

describe("a font file", function()
  it("gives advances, the kerning of a kern table, and the spacing of lines", function()
    assert.are.same({ 0, 200, 300, 500, 850, 1050 }, crossings(text_in(FONT, "II I"), 0.6))
    assert.are.same({ 0, 200, 550, 650 }, crossings(text_in(FONT, "I+"), 0.6))
    assert.is_near(-3, text_in(FONT, "I\nI\nI"):bounds().y, 1e-12)
  end)

  it("has contours merged within a glyph, and between neighbours however they are wound", function()
    assert.are.same({ 0, 900 }, crossings(text_in(FONT, "+"), 0.45))
    assert.are.same({ 0, 800 }, crossings(text_in(FONT, "IJJ"), 0.05))
    assert.are.same({ 0, 200 }, crossings(text_in(FONT, "I."), 0.35))
  end)

  it("has quadratic curves through the points between its control points", function()
    local min, max = text_in(FONT, "O"):bounds()
    expect.vector({ 0.801, 0.801, 1 }, max - min)
    local hit = cast(text_in(FONT, "O"))({ -1, -1, 0.5 }, { 1, 1, 0 })
    assert.is_near(0.801 / 8, hit.position.x, 2e-4) -- the middle of the curve round that corner
  end)

  it("is set with the kerning of GPOS just as the built-in copy of it is, by other code", function()
    for _, text in ipairs{ "AVATAR", "To Ya. P,", "Tÿ ГА ΥΑ", "f) 7. \"A\"\nLT" } do
      local ours, theirs = luar.text{ text = text }, luar.text{ text = text, font = INTER }
      expect.vector(select(2, ours:bounds()), select(2, theirs:bounds()), 1e-12)
      expect.vector(ours:bounds(), (theirs:bounds()), 1e-12)
    end
  end)

  it("sets Hebrew from right to left, and refuses to guess at mixed directions", function()
    assert.are.same({ 0, 200, 300, 700 }, crossings(text_in(FONT, "אב"), 0.1))
    refuses(FONT, "אב II", "from right to left cannot also hold")
    refuses(FONT, "אב 11", "from right to left cannot also hold")
  end)

  it("names a character that it lacks, and says what is wrong with itself", function()
    refuses(FONT, "II\nI é", "no glyph for U+00E9 (é), at line 2, character 3")
    refuses(FONT, "X", "a font.ttf is damaged")
    for _, bytes in ipairs{ "", "<html>Not found</html>", FONT:sub(1, 90) } do
      refuses(bytes, "I", "a font.ttf: not a TrueType or OpenType font")
    end
    expect.blame(function() luar.text{ text = "I", font = "Arial" } end, "cannot read Arial")
    expect.blame(function() luar.text{ text = "I", font = "assets" } end, "is a folder")
  end)

  it("gives an error or a solid when it is damaged at random", function()
    local folder <close> = shell.folder()
    math.randomseed(19)
    for round = 1, 120 do
      local bytes = round % 2 == 0 and FONT or shell.read(INTER)
      for _ = 1, 1 + #bytes // 300 do
        local at = math.random(#bytes)
        bytes = bytes:sub(1, at - 1) .. string.char(math.random(0, 255)) .. bytes:sub(at + 1)
      end
      folder:write("f.ttf", bytes)
      local ok, made = pcall(luar.text, { text = "I+JO", font = folder.path .. "/f.ttf", bevel = 0.02 })
      assert(ok and (made:triangle_count() == 0 or ~made) or made:find("f.ttf", 1, true), made)
    end
  end)

  it("is found beside the scene, and counts among its inputs", function()
    local folder <close> = shell.folder()
    folder:write("sign/f.png", FONT)
    folder:write("sign/s.lua", 'return require("luar").text{ text = "I", font = "f.png" }')
    assert.matches("f.png", folder:luar{ "render", "sign/s.lua", "-o", "sign/f.png" }.err, 1, true)
    assert.are.equal(FONT, folder:read("sign/f.png"))
    folder:luar{ "render", "sign/s.lua", "--size", "4x4", "-o", "out.png" }
    assert.matches("PNG", folder:read("out.png"))
  end)
end)
