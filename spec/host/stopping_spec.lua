--- A scene that is not stopped makes `timeout` kill it. How soon it stops is not timed here.
local assert = require "luassert"
local endless = require "spec.support.endless"
local shell = require "spec.support.shell"

local function write_scene(folder, code)
  local start = "local luar = require 'luar' local scene = luar.scene() scene:add(luar.sphere()) "
  folder:write("a.lua", start .. code .. " return scene")
end

local RENDER = shell.luar .. " render a.lua --size 4x4 --mode flat "
local WITH_TIMEOUT = "timeout -s KILL 30 "

describe("an endless scene", function()
  for _, script in ipairs(endless) do
    it("is stopped by Ctrl+C, --time and luar_cancel: " .. script, function()
      local folder <close> = shell.folder()
      write_scene(folder, "print() io.flush() " .. script)
      local interrupt = "sh -c 'echo $$; exec \"$@\"' - %s | "
        .. "{ read -r id; read -r _; sleep 0.05; kill -INT $id; }"
      local interrupted = folder:run(WITH_TIMEOUT .. interrupt:format(RENDER))
      assert.matches("^luar: a.lua:1: interrupted\n$", interrupted.err)

      local timed = folder:run(WITH_TIMEOUT .. RENDER .. "--time 0.01")
      assert.matches("^luar: a.lua:1: stopped, since .* longer than %-%-time 0.01\n$", timed.err)
      assert.are.same({ 1, "a.lua" }, { timed.status, folder:list() })

      write_scene(folder, "start() " .. script)
      local cancelled = folder:run(shell.quote(shell.build .. "/spec/api") .. " cancels_the_scene_in_a_lua")
      assert.are.same({ "", "passed\n" }, { cancelled.err, cancelled.out })
    end)
  end

  it("is stopped by --time in update, but each frame has that time anew", function()
    local folder <close> = shell.folder()
    write_scene(folder, "function scene.update(_, _, time) while time > 0.05 do end end")
    assert.matches("a.lua:1: stopped", folder:run(WITH_TIMEOUT .. RENDER .. "--time 0.01 --frames 1-9").err)
    write_scene(folder, "function scene.update() "
      .. "local start = os.clock() repeat until os.clock() > start + 0.05 end")
    assert.are.equal("", folder:run(WITH_TIMEOUT .. RENDER .. "--time 0.01 --frames 12 -o b.png").err)
  end)

  it("does not keep the program from ending by a finalizer", function()
    local folder <close> = shell.folder()
    write_scene(folder, "kept = setmetatable({}, { __gc = function() while true do end end })")
    assert.are.equal(0, folder:run(WITH_TIMEOUT .. RENDER).status)
  end)
end)
