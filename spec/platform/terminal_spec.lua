local Tmux = require "spec.support.tmux"
local assert = require "luassert"
local live = require "spec.support.app_helpers"
local shell = require "spec.support.shell"

local RED, GREEN, BLUE = "48;2;255;0;0m", "48;2;0;255;0m", "48;2;0;0;255m"

local APP = [[
local luar = require "luar"
print("printed before")
local app = luar.app{ scene = dofile("ball.lua"), status = "ready", lazy = true }
function app:keypressed(event)
  if event.key == "e" then error("on purpose") end
  if event.key == "x" then os.exit(3) end
  if event.key == "w" then while true do end end
  if event.key == "n" then print("printed meanwhile") end
  self.status = "key " .. (event.ctrl and "ctrl+" or "") .. event.key
end
function app:keyreleased(event) self.status = "released " .. event.key end
function app:mousepressed(event) self.status = ("%s at %d,%d"):format(event.button, event.x, event.y) end
function app:resize() self.status = ("aspect %.2f"):format(self.aspect) end
app:run()
]]

local function start_app()
  local terminal = Tmux.open()
  terminal.folder:write("ball.lua", live.ball_file("{ 1, 0, 0 }"))
  terminal.folder:write("app.lua", APP)
  terminal:luar("run app.lua")
  terminal:await("ready")
  return terminal
end

describe("a real terminal", function()
  it("shows a scene in cells when graphics are never confirmed, and reloads it", function()
    local terminal <close> = Tmux.open()
    terminal.folder:write("ball.lua", live.ball_file("{ 1, 0, 0 }"))
    terminal:luar("view ball.lua")
    terminal:await(RED)
    terminal:await(BLUE)
    terminal:await("depth 12")
    terminal.folder:write("ball.lua", live.ball_file("{ 0, 1, 0 }"))
    terminal:await(GREEN)
    terminal:keys("q")
    assert.are.same({ 0, true }, { terminal:await_shell() })
  end)

  it("plays the app that a script returns, unless the script has", function()
    for _, ending in ipairs{ "return app", "app:run() return app" } do
      local terminal <close> = Tmux.open()
      terminal.folder:write("app.lua", "local app = require('luar').app{ status = 'ready' } " .. ending)
      terminal:luar("run app.lua --terminal")
      terminal:await("ready")
      terminal:keys("Escape")
      assert.are.same({ 0, true }, { terminal:await_shell() })
    end
  end)

  it("reports keys, their release, the mouse and a new size", function()
    local terminal <close> = start_app()
    terminal:keys("C-s")
    terminal:await("released s")
    terminal:keys("Left")
    terminal:await("released left")
    terminal:keys("-l", "\27[<2;11;6M")
    terminal:await("right at 10,5")
    terminal:run("resize-window", "-x", 120, "-y", 20)
    terminal:await("aspect 3.00")
  end)

  it("is given real pixels once it confirms that it can show them", function()
    local terminal <close> = start_app()
    terminal:run("pipe-pane", "cat >" .. shell.quote(terminal.folder.base .. "/sent"))
    terminal:keys("-l", "\27_Gi=32;OK\27\\")
    local width, height = live.eventually("a picture", function()
      return (terminal.folder:read("../sent") or ""):match("\27_Ga=T[^;]*,f=32,s=(%d+),v=(%d+),t=s,m=0;")
    end)
    local shared = "/dev/shm/luar-" .. terminal.folder:read("../pid"):match("%d+")
    local middle = 4 * (height // 2 * width + width // 2)
    live.eventually("a red middle", function()
      return (shell.read(shared) or ""):sub(middle + 1, middle + 4) == "\255\0\0\255"
    end)
    terminal:keys("Escape")
    assert.are.same({ 0, true }, { terminal:await_shell() })
    assert.is_nil(shell.read(shared))
  end)

  local WAYS_OUT = {
    { "Escape", 0, key = "Escape" },
    { "Ctrl+C", 130, key = "C-c" },
    { "a Lua error", 1, key = "e", says = "app.lua:5: on purpose" },
    { "os.exit", 3, key = "x" },
    { "SIGTERM", 128 + 15, signal = "TERM" },
    { "a crash", 128 + 6, signal = "ABRT" },
  }
  for _, way in ipairs(WAYS_OUT) do
    it("is restored after " .. way[1] .. ", with what was printed", function()
      local terminal <close> = start_app()
      terminal:keys("n")
      terminal:await("d n")
      assert.is_nil(terminal:screen():find("printed"))
      if way.key then terminal:keys(way.key) else terminal:signal(way.signal) end
      assert.are.same({ way[2], true }, { terminal:await_shell() })
      terminal:await("printed before")
      terminal:await("printed meanwhile")
      if way.says then terminal:await(way.says) end
    end)
  end

  it("is restored by Ctrl+Z, and drawn again after fg", function()
    local terminal <close> = start_app()
    terminal:keys("C-z")
    assert.is_true((select(2, terminal:await_shell())))
    terminal:keys("fg", "Enter")
    terminal:await(RED)
    terminal:keys("k")
    terminal:await("released k")
  end)

  it("names the line of an endless callback, and lets Ctrl+C out of it", function()
    local terminal <close> = start_app()
    terminal:keys("w")
    terminal:await("Running app.lua:7")
    terminal:keys("C-c")
    assert.are.same({ 130, true }, { terminal:await_shell() })
    terminal:await("app.lua:7: interrupted")
  end)

  it("lets Ctrl+C end a viewer whose scene never returns", function()
    local terminal <close> = Tmux.open()
    terminal.folder:write("endless.lua", "\nwhile true do end")
    terminal:luar("view endless.lua --terminal")
    terminal:await("Running endless.lua:2")
    terminal:keys("C-c")
    assert.are.same({ 130, true }, { terminal:await_shell() })
    terminal:await("endless.lua:2: interrupted")
  end)
end)
