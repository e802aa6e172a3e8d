local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local models = require "spec.support.models"

local SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
local FACE = "f 1/1 2/2 3/3 4/4\n"
local QUARTERS = models.picture{ "ff0000ff 00ff00ff", "0000ffff ffffff00" }

local function square(library, others)
  others = others or {}
  others["m.mtl"] = "newmtl paint\n" .. library
  return models.load("m.obj", "mtllib m.mtl\nusemtl paint\n" .. SQUARE .. FACE, others)
end

describe("MTL files", function()
  it("colour each part, whatever their names hold", function()
    local model = "mtllib my box.mtl\nmtllib a.mtl B.MTL\n" .. SQUARE
      .. "usemtl Material #1\nf 1 2 3\nusemtl dark green # leaves\nf 1 3 4\n"
    local clean = "newmtl Material #2\nKd 1\nnewmtl Material #1\n\tkd 1 .5 0 # orange\n"
    for way, library in pairs(models.savings(clean)) do
      local shape, warnings = models.load("m.obj", model,
        { ["my box.mtl"] = library, ["a.mtl"] = "", ["b.mtl"] = "newmtl dark green\nKd 0 0.25 0" })
      assert.are.equal("", warnings, way)
      expect.vector({ 1, 0.5, 0 }, models.color(shape, 0.7, 0.2), 1e-6)
      expect.vector({ 0, 0.25, 0 }, models.color(shape, 0.2, 0.7), 1e-6)
    end
  end)

  it("take a colour far above 1 for a screen's levels", function()
    expect.vector({ 1, 0.21586, 0 }, models.color(square("Kd 255 128 0"), 0.5, 0.5), 1e-5)
  end)

  it("show a texture the right way up, times Kd", function()
    local shape = square("Kd 0.5 0.5 0.5\nmap_Kd q.tga", { ["q.tga"] = QUARTERS })
    expect.vector({ 0.5, 0, 0 }, models.color(shape, 0.25, 0.75), 1e-3)
    expect.vector({ 0, 0.5, 0 }, models.color(shape, 0.75, 0.75), 1e-3)
    expect.vector({ 0, 0, 0.5 }, models.color(shape, 0.25, 0.25), 1e-3)
  end)

  it("find a texture however it is named, with options on either side", function()
    for _, line in ipairs{ "-s 2 2 1 my wood.tga", ".\\MY WOOD.TGA -s 2 2", "-s 2 2 C:\\me\\my wood.tga" } do
      for _, name in ipairs{ "my wood.tga", "Textures/my wood.tga" } do
        local shape = square("map_Kd " .. line, { [name] = QUARTERS })
        expect.vector({ 0, 1, 0 }, models.color(shape, 0.375, 0.375), 1e-3)
      end
    end
  end)

  it("let d win over Tr, and cut holes by a map's alpha or else its grey", function()
    for _, lines in ipairs{ "d 1\nTr 1", "Tr 1\nd 1" } do
      expect.vector({ 1, 1, 1 }, models.color(square("Kd 1\n" .. lines), 0.5, 0.4, { 0, 0, 1 }), 1e-3)
    end
    for _, mask in ipairs{ QUARTERS, models.picture{ "ffffffff ffffffff", "ffffffff 000000ff" } } do
      local leaf = square("Kd 1\nmap_d m.tga", { ["m.tga"] = mask })
      expect.vector({ 1, 1, 1 }, models.color(leaf, 0.25, 0.75, { 0, 0, 1 }), 1e-2)
      expect.vector({ 0, 0, 0 }, models.color(leaf, 0.75, 0.25, { 0, 0, 1 }), 1e-2)
    end
  end)

  it("emit light", function()
    expect.vector({ 3, 2, 1 }, models.color(square("Kd 0\nKe 3 2 1"), 0.5, 0.4, { 0, 0, 1 }), 1e-3)
  end)

  it("tilt the surface by a map of heights or of normals", function()
    local function facing(line, picture, light)
      local shape = square("Kd 1\n" .. line, { ["b.tga"] = models.picture{ picture } })
      return models.color(shape, 0.5, 0.4, light)[1]
    end
    -- Black to white over half the width, and 75 x 0.5% of the width high: a slope of 3 in 4.
    assert.is_near(1, facing("bump -bm 75 b.tga", "000000ff ffffffff", { -3, 0, 4 }), 0.01)
    assert.is_near(0.8, facing("bump -bm 75 b.tga", "000000ff ffffffff", { 0, 0, 1 }), 0.01)
    assert.is_near(1, facing("map_Bump b.tga", "a480f5ff", { 7, 0, 24 }), 0.005)
    assert.is_near(0.96, facing("norm b.tga", "80a4f5ff", { 0, 0, 1 }), 0.01)
  end)

  it("make a solid of glass that shares its file with other parts", function()
    local block = "v -9 -9 1\nv 9 -9 1\nv 0 9 1\nv 0 0 3\nf -2 -3 -4\nf -4 -3 -1\nf -3 -2 -1\nf -2 -4 -1\n"
    local library = "newmtl glass\nillum 7\nNi 1.5\nnewmtl red\nKe 1 0 0\nKd 0\nnewmtl blue\nKe 0 0 1\nKd 0\n"
    local shape = models.load("m.obj", "mtllib m.mtl\n" .. SQUARE .. "usemtl red\nf 1 2 3\nusemtl glass\n"
      .. block .. "usemtl blue\nf 1 3 4\n", { ["m.mtl"] = library })
    assert.are.equal(6, shape:triangle_count())
    assert.is_true(shape:contains{ 0, 0, 2 })
    local below = shape:clip(luar.plane{ point = { 0, 0, 0.5 }, normal = { 0, 0, 1 } })
    expect.vector({ 1, 0, 0 }, models.color(below, 0.7, 0.2, { 0, 0, 1 }), 1e-3)
    expect.vector({ 0, 0, 1 }, models.color(below, 0.2, 0.7, { 0, 0, 1 }), 1e-3)
  end)

  it("warn of what is missing, and still load", function()
    local shape, warnings = square("Kd 0 1 0\nmap_Kd gone.png\nbump junk.png", { ["junk.png"] = "junk" })
    assert.matches("m.mtl:3: cannot find the texture 'gone.png'", warnings, 1, true)
    assert.matches("m.mtl:4: cannot read the texture 'junk.png'", warnings, 1, true)
    expect.vector({ 0, 1, 0 }, models.color(shape, 0.5, 0.4), 1e-6)
    assert.matches("library 'x.mtl'", select(2, models.load("m.obj", "mtllib x.mtl\n" .. SQUARE .. FACE)))
    assert.matches("material 'oak'", select(2, models.load("m.obj", "usemtl oak\n" .. SQUARE .. FACE)))
  end)

  it("tell in one warning of values that are missing or not finite, and of statements with no use", function()
    local shape, warning = square("Kd 1 0 0 # info\nKs\nNs -nan(ind)\nd 1.#QNAN0\nKe 0 inf 0\ndisp a\ndisp b")
    expect.vector({ 1, 0, 0 }, models.color(shape, 0.5, 0.4, { 0, 0, 1 }), 1e-3)
    assert.matches("m.mtl: left out: Ks with no finite value; Ns with no finite value; "
      .. "d with no finite value; Ke with no finite value; disp$", warning)
  end)

  --- Under a white sky, and under a sun far from the highlight, where only a diffuse surface is bright.
  local function looks(library)
    local shape = models.load("m.obj", "mtllib m.mtl\nusemtl a\n" .. SQUARE .. FACE, { ["m.mtl"] = library })
    local scene = luar.scene{ camera = { eye = { 0.5, 0.4, 9 }, target = { 0.5, 0.4, 0 }, fov = 1 }, sky = 1 }
    scene:add(shape)
    local r, g, b = scene:render{ size = { 1, 1 }, samples = 256 }:get(0, 0)
    return { r, g, b }, models.color(shape, 0.5, 0.4, { 0.6, 0, 0.8 })[1]
  end

  it("make metal of Blender's illum 3 and 6, with or without its heading", function()
    for _, heading in ipairs{ "# Blender 4.2.0 MTL File: 'None'\n", "" } do
      local metal = heading .. "newmtl a\nNs 1000\nKd 0.8 0.6 0.1\nKs 0.5 0.5 0.5\nNi 1.45\n"
      local mirrored, diffuse = looks(metal .. "Ka 1 1 1\nillum 3")
      expect.vector({ 0.8, 0.6, 0.1 }, mirrored, 0.01)
      assert.is_near(0, diffuse, 0.01)
      expect.vector({ 0.9, 0.8, 0.55 }, looks(metal .. "d 0.5\nillum 6"), 0.02)
      assert.is_near(0.75 * 0.8 * 0.8, select(2, looks(metal .. "Ka 0.25 0.25 0.25\nillum 3")), 0.04)
    end
    expect.vector({ 1, 1, 1 }, looks("newmtl a\nKd 1 0 0\nKs 0.5\nNi 1.5\nTf 1 1 1\nillum 6"), 0.02)
  end)

  it("take a coat, which darkens a matte surface as varnish does", function()
    local bare, coated = "newmtl a\nKd 0.5\nillum 1\n", "Pc 1\nPcr 0\nPs 0\naniso 0\nanisor 0"
    assert.is_near(0.4, select(2, looks(bare)), 1e-3)
    assert.is_true(select(2, looks(bare .. coated)) < 0.33)
  end)

  it("keep a lamp just under a ceiling from shining into the gap, but no other", function()
    --- What the camera sees of the lamp's front and back, from `gap` / 2 away.
    local function sides(gap, face)
      local ceiling = ("v -9 -9 Z\nv 9 -9 Z\nv 0 9 Z\nusemtl wall\nf 5 6 7"):gsub("Z", -gap)
      local room = models.load("m.obj", "mtllib m.mtl\nusemtl lamp\n" .. SQUARE .. face .. ceiling,
        { ["m.mtl"] = "newmtl lamp\nKd 0\nKe 2 2 2\nnewmtl wall\nKd 0" })
      local seen = {}
      for i, z in ipairs{ gap / 2, -gap / 2 } do
        local scene = luar.scene{ camera = { eye = { -0.5, 0.4, z }, target = { -0.5, 0.4, 0 } }, sky = 0 }
        scene:add(room:scale(-1, 1, 1))
        seen[i] = scene:render{ size = { 1, 1 }, samples = 1 }:get(0, 0)
      end
      return seen
    end
    assert.are.same({ 2, 0 }, sides(0.02, FACE))
    assert.are.same({ 2, 2 }, sides(0.3, FACE))
    assert.are.same({ 2, 2 }, sides(0.02, "f 4 3 2 1\n"))
  end)

  it("name the line of a bad number", function()
    local model = "mtllib m.mtl\n" .. SQUARE .. FACE
    local function refuses(text, message) models.refuses(model, message, "m.obj", { ["m.mtl"] = text }) end
    refuses("newmtl a\nKd 0,5", "m.mtl:2: expected a number after Kd, but found '0,5'")
    refuses("newmtl a\nKd 1 1", "m.mtl:2: Kd takes 1 or 3 numbers")
    refuses("Ns 1", "m.mtl:1: Ns comes before any newmtl")
  end)

  it("load any jumble of statements, or name a line", function()
    math.randomseed(3)
    local keywords = { "Kd", "Ks", "Ke", "Kt", "Tf", "Ns", "Ni", "d", "Tr", "illum", "Pr", "Pm", "Ka", "Pc" }
    local maps = { "map_Kd", "map_Ke", "map_d", "map_Pr", "map_Pm", "map_Ks", "map_Ns", "bump", "norm" }
    local numbers = { 0, 1, -1, 0.5, 3, 7, 1e15 }
    local words = { "q.tga", "-s", "-o", "-bm", "-clamp", "on", "0", "2", "#" }
    local function any(list) return list[math.random(#list)] end
    for _ = 1, 40 do
      local lines = {}
      for i = 1, 8 do
        local value = math.random(60) > 1 and any(numbers) or any(words)
        lines[i] = math.random(3) > 1 and any(keywords) .. " " .. value
          or table.concat({ any(maps), any(words), any(words), "q.tga" }, " ")
      end
      local loaded, shape = pcall(square, table.concat(lines, "\n"), { ["q.tga"] = QUARTERS })
      if loaded then
        assert.is_true(models.color(shape, 0.3, 0.4, { 0, 0, 1 })[1] >= 0, table.concat(lines, "\n"))
      else
        assert.matches("m%.mtl:%d+: ", shape)
      end
    end
  end)
end)
