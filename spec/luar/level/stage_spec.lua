local assert = require "luassert"
local levels = require "luar.level"
local luar = require "luar"
local shell = require "spec.support.shell"
local stages = require "luar.level.stage"

local AHEAD, DOWN = { 0, 0, 1 }, { 0, -1, 0 }
local DARK = "ambient 000000\nsky 000000 000000\nfog 000000 0 0\n"
local WALL = "obj box 0 0 6 50 50 1 0 1 0 "

local function stage_of(text) return stages.new(assert(levels.parse(text))) end

--- The middle pixel, from 0 to 255, as a file shows it.
local function shown(text, mode)
  local folder <close> = shell.folder()
  local scene = stage_of(text).scene
  scene.camera = luar.camera{ eye = { 0, 1.6, 0 }, target = { 0, 1.6, 1 }, fov = 0.1 }
  scene:render{ size = { 1, 1 }, samples = 1, mode = mode }:save(folder.path .. "/a.ppm")
  return { folder:read("a.ppm"):byte(-3, -1) }
end

describe("a level's stage", function()
  it("follows blocks as they are added, changed and removed, and leads from a hit to its block", function()
    local stage = stage_of(WALL .. "ffffff 0")
    local blocks, wall = stage.level.blocks, stage.level.blocks[1]
    local function hit()
      stage:sync()
      local found = stage.scene:raycast({ 0, 0, 0 }, AHEAD)
      return found and found.distance, found and stage:entry(found.node), found and found.node
    end
    local _, _, node = hit()
    blocks[2] = levels.block{ position = { 0, 0, 2 } }
    assert.same({ 1.5, blocks[2] }, { table.unpack({ hit() }, 1, 2) })
    blocks[2].half[3] = 1
    assert.equal(1, hit())
    blocks[2] = nil
    assert.equal(wall, (select(2, hit())))
    assert.equal(node, (select(3, hit())))
    blocks[1] = nil
    assert.is_nil(hit())
  end)

  it("turns a block so that its local x is x cos - z sin", function()
    local scene = stage_of("obj box 5 0 7 2 1 0.1 0 1 0 ffffff 0 -1 0.5").scene
    assert.is_truthy(scene:raycast({ 5 + 1.9 * math.cos(0.5), 9, 7 - 1.9 * math.sin(0.5) }, DOWN))
    assert.is_nil(scene:raycast({ 5 + 1.9 * math.cos(0.5), 9, 7 + 1.9 * math.sin(0.5) }, DOWN))
  end)

  it("fits the gem, or a mesh from beside the level, into its block", function()
    local folder <close> = shell.folder()
    folder:write("my tile.obj", "v 0 0 0\nv 8 0 0\nv 8 0 4\nv 0 0 4\nf 1 2 3 4\n")
    folder:write("a.lvl", "mesh my tile.obj\nobj mesh 0 3 0 1 1 1 0 1 0 ffffff 0 1\n"
      .. "obj mesh 9 0 0 2 0.5 2 0 1 0 ffffff 0 0")
    local scene = luar.load_scene(folder.path .. "/a.lvl")
    assert.is_near(6, scene:raycast({ 0.99, 9, 0.49 }, DOWN).distance, 1e-6)
    assert.is_nil(scene:raycast({ 0, 9, 0.51 }, DOWN))
    assert.is_near(8.5, scene:raycast({ 9, 9, 0 }, DOWN).distance, 1e-6)
  end)

  it("never runs a program that a level names, and says which mesh is missing", function()
    local folder <close> = shell.folder()
    folder:write("a.LUA", "error('it ran')")
    local messages = { ["a.lua"] = "cannot be a program", ["b.obj"] = "a.lvl:1: cannot find 'b.obj'" }
    for name, message in pairs(messages) do
      folder:write("a.lvl", ("mesh %s\nobj mesh 0 0 0 1 1 1 0 1 0 ffffff 0 1"):format(name))
      assert.error_matches(function() luar.load_scene(folder.path .. "/a.lvl") end, message)
    end
  end)
end)

