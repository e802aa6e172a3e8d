local assert = require "luassert"
local closed_meshes = require "spec.support.closed_meshes"
local luar = require "luar"
local shell = require "spec.support.shell"

describe("luar export", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  local function export(code, ...)
    folder:write("part.lua", 'local luar = require "luar"\n' .. code)
    return folder:luar{ "export", "part.lua", ... }
  end

  local function expect_bounds(name, expected, within)
    local min, max = luar.load(folder.path .. "/" .. name):bounds()
    for i, found in ipairs{ min.x, min.y, min.z, max.x, max.y, max.z } do
      assert.is_near(expected[i], found, within or 1e-6)
    end
  end

  local BRICK = "luar.box{ min = { 0, 0, 0 }, max = { 1, 2, 3 } }"

  it("writes a piece as an STL of the file's name, with its parameters, and says nothing", function()
    local piece = "return function() return luar.box{ size = luar.param{ name = 'size', default = 1 } } end"
    assert.are.same({ status = 0, out = "", err = "" }, export(piece, "--set", "size=4"))
    expect_bounds("part.stl", { -2, -2, -2, 2, 2, 2 })
  end)

  it("scales to a height, and turns without mirroring", function()
    export("return " .. BRICK, "--height", "50", "--up", "z")
    expect_bounds("part.stl", { 0, -75, 0, 25, 0, 50 })
    local mesh = closed_meshes.read_stl(folder.path .. "/part.stl")
    assert.is_near(25 * 50 * 75, closed_meshes.volume(mesh), 0.1)
    export("return " .. BRICK, "--height", "50", "-o", "metres.glb")
    expect_bounds("metres.glb", { 0, 0, 0, 0.025, 0.05, 0.075 })
  end)

  it("takes the tolerance in millimetres when it has a height", function()
    export("return luar.cylinder{ to = { 0, 2, 0 } }", "--height", "200", "--tolerance", "0.5")
    local mesh = closed_meshes.read_stl(folder.path .. "/part.stl")
    -- A circle of 100 mm needs 23 sides to be within 0.5 mm either way, and so 46 vertices for a cylinder.
    assert.is_true(#mesh.points >= 46 and #mesh.points < 300, #mesh.points)
  end)

  it("leaves a scene's floor and fog out, and says so", function()
    local result = export("local scene = luar.scene() scene:add(luar.plane()) scene:add(" .. BRICK .. ")\n"
      .. "scene:add(luar.box{ size = 9, material = luar.material.volume{} })\n"
      .. "scene:add(luar.light.point{ position = { 0, 9, 0 } }) return scene")
    assert.matches("left out as scenery: object 1 (a plane), object 3 (a volume)", result.err, 1, true)
    expect_bounds("part.stl", { 0, 0, 0, 1, 2, 3 })
  end)

  it("refuses an endless or open shape by name", function()
    assert.matches("part.lua: the shape is endless, because of a plane", export("return luar.plane()").err)
    local result = export("local scene = luar.scene() scene:add(luar.box())\n"
      .. "scene:add(luar.cylinder{ open = true }) return scene")
    assert.are.equal(1, result.status)
    assert.matches("object 2 is open, because of an open cylinder", result.err)
    assert.are.equal("part.lua", folder:list())
  end)

  it("never replaces what it reads", function()
    luar.box():save(folder.path .. "/cube.obj")
    luar.box():save(folder.path .. "/part.stl")
    local before = folder:read("part.stl") .. folder:read("cube.mtl")
    assert.are.equal(1, folder:luar{ "export", "part.stl" }.status)
    assert.are.equal(1, export("return luar.load('part.stl'):scale(2)").status)
    folder:write("other.obj", folder:read("cube.obj"))
    assert.matches("cube.mtl", folder:luar{ "export", "other.obj", "-o", "cube.obj" }.err)
    assert.is_true(before == folder:read("part.stl") .. folder:read("cube.mtl"))
  end)

  it("checks the output before it runs the scene", function()
    assert.matches("must end in .stl", export("error 'ran'", "-o", "a.png").err)
    assert.matches("missing/a.stl", export("error 'ran'", "-o", "missing/a.stl").err)
  end)
end)
