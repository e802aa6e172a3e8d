--- The luar program has its own versions of some standard functions. Stock Lua says what they should give.
local assert = require "luassert"
local shell = require "spec.support.shell"

local SHOW = [[
  math.randomseed(7)
  local function show(...)
    local values = table.pack(...)
    for i = 1, values.n do -- Lua 5.4.4 blames the wrong argument of table.remove
      values[i] = ("%q"):format(tostring(values[i]):gsub("0x%x+", ""):gsub("#%d to 'table.remove", ""))
    end
    print(table.concat(values, " "))
  end
  local function pick(list) return list[math.random(#list)] end
  local function join(list, most)
    local text = ""
    for _ = 1, math.random(0, most) do text = text .. pick(list) end
    return text
  end
]]

local function check_same_as_stock(script)
  local folder <close> = shell.folder()
  folder:write("a.lua", SHOW .. script)
  local expected, got = folder:run("lua5.4 a.lua"), folder:luar{ "run", "a.lua" }
  assert.are.same({ 0, 0 }, { expected.status, got.status }, got.err)
  local next_line = got.out:gmatch("[^\n]*")
  for line in expected.out:gmatch("[^\n]*") do assert(line == next_line(), line) end
  assert.is_true(#got.out > 100)
end

describe("luar's standard library gives what Lua's does for", function()
  it("random patterns", function()
    check_same_as_stock [=[
      local letters = { "a", "a", "b", "B", "1", " ", "(", ")", "]", "-", "\0", "\200", "%", "^", "$" }
      local pieces = { "a", "a", "b", ".", ".", "%a", "%d", "%S", "%u", "%W", "%p", "%z", "%(", "%%",
        "[ab]", "[^a]", "[a-c]", "[]a]", "[^]]", "[%a-]", "[%]1]", "*", "*", "+", "-", "?", "(", ")", "(.)",
        "(a*)", "()", "%1", "%2", "%0", "%b()", "%baa", "%f[%w]", "%f[^a]", "^", "$", "\0", "\200",
        "[", "]", "%", "%b", "%f" }
      local replacements = { "", "x", "%0%0", "<%1>", "%2", "%%", "%", "%x", 5,
        { a = "A", b = false, B = {} }, function(a, b) return b or a == "a" and 1.5 end }
      local function all(...)
        local found = {}
        for a, b in string.gmatch(...) do found[#found + 1] = a .. "," .. tostring(b) end
        return table.concat(found, ";")
      end
      for _ = 1, 20000 do
        local text, pattern, start = join(letters, 9), join(pieces, 5), pick{ 1, 1, 1, 0, 3, -2, -20, 10 }
        show(text, pattern, start, pcall(string.find, text, pattern, start, math.random(9) == 1))
        show(text, pattern, start, pcall(string.match, text, pattern, start))
        show(text, pattern, start, pcall(all, text, pattern, start))
        show(text, pattern, pcall(string.gsub, text, pattern, pick(replacements), pick{ 99, 99, 2, 0 }))
      end
      show(pcall(string.find, ("a"):rep(300), ("a?"):rep(300)))
      show(pcall(string.find, "a", ("()"):rep(33)))
      show(pcall(string.gsub, "a", "a"))
      show(string.gsub(12, 3, 4), string.find(("a"):rep(300000), ".-b", 299000))]=]
  end)

  it("long lists and strings", function()
    check_same_as_stock [[
      local function sum(list)
        local total = 0
        for i = -9, 12000 do total = (total * 31 + (list[i] or 7)) % 1000003 end
        return total
      end
      for round = 1, 60 do
        local items = {}
        for i = 1, pick{ 0, 3, 5000 } do items[i] = math.random(999) end
        local list = round % 2 == 0 and items or setmetatable({}, {
          __index = items, __newindex = items, __len = function() return #items end })
        local function place() return pick{ -1, 0, 1, 2, #items - 1, #items, #items + 1, #items + 2 } end
        show(pcall(table.insert, list, place(), 5))
        show(pcall(table.remove, list, place()))
        show(pcall(table.concat, list, pick{ "", ", " }, place(), place()))
        show(sum(items), pcall(table.sort, list, pick{ false, math.ult } or nil))
        show(sum(table.move(list, place(), place(), place(), pick{ list, {} })), sum(items))
      end
      for _, count in ipairs{ -1, 0, 1, 2, 7, 1000003 } do
        local text = ("abc"):rep(count, "-+")
        show(#text, text:sub(1, 20), text:sub(-20), (text:gsub("abc%-%+", "")))
        show((""):rep(count), #(""):rep(count, "x"))
      end
      show(pcall(string.rep, "abc", 1 << 30))
      show(pcall(table.concat, nil, "", 1))]]
  end)

  it("coroutines, message handlers and finalizers", function()
    check_same_as_stock [[
      local function closing(name) return setmetatable({}, { __close = function(_, e) show(name, e) end }) end
      local co = coroutine.create(function(...)
        local _ <close> = closing "a" show(coroutine.yield(...)) error "x"
      end)
      for i = 1, 3 do show(coroutine.resume(co, i, nil)) end
      show(coroutine.close(co))
      show(coroutine.close(co), coroutine.status(co), pcall(coroutine.close, coroutine.running()))
      local wrapped = coroutine.wrap(function()
        local _ <close> = closing "b" coroutine.yield(1, 2) error "y"
      end)
      for _ = 1, 3 do show(pcall(function() return (wrapped()) end)) end
      show(coroutine.resume(coroutine.running()))
      show(xpcall(error, function(e) return e .. "!" end, "z"))
      show(coroutine.wrap(function() xpcall(coroutine.yield, print, "through") end)())
      local class, again = {}, 0
      function class.__gc(self)
        show("finalized", self.name)
        again = again + 1
        if again == 1 then setmetatable(self, class) end
      end
      collectgarbage("stop")
      for i = 1, 3 do show(getmetatable(setmetatable(setmetatable({ name = i }, class), class)) == class) end
      local late = {}
      setmetatable({ name = "never" }, late)
      late.__gc = class.__gc
      kept = setmetatable({ name = "at the end" }, class)
      for _ = 1, 3 do collectgarbage() show "collected" end
      show(pcall(setmetatable, setmetatable({}, { __metatable = 1 }), class))]]
  end)
end)
