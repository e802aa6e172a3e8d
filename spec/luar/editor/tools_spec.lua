local EditorModel = require "spec.support.editor_model"
local assert = require "luassert"
local shell = require "spec.support.shell"
local toolbox = require "luar.editor.toolbox"

local function last(list) return list[#list] end

describe("the editor's tool", function()
  local model
  before_each(function() model = EditorModel.open() end)
  after_each(function() model:__close() end)

  describe("box", function()
    it("anchors, shows a ghost, and builds on the second click", function()
      model:take("box", { height = 2 }):choose_material("mirror")
      assert.is_nil(model:over(1, 1):ghost())
      local ghost = model:at(1, 1):over(3, -3):ghost()
      assert.equal(1, #model.level.blocks)
      model:click()
      assert.same(ghost.changes[1].new, model.level.blocks[2])
      assert.matches("\nobj box 2 1 -1 1 1 2 0 1 0 c8d0dc 1 -1 0\n", model:text(), 1, true)
    end)

    it("spans the heights of its corners, and grows out of a wall", function()
      model:take("box", { height = 2 }):at(0, 0):at(2, 2):at(5, 5):at(1, 1.5)
      assert.same({ 2, 1, 1.75 }, last(model.level.blocks).half)
      model:along({ 0.5, 1, -9 }, { 0, 0, 1 }):along({ 1.5, 1.5, -9 }, { 0, 0, 1 })
      assert.equal(9 - 0.25, model:reach({ 1, 1.2, -9 }, { 0, 0, 1 }))
    end)

    it("snaps along the surface, unless told not to", function()
      model:take("box", { height = 0.3 }):at(-0.1, -0.2):at(2.1, 1.9)
      assert.same({ 1, 0.15, 1 }, last(model.level.blocks).position)
      assert.same({ 1, 0.3, 0.5 }, { model:over(1.1, 0.7).cursor.position:unpack() })
      assert.is_near(0.7, model:take("box", { snap = false }):over(1.1, 0.7).cursor.position.z, 1e-9)
    end)

    it("builds at height 0 where there is no floor", function()
      assert.equal(3, model:take("box"):at(30, 30):at(32, 32):height(31, 31))
    end)
  end)

  describe("wall", function()
    it("spans two clicks at any angle", function()
      model:take("wall", { height = 2, thickness = 0.2 }):at(0, 0):at(3, 4)
      assert.same({ 0.1, 1, 2.5 }, last(model.level.blocks).half)
      assert.same({ 2, 2, 0, 0 },
        { model:height(0.3, 0.4), model:height(2.7, 3.6), model:height(3.3, 4.4), model:height(0.3, 3.6) })
    end)

    it("stamps its preset length the way that the camera faces", function()
      model.facing = math.rad(85)
      model:take("wall", { preset = true, length = 5 }):at(1, 1)
      assert.same({ 3, 0 }, { model:height(5.9, 1), model:height(6.1, 1) })
    end)

    it("chains each run on from the end of the last", function()
      model:take("wall", { chain = true }):at(0, 0):at(4, 0):at(4, 4)
      assert.equal(3, model:height(4, 2))
      model.settings.preset = true
      model:at(-9, -9):at(-9, -9)
      assert.same({ 3, 0 }, { model:height(4, 11.9), model:height(4, 12.1) })
    end)

    it("stands on the floor when it is begun on the side of another, but not on a tower's", function()
      model:take("wall"):at(0, 0):at(0, 4):along({ 9, 1, 3 }, { -1, 0, 0 }):at(5, 3)
      assert.same({ 3, 2.875 }, { model:height(2, 3), model:reach({ 2, 0.1, 0 }, { 0, 0, 1 }) })
      model:take("box", { height = 9 }):at(-9, -9):at(-7, -7)
      model:take("wall", { height = 1 }):along({ 0, 6, -8 }, { -1, 0, 0 }):at(-2, -8)
      assert.equal(7, model:height(-4, -8))
    end)

    it("builds nothing between a point and itself", function()
      assert.is_false(model:take("wall"):at(1, 1):at(1, 1).document:is_modified())
    end)
  end)

  it("water floods level ground, and fills a basin to under its rim", function()
    model:take("water"):at(3, 2):at(-1, 0)
    assert.same({ x0 = -1, z0 = 0, x1 = 3, z1 = 2, level = 0.3, spacing = 0.5, heat = 0 }, model.level.water)
    model:take("pit"):at(5, 5):at(8, 8):take("water"):at(4.9, 4.9):at(8.1, 8.1)
    assert.matches("\nwater 5 5 8 8 -0.15 0.5 0\n", model:text(), 1, true)
  end)

  it("water fills the whole of a pit from clicks on its bed or sides, but not a room", function()
    model:take("pit"):at(5, 5):at(9, 8):take("water"):at(6, 6):at(8, 7)
    assert.matches("\nwater 5 5 9 8 -0.15 0.5 0\n", model:text(), 1, true)
    model:undo()
    model:at(6, 6):along({ 8, -0.5, 6 }, { 0, 0, 1 })
    assert.matches("\nwater 5 5 9 8 -0.15 0.5 0\n", model:text(), 1, true)
    model:take("wall", { chain = true }):at(0, 0):at(-4, 0):at(-4, -4):at(0, -4):at(0, 0)
    model:take("water"):at(-1, -1):at(-3, -3)
    assert.matches("\nwater -3 -3 -1 -1 0.3 0.5 0\n", model:text(), 1, true)
  end)

  describe("stairs", function()
    it("rise evenly from the foot to the top, whichever is clicked first", function()
      model:take("box", { height = 1 }):at(4, -2):at(6, 2)
      model:take("stairs", { riser = 0.3, width = 1 }):at(4.1, 0):at(0, 0)
      for step = 1, 4 do assert.equal(step / 4, model:height(step - 0.5, 0.4)) end
      assert.equal(0, model:height(2, 0.6))
    end)

    it("climb the height between level clicks", function()
      model:take("stairs", { height = 2 }):at(0, 0):at(0, -4)
      assert.same({ 9, 0.25, 2 }, { #model.level.blocks, model:height(0, -0.1), model:height(0, -3.9) })
    end)
  end)

  it("tunnel bores a roofed corridor, open at both ends, through a wall", function()
    model:take("wall", { height = 6, thickness = 1 }):at(3, -5):at(3, 5)
    model:take("tunnel", { width = 2, height = 2.5, thickness = 0.25 }):at(0, 0):at(6, 0)
    assert.is_nil(model:reach({ -5, 1, 0 }, { 1, 0, 0 }))
    assert.same({ 1, 1, 1.5 }, {
      model:reach({ 1, 1, 0 }, { 0, 0, 1 }), model:reach({ 1, 1, 0 }, { 0, 0, -1 }),
      model:reach({ 3, 1, 0 }, { 0, 1, 0 }),
    })
    assert.same({ 6, 6, 2.75 }, { model:height(3, 0), model:height(3, 4), model:height(5, 0) })
  end)

  describe("pit", function()
    it("opens the floor, and lines a basin of the set depth", function()
      model:take("pit", { depth = 2 }):at(-1, -2):at(3, 2)
      assert.same({ -2, 0, 0, 0 },
        { model:height(0, 0), model:height(3.1, 0), model:height(0, -9), model:height(19, 19) })
      for _, way in ipairs{ { 1, 0, 0 }, { -1, 0, 0 }, { 0, 0, 1 }, { 0, 0, -1 } } do
        assert.equal(2, model:reach({ 1, -1.8, 0 }, way))
      end
    end)

    it("opens an endless floor too", function()
      local endless <close> = EditorModel.open("iota 1\nobj plane 0 1 0 0 0 0 0 1 0 808080 2\n")
      endless:take("pit", { depth = 2 }):at(0, 0):at(2, 2)
      assert.same({ -1, 1 }, { endless:height(1, 1), endless:height(500, 1) })
    end)
  end)

  it("spawn sets where the body starts", function()
    assert.same({ 2, 0, -3 }, model:take("spawn"):at(2, -3).level.spawn)
  end)

  it("light hangs a lamp of the set power", function()
    local lamp = model:take("light", { power = 2.5 }):at(1, 2).level.lights[1]
    assert.same({ "point", { 1, 2, 2 }, 2.5 }, { lamp.kind, lamp.position, lamp.intensity })
  end)

  it("select picks the nearest of a block, a lamp and the pool, or nothing", function()
    model:take("light"):at(1, 1):take("water"):at(0, 0):at(4, 4):take("select")
    assert.equal(model.level.lights[1], model:at(1, 1).selection.entry)
    assert.equal(model.level.water, model:at(3, 3).selection.entry)
    assert.equal(model.level.blocks[1], model:at(9, 9).selection.entry)
    assert.is_nil(model:along({ 0, 9, 0 }, { 0, 1, 0 }).selection)
  end)

  it("select reaches a lamp that is shut in a lantern, but not one under a roof", function()
    model:take("light"):at(1, 1):take("box"):at(0, 0):at(2, 2):take("select")
    assert.equal("lights", model:at(1, 1).selection.key)
    model:take("box", { height = 5 }):at(-3, -3):at(5, 5):take("select")
    assert.equal("blocks", model:at(1, 1).selection.key)
  end)

  it("paint gives a block the chosen material, and then the next", function()
    model:take("paint"):choose_material("shoji")
    assert.equal(4, model:at(0, 0).level.blocks[1].flags)
    assert.equal(8, model:at(0, 0).level.blocks[1].flags)
  end)

  it("erase takes away the pool, a lamp and a block", function()
    model:take("light"):at(1, 1):take("water"):at(0, 0):at(4, 4):take("erase"):at(3, 3):at(1, 1):at(1, 1)
    assert.equal("iota 1\n", model:text())
    assert.is_nil(model:height(1, 1))
  end)

  it("cannot make a change that would not save", function()
    local before = model:text()
    assert.error_matches(function()
      model:change("bad", function(draft)
        draft:box({ 0, 0, 0 }, { 1, 1, 1 })
        draft:block{ half = { -1, 1, 1 } }
      end)
    end, "hx must be")
    assert.equal(before, model:text())
  end)
end)

describe("a folder of tools", function()
  it("adds each good one, and names the fault in the others", function()
    local folder <close> = shell.folder()
    folder:write("post.lua", "return { settings = { { key = 'tall', default = 7 } }, build = print }")
    folder:write("typo.lua", "return { clciks = 2, build = print }")
    folder:write("torn.lua", "return {")
    local box = toolbox{ folder.path }
    assert.same({ 12, "post", 7 }, { #box.tools, box.tools[12].name, box.settings.tall.default })
    assert.matches("torn.lua:1:", box.problems[1], 1, true)
    assert.matches("typo.lua was left out.*'clciks'", box.problems[2])
  end)
end)
