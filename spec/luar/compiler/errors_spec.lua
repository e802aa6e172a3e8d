local compiled = require "spec.support.compiled"
local program = require "luar.program"

local agrees, fails, floor = compiled.agrees, compiled.fails, math.floor
local assert_in_lua = _G.assert -- busted has its own

describe("a compiled function", function()
  it("fails where Lua would, at the line", function()
    local short = { 1, 2 }
    fails(function(p) return short[floor(p.x)] * 2 end, "attempt to perform arithmetic on a nil value")
    fails(function(p) return short[floor(p.z) + 1].x end, "attempt to index a")
    fails(function(p) return p.w + 1 end, "a nil value ('w')")
    fails(function(p) return 1 // floor(p.x) end, "attempt to perform 'n//0'")
    fails(function(p) return 1 % floor(p.x) end, "attempt to perform 'n%0'")
    fails(function(p) return p.x & 1 end, "number has no integer representation")
    fails(function(p) return p < 1 end, "attempt to compare table with number")
    fails(function(p) return math.sin(p) end, "bad argument #1 to 'sin'")
    fails(function(p) return p:cross("up") end, "expected a vector")
    fails(function(p) return assert_in_lua(p.x < 4, "too far") and 1 end, "too far")
    fails(function(p)
      if p.x > 4 then error(("x is %f"):format(p.x) .. ", y is " .. p.y) end
      return 1
    end, "x is ?, y is ?", 1)
  end)

  it("does not fail where no point goes", function()
    local short = { 1, 2 }
    agrees(function(p)
      if p.x > 100 then error("never") end
      assert_in_lua(p.z >= 0)
      local i = floor(p.x)
      return short[i] and short[i] * 2 or 0, i ~= 0 and 7 // i or 0, p.x < 100 and 1 or p.w.x
    end)
    local one_point = { require("luar").vec3(1, 1, 1) } -- the lanes after it hold zeros
    agrees(function(p) return 1 // floor(p.x) end, 0, one_point)
  end)

  it("names a result of the wrong kind", function()
    fails(function(p) if p.x > 0 then return 1 end end, "must return a colour")
    fails(function() return { 1, 2 } end, "a table without three numbers")
    fails(function() return "#12345" end, "got '#12345'")
  end)

  it("refuses side effects without running them", function()
    local count, cache = 0, {}
    fails(function() count = count + 1 end, "cannot assign to the upvalue 'count'")
    fails(function(p) cache.last = p end, "cannot change a global or a table from outside")
    fails(function() table.insert(cache, 1) end, "cannot change a global or a table from outside")
    fails(function(p) if p.x > 100 then io.write("x") end end, "cannot call io.write")
    fails(function() return math.random() end, "use luar.noise.hash")
    fails(function(p) return ("#%06x"):format(floor(p.z)) end, "use {r, g, b}")
    assert.are.same({ 0, {} }, { count, cache })
  end)

  it("stops at the stated bounds", function()
    local function forever(x) return x > 0 and forever(x + 1) or 0 end
    fails(function() while true do end end, "the loop ran more than 100000 times") -- luacheck: ignore
    fails(function(p)
      local x = p.x
      while x < 0 do x = x * 0.5 - 1 end
      return x
    end, "the loop ran more than 100000 times", 2)
    assert.error_matches(function()
      compiled.run(function(p) return forever(p.x) end, "number")
    end, "64 deep")
  end)

  it("compiles a row of branches in linear time", function()
    local function steps_for(count)
      local lines, steps = { "local p = ... local v, n = p, 0" }, 0
      for i = 1, count do lines[i + 1] = ("if p.x * %d > p.y then v, n = v + p, n + 1 end"):format(i) end
      local fn = load(table.concat(lines, "\n") .. " return v * n")
      debug.sethook(function() steps = steps + 1 end, "", 100)
      program.new(fn, "color"):refresh()
      debug.sethook()
      agrees(fn)
      return steps
    end
    steps_for(1) -- loads the compiler
    assert.is_true(steps_for(160) < 4.5 * steps_for(40))
  end)
end)
