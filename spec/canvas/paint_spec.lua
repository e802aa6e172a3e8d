local assert = require "luassert"
local core = require "luar.core"

local WHITE, font = 0xffffffff, core.font()

local function paint(canvas, scale, draw)
  local drawing = core.drawing()
  draw(drawing)
  drawing:paint(canvas, font, 0, 0, scale)
  return canvas
end

--- How many pixels' worth of white a black frame has gained, and the box around them.
local function ink(frame)
  local width, height = frame:size()
  local sum, left, top, right, bottom = 0, width, height, 0, 0
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      local level = frame:get(x, y) & 255
      sum = sum + level / 255
      if level > 16 then
        left, top, right, bottom = math.min(left, x), math.min(top, y), math.max(right, x + 1), y + 1
      end
    end
  end
  return sum, { left, top, right, bottom }
end

local function inked(draw, scale) return ink(paint(core.frame(100, 60), scale or 1, draw)) end

describe("painting pixels", function()
  it("covers the area of each shape", function()
    assert.is_near(40 * 30 - (4 - math.pi) * 100, inked(function(d) d:box(5, 5, 40, 30, WHITE, 10) end), 1)
    assert.is_near(math.pi * (400 - 289), inked(function(d) d:outline(5, 5, 40, 40, WHITE, 20, 3) end), 2)
    assert.equal(2 * (41 + 30) - 4, (inked(function(d) d:outline(5, 5, 41, 30, WHITE, 0, 1) end)))
    assert.is_near(50 * 4 + math.pi * 4, inked(function(d) d:line(10, 50, 30, -40, WHITE, 4) end), 2)
    assert.is_near(40 * 30 / 2, inked(function(d) d:fade(5, 5, 40, 30, WHITE, "top") end), 2)
  end)

  it("blends by opacity, rounding to the nearest level", function()
    local frame = core.frame(7, 1)
    frame:clear(0xc86400)
    paint(frame, 1, function(d) d:box(1, 0, 5, 1, 0x0064ff33) end) -- a fifth
    for x = 0, 6 do assert.equal(x % 6 == 0 and 0xc86400 or 0xa06433, frame:get(x, 0)) end
  end)

  it("scales points to pixels, with edges on whole ones", function()
    assert.same({ 30 * 15, { 15, 6, 45, 21 } }, { inked(function(d) d:box(10, 4.1, 20, 10, WHITE) end, 1.5) })
  end)

  it("keeps every kind of command inside a clip", function()
    local marks = {
      box = {}, outline = { 0, 40 }, shadow = { 60, 20 }, fade = { "left" }, text = { "MMMM", 0, true, 90 },
    }
    for kind, rest in pairs(marks) do
      local _, box = inked(function(d)
        d:clip(11, 12, 30, 20)
        d[kind](d, -20, -20, 1000, 100, WHITE, table.unpack(rest))
      end)
      assert.same({ 11, 12, 41, 32 }, box, kind)
    end
  end)

  it("casts a shadow that fades smoothly, further below than above", function()
    local frame = paint(core.frame(100, 100), 1, function(d) d:shadow(30, 30, 40, 40, WHITE, 0, 18) end)
    for y = 70, 98 do
      local fall = (frame:get(50, y) & 255) - (frame:get(50, y + 1) & 255)
      assert.is_true(fall >= 0 and fall < 16)
    end
    assert.is_true(frame:get(50, 99) == 0 and frame:get(50, 75) > frame:get(50, 24))
  end)

  it("sets capitals on whole pixels, centred, and as wide as measured", function()
    local _, box = inked(function(d) d:text(10, 10, 80, 40, WHITE, "HEH", 1, false, 22) end)
    assert.same({ 22, 38 }, { box[2], box[4] }) -- Inter's capitals are 8/11 of its size
    assert.is_near(90 - font:measure(false, "HEH", false, 22), box[1], 3)
    assert.is_near(90, box[3], 3)
    assert.is_true(font:measure(false, "AV") < font:measure(false, "A") + font:measure(false, "V"))
  end)

  it("draws the same text after the glyph cache has overflowed", function()
    local function word(d) d:text(0, 0, 100, 60, WHITE, "Größe Ωж") end
    local before = inked(word)
    paint(core.frame(600, 1), 1, function(d)
      for size = 400, 560, 2 do d:text(0, 0, 1000, 1, WHITE, "W", 0, false, size) end
    end)
    assert.equal(before, (inked(word)))
  end)
end)

describe("painting cells", function()
  local function written(columns, ...)
    local pieces = { ... }
    return (paint(core.cells(columns, 1), 1, function(d)
      for _, piece in ipairs(pieces) do d:text(8 * piece[1], 0, 8 * (piece[3] or 99), 16, WHITE, piece[2]) end
    end):text():gsub("\n", ""))
  end

  it("never passes on a control character or a broken sequence", function()
    assert.equal("�[2J � �a ", written(10, { 0, "\27[2J\t\u{9b}\n\127a" }))
    assert.equal("���a�", written(5, { 0, "\xff\xc0\x9b\xed\xa0\x80a\xe2\x82" }))
    assert.equal("abe ", written(4, { 0, "a\u{202e}be\u{301}" }))
  end)

  it("gives a wide character two cells, and leaves no half of one", function()
    assert.equal("a日b ", written(5, { 0, "a日b" }))
    assert.equal(" xy ", written(4, { 0, "日本" }, { 1, "xy" }))
    assert.equal(" 本 ", written(4, { -1, "日本語" }))
  end)

  it("cuts text short with an ellipsis", function()
    assert.equal("abc…  ", written(6, { 0, "abcde", 4 }))
    assert.equal("abcd  ", written(6, { 0, "abcd", 4 }))
  end)

  it("fills by half cells, and writes on the mean of the halves", function()
    local cells = paint(core.cells(2, 1), 1, function(d)
      d:box(0, 0, 16, 8, 0xc80000ff)
      d:text(8, 0, 8, 16, WHITE, "a")
    end)
    assert.same({ "▀", 0xc80000, 0 }, { cells:get(0, 0) })
    assert.same({ "a", 0xffffff, 0x640000 }, { cells:get(1, 0) })
  end)

  it("draws outlines and level lines with box characters", function()
    local cells = paint(core.cells(5, 3), 1, function(d)
      d:outline(0, 0, 40, 48, WHITE)
      d:line(8, 24, 24, 0, WHITE, 4)
    end)
    assert.equal("╭───╮\n│━━━│\n╰───╯\n", cells:text())
  end)
end)

it("painting takes commands of any size and place, and any bytes as text", function()
  math.randomseed(2)
  local extremes = { 0, -1, 1e-30, 1e30, -1e30, math.huge, 0 / 0, 16384 }
  local function number() return extremes[math.random(24)] or math.random() * 90 - 20 end
  for _, canvas in ipairs{ core.frame(37, 21), core.cells(7, 3) } do
    for _ = 1, 200 do
      paint(canvas, math.random(3) == 1 and number() or 1, function(d)
        for _, kind in ipairs{ "box", "outline", "shadow", "line", "clip", "box", "line" } do
          d[kind](d, number(), number(), number(), number(), math.random(0, WHITE), number(), number())
        end
        d:fade(number(), number(), number(), number(), WHITE, "right")
        d:icon(number(), number(), number(), number(), WHITE, "check")
        local bytes = string.pack("j", math.random(0))
        d:text(number(), number(), number(), number(), WHITE, bytes, number(), true, number())
      end)
      if canvas.text then assert.not_matches("[\0-\9\11-\31\127]", canvas:text()) end
    end
  end
end)
