local EditorModel = require "spec.support.editor_model"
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

local function edit_at_random(model)
  local tools = model.toolbox.tools
  model:take(tools[math.random(#tools)].name, { snap = math.random(2) == 1, height = 0.2 + math.random() })
  model:choose_material(settings.MATERIALS[math.random(#settings.MATERIALS)])
  repeat model:at(8 * math.random() - 4, 8 * math.random() - 4) until not model.anchor
  local selection = model.selection
  if not (selection and selection.entry.position) then return end
  model:change("move", function(draft) draft:alter(selection, { position = { math.random(), 1, 0 } }) end)
end

--- Gives the text before any step, and after each.
local function edit_and_undo_at_random(model, count)
  local texts = { model:text() }
  while #texts <= count do
    local revision = model.revision
    edit_at_random(model)
    if model.revision > revision then table.insert(texts, model:text()) end
    if math.random(5) == 1 and model:undo() then table.remove(texts) end
  end
  return texts
end

--- The height of the traced blocks along a diagonal.
local function ground(model, x)
  return model:take("box", { snap = false }):over(x, x / 2).cursor.position.y
end

local function only_leftover(model)
  local orphans = journal.orphans(model.folder.base .. "/journals")
  assert.equal(1, #orphans)
  return orphans[1]
end

describe("the editor's history", function()
  for seed = 1, 4 do
    it("undoes and redoes random edits to identical text, with seed " .. seed, function()
      math.randomseed(seed)
      local model <close> = EditorModel.open(TEXT)
      local texts = edit_and_undo_at_random(model, 25)
      for i = #texts - 1, 1, -1 do assert.equal(texts[i], model:undo() and model:text()) end
      assert.same({ TEXT, false }, { model:text(), model.document:is_modified() })
      assert.is_nil(model:undo())
      for i = 2, #texts do assert.equal(texts[i], model:redo() and model:text()) end
      assert.is_nil(model:redo())
      local reopened <close> = EditorModel.open(model:text())
      for x = -4.01, 4, 0.37 do assert.equal(ground(reopened, x), ground(model, x)) end
    end)
  end

  it("keeps the selection through a change and its undoing", function()
    local model <close> = EditorModel.open(TEXT):take("select"):at(2, 2)
    model:change("paint", function(draft) draft:alter(model.selection, { color = "#010203" }) end)
    assert.equal("#010203", model.selection.entry.color)
    model:undo()
    assert.equal("#aa0000", model.selection.entry.color)
  end)
end)

describe("a document", function()
  it("keeps comments, unknown lines and spelling when it is saved", function()
    local model <close> = EditorModel.open(TEXT)
      :take("paint", { material = "tile", color = "#102030" }):at(9, 9)
    model.document:save(model.document.path)
    assert.equal(TEXT:gsub("808080 0", "102030 2"), model.folder:read("a.lvl"))
    assert.same({ "a.lvl", {} }, { model.folder:list(), journal.orphans(model.folder.base .. "/journals") })
  end)

  it("still finds its meshes when it is saved in another folder", function()
    local model <close> = EditorModel.open("iota 1\nmesh a.obj\n")
    local mesh = model.folder:write("a.obj", "")
    model.document:save(model.folder:write("far/b.lvl", ""))
    assert.equal("iota 1\nmesh " .. mesh .. "\n", model.folder:read("far/b.lvl"))
  end)

  it("is rebuilt from its journal, with every step to undo, even across a save", function()
    math.randomseed(5)
    local model <close> = EditorModel.open(TEXT)
    edit_and_undo_at_random(model, 8)
    model.document:save(model.document.path)
    model:take("spawn"):at(7, 7):take("box"):at(5, 5):at(6, 6)
    assert.same({}, journal.orphans(model.folder.base .. "/journals"), "a running editor's is its own")
    model.document:close()
    local recovered = Document.recover(model.folder.base .. "/journals", only_leftover(model))
    assert.same({ model:text(), model.document.path }, { levels.format(recovered.level), recovered.path })
    assert.is_true(recovered:is_modified())
    while recovered:undo() do assert.is_true(recovered:is_modified()) end
    assert.equal(TEXT, levels.format(recovered.level))
    recovered:discard()
  end)

  it("is rebuilt as far as a journal that was cut short goes", function()
    local model <close> = EditorModel.open():take("spawn"):at(1, 1):at(2, 2)
    model.document:close()
    model.folder:run("truncate -s -9 ../journals/*")
    local recovered = Document.recover(model.folder.base .. "/journals", only_leftover(model))
    assert.same({ 1, 0, 1 }, recovered.level.spawn)
    recovered:discard()
  end)

  it("warns when it can keep no journal, and goes on", function()
    local model <close> = EditorModel.open()
    model.folder:write("../journals", "a file in the way")
    assert.same({ 1, 0, 1 }, model:take("spawn"):at(1, 1).level.spawn)
    assert.matches("will not outlive a crash", model.document.warning)
  end)
end)
