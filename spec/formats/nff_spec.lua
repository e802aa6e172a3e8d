local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local models = require "spec.support.models"
local shell = require "spec.support.shell"

local VIEW = "v\nfrom 0 0 10\nat 0 0 0\nup 0 1 0\nangle 90\nhither 1\nresolution 5 5\n"
local WALL = "p 4\n-50 -50 0\n50 -50 0\n50 50 0\n-50 50 0\n"

local function render(text, size)
  local folder <close> = shell.folder()
  return luar.load_scene(folder:write("s.nff", text)):render{ samples = 1, size = size }
end

describe("NFF files", function()
  it("have every kind of shape, with lines broken anywhere", function()
    local text = "f 1 1 1 1 0 1 0 0\ns 0 0 0 -1 # inside\nc\n0 0 0 1\n0 5 0 0\np 3 0 0 0 7 0 0\n0 1 0\n"
      .. "pp 4\n0 0 0 0 1 0\n0 0 9 0 1 0\n1 0 9 0 1 0\n1 0 0 0 1 0\n"
    local shape = models.load("s.nff", text)
    local min, max = shape:bounds()
    assert.are.equal(3, shape:triangle_count())
    expect.vector({ -1, -1, -1 }, min, 1e-6)
    expect.vector({ 7, 5, 9 }, max, 1e-6)
    models.reads_alike("s.nff", VIEW .. "l 1 2 3\n" .. text)
  end)

  it("share light among the lamps and the ambient term, with no falloff", function()
    local image = render(VIEW .. ("l 0 0 1000\n"):rep(3) .. "l 0 0 20 0 1 0\nf 1 0.5 0 0.8 0 1 0 0\n" .. WALL)
    assert.are.same({ 5, 5 }, { image.width, image.height })
    local r, g, b = image:get(2, 2)
    expect.vector({ 0.8 * 4 / 4, 0.4 * 5 / 4, 0 }, { r, g, b }, 1e-4) -- each of four lamps gives 1 / (2√4)
  end)

  it("span the angle between the centres of the outer pixels, at any size", function()
    for _, side in ipairs{ 5, 12 } do
      local image = render(VIEW .. "b 0 0 1\nf 1 0 0 1 0 1 0 0\ns -10 10 0 0.05\n", { side, side })
      assert.is_near(0.5, image:get(0, 0), 1e-4)
      assert.are.equal(1, select(3, image:get(1, 1)))
    end
  end)

  it("keep each sphere's colour when there are very many", function()
    local lines = {}
    for i = 0, 19999 do
      lines[i + 1] = ("f %d 0 1 1 0 1 0 0 s %d %d 0 0.4"):format(i % 2, i % 200, i // 200)
    end
    local crowd = models.load("s.nff", table.concat(lines, "\n"))
    expect.vector({ 1, 0, 1 }, models.color(crowd, 1, 0), 1e-6)
    expect.vector({ 0, 0, 1 }, models.color(crowd, 198, 99), 1e-6)
  end)

  it("name the line and the cause of what is wrong", function()
    models.refuses("", "s.nff:1: the file is empty")
    models.refuses("\nq 1", "s.nff:2: expected an NFF entity")
    models.refuses("s 0 0 0\n", "s.nff:1: expected a radius, but the file ends")
    models.refuses("p 2000000000\n0 0 0", "s.nff:1: a polygon has from 3 to 65536 vertices")
    models.refuses("p 3\n0 0 0\n1 0 0\ns 0 0 0 1", "s.nff:4: expected a vertex, but found 's'")
    models.refuses(VIEW:gsub("90", "180"), "s.nff:5: the angle must be between 0 and 180")
    models.refuses(VIEW:gsub("5 5", "5 99999"), "s.nff:7: the resolution must be")
  end)
end)
