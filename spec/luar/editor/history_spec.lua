local Bench = require "spec.support.bench"
local Document = require "luar.editor.document"
local assert = require "luassert"
local journal = require "luar.editor.journal"
local levels = require "luar.level"
local settings = require "luar.editor.settings"

local TEXT = table.concat({
  "# A yard", "iota 1", "portal 1 2 3", "obj box 0 -0.50 0 20 .5 20 0 1 0 808080 0  # the floor", "",
  "light point 0 3 0 ffc080 1", "OBJ sphere 2 1 2 1 1 1 0 1 0 AA0000 1", "water -3 -3 -1 -1 0.2 0.5",
  "# The end",
}, "\r\n")

local function edit_at_random(bench)
  local tools = bench.toolbox.tools
  bench:take(tools[math.random(#tools)].name, { snap = math.random(2) == 1, height = 0.2 + math.random() })
  bench:choose_material(settings.MATERIALS[math.random(#settings.MATERIALS)])
  repeat bench:at(8 * math.random() - 4, 8 * math.random() - 4) until not bench.anchor
  local selection = bench.selection
  if not (selection and selection.entry.position) then return end
  bench:change("move", function(draft) draft:alter(selection, { position = { math.random(), 1, 0 } }) end)
end

--- Gives the text before any step, and after each.
local function edit_and_undo_at_random(bench, count)
  local texts = { bench:text() }
  while #texts <= count do
    local revision = bench.revision
    edit_at_random(bench)
    if bench.revision > revision then table.insert(texts, bench:text()) end
    if math.random(5) == 1 and bench:undo() then table.remove(texts) end
  end
  return texts
end

--- The height of the traced blocks along a diagonal.
local function ground(bench, x)
  return bench:take("box", { snap = false }):over(x, x / 2).cursor.position.y
end

local function only_leftover(bench)
  local leftovers = journal.leftovers(bench.folder.base .. "/journals")
  assert.equal(1, #leftovers)
  return leftovers[1]
end

describe("the editor's history", function()
  for seed = 1, 4 do
    it("undoes and redoes random edits to identical text, with seed " .. seed, function()
      math.randomseed(seed)
      local bench <close> = Bench.open(TEXT)
      local texts = edit_and_undo_at_random(bench, 25)
      for i = #texts - 1, 1, -1 do assert.equal(texts[i], bench:undo() and bench:text()) end
      assert.same({ TEXT, false }, { bench:text(), bench.document:is_modified() })
      assert.is_nil(bench:undo())
      for i = 2, #texts do assert.equal(texts[i], bench:redo() and bench:text()) end
      assert.is_nil(bench:redo())
      local reopened <close> = Bench.open(bench:text())
      for x = -4.01, 4, 0.37 do assert.equal(ground(reopened, x), ground(bench, x)) end
    end)
  end

  it("keeps the selection through a change and its undoing", function()
    local bench <close> = Bench.open(TEXT):take("select"):at(2, 2)
    bench:change("paint", function(draft) draft:alter(bench.selection, { color = "#010203" }) end)
    assert.equal("#010203", bench.selection.entry.color)
    bench:undo()
    assert.equal("#aa0000", bench.selection.entry.color)
  end)
end)

describe("a document", function()
  it("keeps comments, unknown lines and spelling when it is saved", function()
    local bench <close> = Bench.open(TEXT):take("paint", { material = "tile", color = "#102030" }):at(9, 9)
    bench.document:save(bench.document.path)
    assert.equal(TEXT:gsub("808080 0", "102030 2"), bench.folder:read("a.lvl"))
    assert.same({ "a.lvl", {} }, { bench.folder:list(), journal.leftovers(bench.folder.base .. "/journals") })
  end)

  it("still finds its meshes when it is saved in another folder", function()
    local bench <close> = Bench.open("iota 1\nmesh a.obj\n")
    local mesh = bench.folder:write("a.obj", "")
    bench.document:save(bench.folder:write("far/b.lvl", ""))
    assert.equal("iota 1\nmesh " .. mesh .. "\n", bench.folder:read("far/b.lvl"))
  end)

  it("is rebuilt from its journal, with every step to undo, even across a save", function()
    math.randomseed(5)
    local bench <close> = Bench.open(TEXT)
    edit_and_undo_at_random(bench, 8)
    bench.document:save(bench.document.path)
    bench:take("spawn"):at(7, 7):take("box"):at(5, 5):at(6, 6)
    assert.same({}, journal.leftovers(bench.folder.base .. "/journals"), "a running editor's is its own")
    bench.document:close()
    local recovered = Document.recover(bench.folder.base .. "/journals", only_leftover(bench))
    assert.same({ bench:text(), bench.document.path }, { levels.format(recovered.level), recovered.path })
    assert.is_true(recovered:is_modified())
    while recovered:undo() do assert.is_true(recovered:is_modified()) end
    assert.equal(TEXT, levels.format(recovered.level))
    recovered:discard()
  end)

  it("is rebuilt as far as a journal that was cut short goes", function()
    local bench <close> = Bench.open():take("spawn"):at(1, 1):at(2, 2)
    bench.document:close()
    bench.folder:run("truncate -s -9 ../journals/*")
    local recovered = Document.recover(bench.folder.base .. "/journals", only_leftover(bench))
    assert.same({ 1, 0, 1 }, recovered.level.spawn)
    recovered:discard()
  end)

  it("warns when it can keep no journal, and goes on", function()
    local bench <close> = Bench.open()
    bench.folder:write("../journals", "a file in the way")
    assert.same({ 1, 0, 1 }, bench:take("spawn"):at(1, 1).level.spawn)
    assert.matches("will not outlive a crash", bench.document.warning)
  end)
end)