describe("a level's pool", function()
  local BASIN = "water -2 -2 2 2 0 0.5\nobj box 0 -1.25 0 9 0.25 9 0 1 0 ffffff 0\n"

  it("fills down to its bed, and leaves a room beneath that dry", function()
    local stage = stage_of(BASIN)
    assert.is_near(9, stage.scene:raycast({ 1, 9, 1 }, DOWN).distance, 1e-3)
    assert.equal(0.75, stage:depth(luar.vec3(1, -0.75, 1)))
    assert.equal(0, stage:depth(luar.vec3(3, -0.75, 1)))
    assert.equal(0, stage:depth(luar.vec3(1, -4, 1)))
  end)

  it("sleeps until a body wades or a spout pours", function()
    local stage, poured = stage_of(BASIN), stage_of(BASIN .. "spout 0 1 0 1")
    local function awake(shown_stage)
      for _ = 1, 40 do
        if shown_stage.body then shown_stage.body:step(1 / 60, AHEAD) end
        shown_stage.scene:step(1 / 60)
      end
      return shown_stage.pool.fluid:count()
    end
    assert.equal(0, awake(stage))
    stage.body = require("luar.level.body").new(stage, { 0, -1, -1 })
    assert.is_true(awake(stage) > 0 and awake(poured) > 0)
  end)

  it("is left alone by a far edit, and follows its own line", function()
    local stage = stage_of(BASIN)
    local pool = stage.pool
    table.insert(stage.level.blocks, levels.block{ position = { 20, 0, 0 } })
    stage:sync()
    assert.equal(pool, stage.pool)
    stage.level.water.level = 1
    stage:sync()
    assert.is_near(8, stage.scene:raycast({ 1, 9, 1 }, DOWN).distance, 1e-3)
    stage.level.water = nil
    stage:sync()
    assert.is_near(10, stage.scene:raycast({ 1, 9, 1 }, DOWN).distance, 1e-3)
  end)
end)

describe("a level's appearance", function()
  it("has no gamma, and lamps that fall off as 1 / (1 + 0.04 d²)", function()
    assert.same({ 100, 40, 4 }, shown(DARK .. WALL .. "c85008 0\nlight point 0 1.6 0 1 1 1 1")) -- 5 away
    assert.same({ 100, 40, 4 }, shown(DARK .. WALL .. "c85008 0\nlight sun 0 0 -1 ffffff 0.5", "path"))
    assert.same({ 40, 16, 2 }, shown("ambient 333333\n" .. WALL .. "c8500a 0"))
  end)

  it("makes a small block glow around a lamp, for as long as the lamp is in it", function()
    local lantern = DARK .. "obj box 0 1.6 5 1 1 0.2 0 1 0 645014 0 -1 0.3\nlight point 0.5 2 4.9 ffffff 9"
    assert.same({ 130, 104, 26 }, shown(lantern))
    assert.same({ 130, 104, 26 }, shown(lantern, "path"))
    local stage = stage_of(lantern)
    stage.level.lights[1].position[3] = 6
    stage:sync()
    assert.equal(0, (stage.scene:render{ size = { 1, 1 }, samples = 1 }:get(0, 0)))
  end)

  it("lets a lamp through glass, some of it through shoji, and none through a wall", function()
    local function behind(flags)
      local screen = ("obj box 2.2 1.7 2.8 0.7 9 0.01 0 1 0 ffffff %d\n"):format(flags)
      return shown(DARK .. WALL .. "ffffff 0\n" .. screen .. "light sun 1 0 -1 ffffff 1")[1]
    end
    assert.equal(0, behind(0))
    assert.is_true(behind(4) > 10 and behind(4) < 50)
    assert.is_true(behind(8) > 150)
  end)
end)
