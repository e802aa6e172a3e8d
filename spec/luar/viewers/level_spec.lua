local Tmux = require "spec.support.tmux"
local assert = require "luassert"
local shell = require "spec.support.shell"
local walk = require "luar.viewers.level"

local CELLS = { cells = true, size = { 100, 20 } }
local YARD = "iota 1\nspawn 1 0 2\nobj box 0 -1 0 5 1 5 0 1 0 808080 0\n"

describe("luar walk", function()
  local function started(path)
    local app = walk(path)
    return app, app:headless(CELLS)
  end

  it("moves as it faces, turns with the arrows and jumps", function()
    local app, opened = started()
    local driver <close> = opened
    local body, start = app.walker.body, app.walker.body.position
    assert.is_truthy(driver:press("w", 0.3):wait(0.3):find("range"))
    assert.is_true(body.position.z > start.z + 1 and body.position.x == start.x)
    driver:press("d", 0.3):wait(0.3)
    assert.is_true(body.position.x < start.x - 1) -- facing +z, the right hand is towards -x
    driver:press("left", 0.5):press("up", 0.2):press("space"):wait(0.2)
    assert.is_true(body.position.y > 0.8)
    local view = app.camera.target - app.camera.eye
    assert.is_true(view.x > 5 and view.y > 1)
    assert.is_near(0, (driver:press("r") and body.position - start):length(), 1e-3)
  end)

  it("starts facing +z, unless everything would be behind it", function()
    local folder <close> = shell.folder()
    local behind = YARD .. "obj box -3 2 -2 1 2 1 0 1 0 808080 0\n"
    local around = behind .. "obj box 9 2 4 1 2 1 0 1 0 808080 0\n"
    for text, yaw in pairs{ [YARD] = 0, [behind] = 225, [around] = 0 } do
      local app, opened = started(folder:write("yard.lvl", text))
      local driver <close> = opened
      assert.is_near(yaw, app.walker.yaw, 1e-9)
      driver:press("left", 0.2):press("r")
      assert.is_near(yaw, app.walker.yaw, 1e-9)
    end
  end)

  it("starts again after falling off the world", function()
    local folder <close> = shell.folder()
    folder:write("yard.lvl", YARD)
    local app, opened = started(folder.path .. "/yard.lvl")
    local driver <close> = opened
    assert.is_true(driver:press("w", 2) and app.walker.body.position.y < -5)
    driver:wait(4)
    assert.is_near(2, app.walker.body.position.z, 1e-3)
  end)

  it("refuses a bad level before it opens anything", function()
    local folder <close> = shell.folder()
    folder:write("bad.lvl", "iota 1\nspawn 1 2\n")
    assert.error_matches(function() walk(folder.path .. "/bad.lvl") end, "bad.lvl:2: spawn takes 3 fields")
  end)

  it("steps through the folder's levels, past a bad one, and wraps, in a terminal", function()
    local tmux <close> = Tmux.open(100, 24)
    assert(os.execute("mkdir " .. shell.quote(tmux.folder.path .. "/levels")))
    tmux.folder:write("a.lvl", YARD)
    tmux.folder:write("b.LVL", "iota 1\nspawn\n")
    tmux.folder:write("levels/c.lvl", YARD)
    tmux:luar("walk a.lvl")
    tmux:await("a.lvl · 2 of")
    for _, shown in ipairs{ "b.LVL:2", "levels/c.lvl · 4 of" } do
      tmux:keys("Tab")
      tmux:await(shown)
    end
    for _ = 4, tonumber(tmux:screen():match("4 of (%d+)")) do tmux:keys("Tab") end
    tmux:await("range · 1 of")
    tmux:keys("Escape")
    assert.same({ 0, true }, { tmux:await_shell() })
  end)
end)
