local assert = require "luassert"
local Bar = require "luar.cli.progress"
local shell = require "spec.support.shell"

local ENDLESS = [[
local luar = require "luar"
local scene = luar.scene{ render = { size = { 300, 300 }, samples = 1e6, threads = 1 } }
scene:add(luar.sphere())
return scene
]]

describe("the progress bar", function()
  local function shown(moments)
    local stream, now = io.tmpfile(), 0
    local bar = Bar.new(stream, function() return now end)
    for _, moment in ipairs(moments) do
      now = moment[1]
      bar:show(moment[2])
    end
    stream:seek("set")
    return stream:read("a")
  end

  it("works out the time left", function()
    assert.matches("[#####---------------]  25%  1 min 30 s left", shown{ { 5, 0 }, { 35, 0.25 } }, 1, true)
  end)

  it("stays away from a quick job", function()
    assert.are.equal("", shown{ { 0, 0 }, { 0.1, 0.5 }, { 0.2, 1 } })
  end)

  it("shows on a real terminal, and Ctrl+C wipes it, saves the picture and exits with 130", function()
    local folder <close> = shell.folder()
    folder:write("slow.lua", ENDLESS)
    folder:write("start", "trap : INT\n" .. shell.luar .. " render slow.lua\necho status $?\nsleep 60")
    local tmux = "tmux -f /dev/null -S ../socket "
    local function wait_for(pattern)
      for _ = 1, 400 do
        local screen = folder:run("sleep 0.05; " .. tmux .. "capture-pane -p").out
        if screen:find(pattern) then return screen end
      end
      error("the terminal never showed " .. pattern)
    end
    assert.are.equal(0, folder:run(tmux .. "new-session -d 'exec sh start'").status)
    local _ <close> = setmetatable({}, { __close = function() folder:run(tmux .. "kill-server") end })
    wait_for("^%[[#-]+%] +%d+%%  .* left")
    folder:run(tmux .. "send-keys C-c")
    assert.matches("^luar: interrupted; the picture so far is in slow.png\nstatus 130\n", wait_for("status"))
    assert.are.equal("slow.lua slow.png start", folder:list())
  end)
end)
