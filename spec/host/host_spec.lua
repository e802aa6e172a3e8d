local assert = require "luassert"
local shell = require "spec.support.shell"

describe("luar run", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  local function run(code, ...)
    folder:write("a.lua", code)
    return folder:luar{ "run", "a.lua", ... }
  end

  it("hands the script all its arguments, options too", function()
    local result = run("print(arg[0], #arg, ...)", "--help", "two words", "-x")
    assert.are.equal("a.lua\t3\t--help\ttwo words\t-x\n", result.out)
  end)

  it("finds the library inside itself, and modules beside the script", function()
    folder:write("tools/helper.lua", "return require('luar').vec3(3, 4, 0)")
    folder:write("tools/a.lua", "print(require('helper'):length())")
    assert.are.equal("5.0\n", folder:luar{ "run", "tools/a.lua" }.out)
  end)

  it("gives the same random numbers every time", function()
    assert.are.equal(run("print(math.random(1 << 60))").out, run("print(math.random(1 << 60))").out)
  end)

  it("exits as the script says", function()
    assert.are.equal(7, run("os.exit(7)").status)
  end)

  it("keeps coroutines as they are", function()
    local result = run([[
      local next_value = coroutine.wrap(function(a) error({ coroutine.yield(a + 1) }) end)
      print(next_value(1), select(2, pcall(next_value, 5))[1], coroutine.resume(coroutine.create(type), 1))]])
    assert.are.equal("2\t5\ttrue\tnumber\n", result.out)
  end)

  it("passes no escape codes from a message to the terminal", function()
    local result = run([[warn("\27[2J") error("\27]0;title\7 \u{9b}1m é")]])
    assert.are.equal("luar: warning: \\27[2J\nluar: a.lua:1: \\27]0;title\\7 \\u{9b}1m é\n", result.err)
  end)

  it("names the line of an endless loop on Ctrl+C", function()
    for _, loop in ipairs{
      "spin()", "while true do pcall(spin) end", "coroutine.wrap(spin)()",
      "while true do coroutine.resume(coroutine.create(spin)) end",
    } do
      -- The signal comes a moment after the loop has begun.
      local result = run([[local ready = io.popen("read line; sleep 0.05; kill -INT $PPID", "w")
        local function spin() ready:write("\n"):flush() while true do end end ]] .. loop)
      assert.are.same({ status = 130, out = "", err = "luar: a.lua:2: interrupted\n" }, result)
    end
  end)

  it("stops when its pipe is closed", function()
    folder:write("a.lua", "while true do print 'more' end")
    local result = folder:run("{ " .. shell.luar .. " run a.lua; echo $? >&2; } | head -n 1")
    assert.are.equal("luar: a.lua:1: the pipe was closed\n1\n", result.err)
  end)

  it("fails when what it prints is lost", function()
    folder:write("a.lua", "print 'lost'")
    local result = folder:run(shell.luar .. " run a.lua >/dev/full")
    assert.are.same({ 1, "luar: cannot write to standard output\n" }, { result.status, result.err })
  end)
end)
