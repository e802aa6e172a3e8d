local assert = require "luassert"
local expect = require "spec.support.expect"
local models = require "spec.support.models"

local SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
local CUBE = SQUARE .. "v 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
  .. "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
local SRGB_HALF = 0.21404 -- the light that a screen shows for 0.5

local function load(text) return models.load("m.obj", text) end

describe("OBJ files", function()
  it("give a closed solid, bounded by the vertices in use", function()
    local cube = load(CUBE .. "v 9 9 9\n")
    assert.are.equal("12 triangles from vec3(0, 0, 0) to vec3(1, 1, 1)", models.summary(cube))
    assert.is_true(cube:contains{ 0.5, 0.5, 0.5 })
    assert.is_false(cube:contains{ -0.5, 0.5, 0.5 })
  end)

  it("read alike however they were saved", function()
    models.reads_alike("m.obj", "# a cube\no cube\ng\n" .. CUBE)
  end)

  it("mix every form of index, and carry lines on after a backslash", function()
    local shape = load(SQUARE .. "vt 0 0\nvn 0 0 1\nf 1 2 3\nF -4/1 -2//1 \\\n -1/-1/-1 # done\n"
      .. "v 5 0 0 1\nf 2/ 5// 3")
    assert.are.equal("3 triangles from vec3(0, 0, 0) to vec3(5, 1, 0)", models.summary(shape))
  end)

  it("read numbers as Lua does", function()
    math.randomseed(5)
    local words = { ".25", "+2.", ".8e-001", "-1E+02", "0." .. ("0"):rep(25) .. "123",
      "1." .. ("3"):rep(40) }
    for i = 1, 30 do
      local format = ({ "%.6f", "%.17g", "%e" })[i % 3 + 1]
      words[#words + 1] = format:format((math.random() - 0.5) * 10 ^ (i % 24 - 12))
    end
    for _, word in ipairs(words) do
      local x = load(("v %s 0 0\nv %s 1 0\nv %s 0 1\nf 1 2 3\n"):format(word, word, word)):bounds().x
      assert.is_near(tonumber(word), x, math.abs(x) * 5e-16, word) -- two roundings
    end
  end)

  it("lose nothing where a long file is read in pieces", function()
    for padding = 0, 10 do
      local text = "#" .. (" "):rep(padding + 70000) .. "\n" .. SQUARE .. ("f 1 2 3\n"):rep(9000) .. "f 1 2\n"
      models.refuses(text:gsub("\n", "\r\n"), "m.obj:9006: a polygon needs 3 vertices or more")
    end
  end)

  it("cover exactly the inside of a concave face", function()
    math.randomseed(11)
    for _, count in ipairs{ 4, 5, 7, 12, 60, 900 } do
      local xs, ys, lines, face = {}, {}, {}, {}
      local turn = count % 2 == 0 and 1 or -1
      for i = 1, count do
        local angle, radius = turn * 2 * math.pi * i / count, 0.1 + math.random()
        xs[i], ys[i], face[i] = radius * math.cos(angle), radius * math.sin(angle), i
        lines[i] = ("v %.17g %.17g 0\n"):format(xs[i], ys[i])
      end
      local shape = load(table.concat(lines) .. "f " .. table.concat(face, " "))
      assert.are.equal(count - 2, shape:triangle_count())
      for _ = 1, 60 do
        local x, y, inside = 2 * math.random() - 1, 2 * math.random() - 1, false
        for i = 1, count do -- the even-odd rule
          local j = i % count + 1
          local crosses = (ys[i] > y) ~= (ys[j] > y)
            and x < xs[i] + (y - ys[i]) / (ys[j] - ys[i]) * (xs[j] - xs[i])
          inside = inside ~= crosses
        end
        local hit = models.hit(shape, x, y)
        assert.are.equal(inside, hit ~= nil)
        if hit then expect.vector({ 0, 0, turn }, hit.normal, 1e-6) end
      end
    end
  end)

  it("leave open a hole that a slit joins to the outline", function()
    local frame = load("v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 2 1 0\nv 2 2 0\nv 1 2 0\n"
      .. "f 1 2 3 4 1 5 8 7 6 5")
    for i = 0, 35 do
      local x, y = i % 6 / 2 + 0.2, i // 6 / 2 + 0.3
      assert.are.equal(x // 1 == 1 and y // 1 == 1, models.hit(frame, x, y) == nil)
    end
  end)

  it("are smooth within a smoothing group, even across a seam, and flat otherwise", function()
    local roof = "v -1 0 0\nv 0 0 1\nv 0 1 1\nv 1 0 0\nvt 0 0\nvt 1 1\n%s\nf 1/1 2/1 3/1\n%s\nf 4/2 3/2 2/2\n"
    local function ridge(first, second)
      return models.color(load(roof:format(first, second)), 1e-3, 0.5, { 0, 0, 1 })[1]
    end
    assert.is_near(0.5, ridge("s 1", ""), 0.01) -- grey, facing the sun
    assert.is_near(0.5 * math.sqrt(0.5), ridge("s 1", "s 2"), 0.01)
    assert.is_near(0.5 * math.sqrt(0.5), ridge("s off", ""), 0.01)
  end)

  it("use given normals, and take NaN for none", function()
    local function lit(normal)
      return models.color(load(SQUARE .. normal .. "\nf 1//1 2//1 3//1"), 0.6, 0.3, { 0, 0, 1 })[1]
    end
    assert.is_near(0.5 * 0.8, lit("vn 3 0 4"), 0.01)
    assert.is_near(0.5, lit("vn -nan(ind) nan NaN"), 0.01)
  end)

  it("take vertex colours as sRGB, up to 1 or 255", function()
    for _, color in ipairs{ " 1 0.5 0\n", " 255 127.5 0\n" } do
      local shape = load(SQUARE:gsub("\n", color) .. "vt 0 0\nf 1 2 3\nf 1/1 3/1 4/1")
      expect.vector({ 1, SRGB_HALF, 0 }, models.color(shape, 0.2, 0.7), 1e-3)
    end
  end)

  it("warn of lines, and draw a file of bare vertices as points", function()
    assert.matches("m.obj: left out: lines and curves %(line 6 and 1 more%); points$",
      select(2, load(SQUARE .. "f 1 2 3\nl 1 2\nl 2 3\np 1\n")))
    assert.is_true(load(SQUARE):contains{ 1, 1, 0.01 })
  end)

  it("leave out calls and commands, and faces whose vertices are not finite", function()
    local shape, warning = load("call other.obj\ncsh touch ran\n" .. SQUARE .. "f 1 2 3\n")
    assert.are.equal(1, shape:triangle_count())
    assert.matches("statements that call files or run commands (line 1 and 1 more)", warning, 1, true)
    for _, word in ipairs{ "nan", "-nan(ind)", "1.#QNAN0", "-1.#IND00", "inf", "-Infinity" } do
      shape, warning = load(SQUARE .. ("v 9 9 ?\nvn ? 0 0\ns 1\nf 1//1 2//1 3//1\nf 1 3 5"):gsub("?", word))
      assert.are.equal("1 triangles from vec3(0, 0, 0) to vec3(1, 1, 0)", models.summary(shape))
      assert.matches("left out: vertices that are not finite (line 5)", warning, 1, true)
    end
  end)

  it("name the line and the cause of what is wrong", function()
    models.refuses(SQUARE .. "f 1 2 5", "m.obj:5: there is no vertex 5")
    models.refuses(SQUARE .. "f 0 1 2", "m.obj:5: there is no vertex 0")
    models.refuses(SQUARE .. "f 1 2 -99999999999999999999", "m.obj:5: there is no vertex -9999")
    models.refuses(SQUARE .. "f 1/1 2/1 3/1", "m.obj:5: there is no uv 1")
    models.refuses(SQUARE .. "f 1 2 3.5", "m.obj:5: expected indices such as")
    models.refuses("\nv 1,5 0 0", "m.obj:2: expected a number, but found '1,5'")
    models.refuses("v 1 nan 0", "m.obj:1: none of the vertices is finite")
    models.refuses("v 1 1e99 0", "m.obj:1: expected a number from -1e15 to 1e15")
    models.refuses("v 1 2", "m.obj:1: expected a number, but the line ends")
    models.refuses("<html>", "m.obj:1: expected an OBJ statement")
    models.refuses("\127ELF\0", "m.obj:1: this is not a text file")
    models.refuses("", "m.obj:1: the file has no vertices")
  end)
end)
