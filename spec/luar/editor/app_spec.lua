local EditorDriver = require "spec.support.editor_driver"
local Tmux = require "spec.support.tmux"
local assert = require "luassert"
local shell = require "spec.support.shell"

local ORIGIN, CORNER, TOP = { 0, 0, 0 }, { 2, 0, 2 }, { 1, 3, 1 }

describe("the editor", function()
  local folder, user, model

  local function start(name)
    user = EditorDriver.open{
      path = name and folder.path .. "/" .. name, journals = folder.base .. "/journals",
      tools = { folder.path },
    }
    model = user.app.model
    return user
  end

  local function build() return user:fly(3, 9, -9, 45):click(ORIGIN, CORNER) end
  local function block() return user:level().blocks[2] end

  before_each(function()
    folder = shell.folder()
    start("a.lvl")
  end)
  after_each(function()
    user:__close()
    folder:close()
  end)

  it("chooses tools by number and with Tab, and materials with M", function()
    local names = {}
    for key in ("1234567890"):gmatch(".") do names[#names + 1] = user:press(key) and model.tool.name end
    assert.equal("box wall water stairs tunnel pit spawn light select paint", table.concat(names, " "))
    assert.equal("erase", user:press("tab") and model.tool.name)
    assert.equal("box", user:press("tab") and model.tool.name)
    assert.equal("mirror", user:press("m", "m") and model.settings.material)
  end)

  it("gives a bare name its extension, and finds the level by that name again", function()
    user:__close()
    start("house")
    build():press("ctrl+s"):__close()
    assert.equal("house.lvl", folder:list())
    assert.is_table(start("house") and block())
    assert.equal("house.lvl", require("luar.viewers.level")(folder.path .. "/house").title)
  end)

  it("flies along the view, but not for Ctrl+S", function()
    local fly_camera = user:fly(0, 20, 0, 30).app.fly_camera
    local from = fly_camera.eye
    user.driver:press("w", 1):press("ctrl+s", 0.25)
    assert.is_near(-4, (fly_camera.eye - from).y, 0.05) -- 8 m at 30° down
    assert.is_near(8, (fly_camera.eye - from):length(), 1e-6)
  end)

  it("keeps a click on the panel from the world", function()
    user:fly(3, 9, -9, 45).driver:click(10, 40)
    assert.is_nil(model.anchor)
  end)

  it("cancels the anchor with Escape or a right click, which otherwise erases", function()
    build():click(TOP):press("escape"):click(TOP):right_click(TOP)
    assert.is_nil(model.anchor)
    assert.is_table(block())
    assert.is_nil(user:right_click(TOP) and block())
  end)

  it("says what a right click erased, spares the floor, and ends a message at the next deed", function()
    assert.is_true(build():right_click(TOP):sees("Erased the block"))
    assert.is_true(user:right_click(ORIGIN):sees("spares floors"))
    assert.are.equal(1, #user:level().blocks)
    assert.is_false(user:press("2"):sees("spares floors"))
  end)

  it("deselects with Escape", function()
    build():press("9"):click(TOP):press("escape")
    assert.is_nil(model.selection)
    assert.is_nil(user.app.dialog)
  end)

  it("drags, duplicates and erases several blocks, each as one step", function()
    local function places()
      local found = {}
      for i = 2, #user:level().blocks do found[i - 1] = table.concat(user:level().blocks[i].position, " ") end
      return found
    end
    build():click({ 4, 0, 0 }, { 5, 0, 1 }):press("9"):click(TOP):shift_click{ 4.5, 3, 0.5 }
    assert.is_true(user:sees("2 selected"))
    user:drag(TOP, { 0, 3, 2 }, { -1, 3, 3 })
    assert.are.same({ "-1.0 1.5 3.0", "2.5 1.5 2.5" }, places())
    user:press("ctrl+d")
    assert.are.same({ "-1.0 1.5 3.0", "2.5 1.5 2.5", "0.0 1.5 4.0", "3.5 1.5 3.5" }, places())
    assert.are.equal(2, user:press("delete") and #places())
    user:press("u", "u", "u")
    assert.are.same({ "1.0 1.5 1.0", "4.5 1.5 0.5" }, places())
  end)

  it("gives the size of the ghost", function()
    assert.is_true(user:fly(3, 9, -9, 45):click(ORIGIN):point{ 4, 0, 1.5 }:sees("4 × 3 × 1.5 m"))
  end)

  it("outlines a mirror, which may show nothing but the night", function()
    local function count_outlined()
      local cells, count = user.driver:frames(2):screen(), 0
      for i = 0, 130 * 44 - 1 do
        local _, upper, lower = cells:get(i % 130, i // 130)
        if upper == 0x6f86a8 or lower == 0x6f86a8 then count = count + 1 end
      end
      return count
    end
    assert.are.equal(0, build() and count_outlined())
    user:press("u", "m", "m"):click(ORIGIN, CORNER)
    assert.is_true(count_outlined() > 20)
  end)

  it("turns the block under the cursor by eighths, and sets the spawn there", function()
    local text = build():point(TOP):text()
    assert.is_near(math.pi / 4, user:press("r") and block().yaw, 1e-6)
    assert.equal(text, user:press("r", "r", "r", "r", "r", "r", "r"):text())
    assert.same(TOP, user:press("p"):level().spawn)
  end)

  it("undoes and redoes with the keys", function()
    build()
    assert.is_nil(user:press("u") and block())
    assert.is_table(user:press("ctrl+y") and block())
    assert.is_nil(user:press("ctrl+z") and block())
  end)

  it("takes typed numbers for a block, a lamp and the pool", function()
    build():press("9"):click(TOP):set("X", -7.25, "Size Y", 5, "Turn", 90, "Green", 17)
    assert.matches("obj box -7.25 1.5 1 1 2.5 1 0 1 0 a81191 0 -1 1.570796", user:text(), 1, true)
    user:press("8"):click(ORIGIN):press("9"):click{ 0, 2, 0 }:set("Power", 3, "Colour", "#ff0033")
    assert.matches("light point 0 2 0 1 0 0.2 3", user:text(), 1, true)
    user:press("3"):click(ORIGIN, CORNER):press("9"):click{ 1, 0.3, 0.5 }
    user:set("X1", 3, "Level", 0.4, "Ripples", 0.3, "Heat", 1)
    assert.matches("water 0 0 3 2 0.4 0.3 1", user:text(), 1, true)
  end)

  it("makes one step of a drag in the colour picker", function()
    local text = build():press("9"):click(TOP):text()
    local column, row = user.driver:find("#a89f91")
    user.driver:click(column, row):drag(column, row + 3, column + 5, row + 5)
    assert.not_equal(text, user:press("escape"):text())
    assert.equal(text, user:press("u"):text())
  end)

  it("shows the ghost and the grid without tracing again, and fixes the rays", function()
    user:fly(3, 9, -9, 45):click(ORIGIN).driver:settle()
    local frames, screen = user.driver.loop.frames, user.driver:screen():text()
    assert.not_equal(screen:sub(1, -200), user:point(CORNER):push("Grid").driver:screen():text():sub(1, -200))
    assert.equal(frames, user.driver.loop.frames)
    assert.is_true(user:set("Res", 3):sees("3 rays"))
    assert.is_nil(user:set("Res", "auto").app.rays)
  end)

  it("lets water flow only when asked", function()
    local scene = user:fly(3, 9, -9, 45):press("3"):click(ORIGIN, CORNER).app.scene
    assert.equal(0, scene.time)
    assert.is_true(user:push("Flow") and scene.time > 0)
  end)

  it("lists its keys", function()
    assert.is_true(user:press("h"):sees("Set the spawn"))
    assert.is_false(user:sees("P, F12"))
  end)

  it("walks the level as it stands, and comes back to the same view", function()
    local eye = build().app.fly_camera.eye
    user:press("t").driver:press("w", 2)
    assert.is_near(-0.3, user.app.walker.body:eye().z, 0.05) -- its radius from the new block
    assert.equal(eye, user:press("escape").app.camera.eye)
    assert.is_true(user:sees("Stairs"))
  end)

  it("reports an error in a user's tool, and goes on", function()
    folder:write("oops.lua", "return { build = function() error('no good', 0) end }")
    user:__close()
    assert.is_true(start():push("Oops"):fly(3, 9, -9, 45):click(ORIGIN):sees("no good"))
  end)

  it("quits at once when nothing has changed", function()
    assert.is_true(user:press("escape").driver.loop.ended)
  end)

  it("asks before new, open and quit lose changes", function()
    folder:write("b.lvl", "iota 1\n")
    assert.is_true(build():press("n"):sees("not saved"))
    assert.is_true(user:push("Cancel"):press("escape"):sees("not saved"))
    assert.is_true(user:press("escape", "ctrl+o"):push("b.lvl"):sees("not saved"))
    assert.is_table(block())
    assert.equal("iota 1\n", user:push("Save"):text())
    assert.matches("obj box 1 1.5 1", folder:read("a.lvl"))
  end)

  it("leaves nothing to recover once changes are discarded", function()
    assert.is_true(build():press("escape"):push("Discard").driver.loop.ended)
    assert.is_false(start("a.lvl"):sees("Recover"))
  end)

  it("asks for a name, and before it replaces another file", function()
    folder:write("b.lvl", "precious")
    user:press("n")
    assert.is_true(build():press("ctrl+s"):enter(folder.path .. "/b"):sees("exists already"))
    assert.equal("precious", folder:read("b.lvl"))
    assert.equal(user:push("Replace"):text(), folder:read("b.lvl"))
  end)

  it("takes a typed name from the level's folder, and adds .lvl", function()
    folder:write("b.lvl", "iota 1\n")
    assert.equal(build():press("f2"):enter("copy"):text(), folder:read("copy.lvl"))
    assert.equal("iota 1\n", user:press("ctrl+o"):enter("b"):text())
  end)

  it("leaves a question about a file on the first Escape", function()
    assert.is_true(user:press("ctrl+o"):sees("Open a level"))
    assert.is_false(user:press("escape"):sees("Open a level"))
    assert.is_falsy(user.driver.loop.ended)
  end)

  it("asks before it replaces what another program has saved", function()
    build():press("ctrl+s", "u")
    folder:write("a.lvl", "theirs")
    assert.is_true(user:press("ctrl+s"):sees("Replace the file?"))
    assert.equal("theirs", user:press("escape") and folder:read("a.lvl"))
  end)

  it("keeps the work when a save or an open fails", function()
    folder:write("bad.lvl", "iota 1\nobj box 1\n")
    assert.is_true(build():press("f2"):enter(folder.path .. "/no/such.lvl"):sees("Not saved"))
    assert.is_true(user:push("OK"):press("ctrl+o"):push("bad.lvl", "Discard"):sees("Not opened"))
    assert.is_table(block())
    user:__close()
    assert.is_true(start():sees("Recover"))
  end)
end)

describe("luar edit", function()
  it("offers the unsaved work after it is killed", function()
    local tmux <close> = Tmux.open(100, 30)
    tmux:keys("export XDG_STATE_HOME=$PWD/../state", "Enter")
    tmux:luar("edit a.lvl")
    tmux:await("Stairs")
    tmux:keys("8")
    tmux:keys("-l", "\27[<0;70;22M\27[<0;70;22m")
    tmux:await("a.lvl*")
    tmux:signal("KILL")
    tmux:await("Killed")
    tmux:keys("C-u", "stty sane", "C-j")
    tmux:luar("edit")
    tmux:await("Recover unsaved work?")
    tmux:keys("Enter")
    tmux:await("a.lvl*")
    tmux:keys("C-s")
    tmux:await("Saved a.lvl")
    assert.matches("\nlight point", tmux.folder:read("a.lvl"))
    assert.equal("", tmux.folder:run("ls ../state/luar/unsaved").out)
  end)

  it("refuses a bad level with its line", function()
    local folder <close> = shell.folder()
    folder:write("bad.lvl", "iota 1\nspawn 1\n")
    local result = folder:luar{ "edit", "bad.lvl" }
    assert.same({ 1, "bad.lvl:2:" }, { result.status, result.err:match("bad.lvl:2:") })
  end)

  it("builds the bundled garden from a replay of keys and clicks", function()
    local folder <close> = shell.folder()
    local result = folder:run(("cd %s && XDG_STATE_HOME=%s %s run scripts/garden.lua %s/garden.lvl")
      :format(shell.quote(shell.root), folder.base, shell.luar, folder.path))
    assert.equal("", result.err)
    assert.equal(shell.read("assets/levels/garden.lvl"), folder:read("garden.lvl"))
  end)
end)
