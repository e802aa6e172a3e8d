local assert = require "luassert"
local boxels = require "luar.boxels"
local expect = require "spec.support.expect"
local luar = require "luar"
local models = require "spec.support.models"
local shell = require "spec.support.shell"

local TEXT = "0 0 0   2 3 4   1 0 0\n0 5.5 0   1 1 1   0 0.5 0\n"
local BOXES = {
  { center = { 0, 0, 0 }, size = { 2, 3, 4 }, color = { 1, 0, 0 } },
  { center = { 0, 5.5, 0 }, size = { 1, 1, 1 }, color = { 0, 0.5, 0 } },
}

describe("luar.boxels", function()
  it("reads boxes as people type them", function()
    for _, text in ipairs{
      TEXT,
      "My model 2\n```\n" .. TEXT:gsub("\n", " // a box\r\n") .. "```",
      "x,y,z,w,h,d,r,g,b\n" .. TEXT:gsub(" +", ",") .. ",,,,,,,,\n",
      (TEXT:gsub(" +", ";"):gsub("%.", ",")),
      (TEXT:gsub(" +", "\t"):gsub("%.", ",")),
      (TEXT:gsub("(%d) (%d)", "%1, %2")),
    } do
      assert.are.same(BOXES, boxels.parse(text))
    end
    models.reads_alike("m.txt", TEXT)
  end)

  it("loads under any name, in colours as a screen shows them", function()
    for _, name in ipairs{ "m", "m.boxels", "m.txt", "m.dat", "m.raw" } do
      expect.vector({ 0, 0.21404, 0 }, models.color(models.load(name, TEXT), 0, 5.5), 1e-4)
    end
  end)

  it("takes boxes with no colour, and flat ones", function()
    local shape = models.load("m", "0 0 0 2 2 0\n5 0 0 1 1 1\n")
    assert.is_near(100, models.hit(shape, 0.9, -0.9).distance, 1e-6)
  end)

  it("reads back exactly what it writes", function()
    math.randomseed(7)
    local function three(scale)
      return { math.random() * scale, math.random(9) / 10 * scale, math.random() * scale }
    end
    local folder <close> = shell.folder()
    for round = 1, 20 do
      local boxes = {}
      for i = 1, round do
        boxes[i] = { center = three(-10 ^ (round - 10)), size = three(round) }
        boxes[i].color = round % 2 == 0 and three(1) or nil
      end
      boxels.write(folder.path .. "/m", boxes)
      assert.are.same(boxes, boxels.read(folder.path .. "/m"))
    end
    assert.are.equal(TEXT, boxels.format(BOXES))
  end)

  it("gives boxes or names a line, whatever is mistyped", function()
    math.randomseed(8)
    for _ = 1, 2000 do
      local place, slip = math.random(#TEXT), string.char(math.random(0, 255))
      local text = TEXT:sub(1, place - 1) .. slip .. TEXT:sub(place + math.random(0, 1))
      local boxes, message = boxels.parse(text, "m")
      if boxes then
        assert.is_true(#boxes == 2 or text:find("[#`]") ~= nil, text)
        assert.are.same(boxes, boxels.parse(boxels.format(boxes)))
      else
        assert.matches("^m:[123]: ", message)
      end
    end
  end)

  it("names the cause", function()
    models.refuses(TEXT .. "0 0 0 1 1 1 0/75 0 0", "m.dat:3: expected a number, but found '0/75'")
    models.refuses(TEXT .. "0 0 0 1 1 1", "m:3: this box has 6 numbers, but those before it have 9")
    models.refuses("0 0 0 1 1 1 1", "m:1: expected 9 numbers or 6")
    models.refuses("0 0 0 1 -1 1", "m:1: a box's size cannot be negative")
    models.refuses("0 0 0 1 1 1 255 0 0", "m:1: colours run from 0 to 1")
    models.refuses("os.exit()", "m:1: there are no boxes")
    expect.blame(function() boxels.format{ { colour = { 1, 1, 1 } } } end, "unknown field 'colour'")
  end)

  it("comes with a fox and a locomotive that stand on the ground", function()
    for _, name in ipairs{ "fox", "locomotive" } do
      local min, max = luar.load("assets/boxels/" .. name .. ".boxels"):bounds()
      assert.is_true(min.y < 0 and max.y > 10)
    end
  end)
end)
