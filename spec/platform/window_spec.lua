local assert = require "luassert"
local live = require "spec.support.app_helpers"
local shell = require "spec.support.shell"

local Desktop = {}
Desktop.__index = Desktop

--- An X server of its own, which keeps its screen in a file.
local function open_desktop()
  local folder = shell.folder()
  folder:run("Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 640x400x24 -fbdir .. "
    .. "3>../display 2>/dev/null & echo $! >../server")
  local number = live.eventually("Xvfb", function()
    return (folder:read("../display") or ""):match("^(%d+)\n")
  end)
  return setmetatable({
    folder = folder, prefix = "env -u WAYLAND_DISPLAY DISPLAY=:" .. number .. " ",
  }, Desktop)
end

function Desktop:luar(words, variables)
  local command = table.concat({ self.prefix, variables or "", shell.luar, words }, " ")
  self.folder:run("(" .. command .. "; echo $? >../status) >../log 2>&1 &")
end

function Desktop:xdotool(words)
  return shell.output(self.prefix .. "timeout 30 xdotool " .. words)
end

--- The file is an X window dump: a header, a colour map, and then the rows.
function Desktop:pixel(x, y)
  local file <close> = assert(io.open(self.folder.base .. "/Xvfb_screen0", "rb"))
  local header = { string.unpack(">" .. ("I4"):rep(20), file:read(80)) }
  file:seek("set", header[1] + 12 * header[20] + header[13] * y + 4 * x)
  return string.unpack(header[8] == 0 and "<I4" or ">I4", file:read(4)) & 0xFFFFFF
end

function Desktop:await_pixel(x, y, color)
  live.eventually(("%06x at %d, %d"):format(color, x, y), function() return self:pixel(x, y) == color end)
end

function Desktop:await_status()
  return live.eventually("the end", function() return tonumber(self.folder:read("../status") or "") end)
end

function Desktop:__close()
  self.folder:run("kill $(cat ../server)") -- which ends its clients too
  self.folder:close()
end

local RECORDER = [[
local luar = require "luar"
local app = luar.app{ scene = dofile("ball.lua"), title = "recorder", size = { 200, 100 }, lazy = true }
local function log(...) print(table.concat({ ... }, " ")) io.stdout:flush() end
function app:load() log("size", self.loop.canvas:size()) end
function app:keypressed(e)
  log("key", e.key, e.scancode, e.shift and "shift" or "plain", tostring(self:is_down(e.key)))
  if e.key == "r" then self.relative_mouse, self.title = true, "captured" end
end
function app:textinput(e) log("text", e.text) end
function app:mousepressed(e) log(e.button, ("%.1f %.1f"):format(e.u, e.v)) end
function app:wheelmoved(e) log("wheel", e.dy) end
function app:mousemoved(e) if self.relative_mouse then log("moved", e.dx) end end
app:run()
]]

describe("a real window", function()
  it("opens at the size that is asked for", function()
    local desktop <close> = open_desktop()
    desktop.folder:write("ball.lua", live.ball_file("{ 1, 0, 0 }"))
    desktop:luar("view ball.lua --size 200x120")
    desktop:await_pixel(320, 200, 0xff0000)
    assert.matches("200x120", desktop:xdotool("search --name ball.lua getwindowgeometry"))
  end)

  it("shows a scene, and follows a save, a drag and a new size", function()
    local desktop <close> = open_desktop()
    desktop.folder:write("ball.lua", live.ball_file("{ 1, 0, 0 }"))
    desktop:luar("view ball.lua")
    desktop:await_pixel(320, 200, 0xff0000)
    desktop:await_pixel(500, 200, 0x0000ff)
    desktop.folder:write("ball.lua", live.ball_file("{ 0, 1, 0 }"))
    desktop:await_pixel(320, 200, 0x00ff00)
    desktop:xdotool("mousemove 320 200 mousedown 3 mousemove 500 200 mouseup 3")
    desktop:await_pixel(500, 200, 0x00ff00)
    desktop:xdotool("search --name ball.lua windowfocus --sync key r")
    desktop:await_pixel(320, 200, 0x00ff00)
    desktop:xdotool("search --name ball.lua windowmove 0 0 windowsize 200 200")
    desktop:await_pixel(100, 100, 0x00ff00)
    desktop:xdotool("key Escape")
    assert.are.equal(0, desktop:await_status(), desktop.folder:read("../log"))
    assert.are.equal("", desktop.folder:read("../log"))
  end)

  it("reports keys, the keypad, text and the mouse, at twice the scale", function()
    local desktop <close> = open_desktop()
    desktop.folder:write("ball.lua", live.ball_file("{ 1, 0, 0 }"))
    desktop.folder:write("app.lua", RECORDER)
    desktop:luar("run app.lua", "LUAR_SCALE=2")
    desktop:await_pixel(320, 200, 0xff0000)
    desktop:xdotool("search --name recorder windowfocus --sync mousemove 220 200 click 1 click 4")
    desktop:xdotool("key shift+a KP_Home r")
    desktop:xdotool("search --sync --name captured")
    local function await_line(pattern)
      live.eventually(pattern, function() return desktop.folder:read("../log"):find(pattern) end)
    end
    for _, line in ipairs{ "size 400 200", "left 0.3 0.5", "wheel 1", "key lshift lshift",
                           "key a a shift true", "text A", "key kp7 kp7" } do
      await_line(line)
    end
    desktop:xdotool("mousemove_relative 7 0")
    await_line("moved 7")
  end)

  it("says why when there is neither a display nor a terminal", function()
    local folder <close> = shell.folder()
    local result = folder:run("env -u DISPLAY -u WAYLAND_DISPLAY " .. shell.luar .. " boxels")
    assert.are.equal(1, result.status)
    assert.matches("there is no display.*not a terminal", result.err)
  end)
end)
