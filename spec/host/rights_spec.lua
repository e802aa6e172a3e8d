--- Scenes that try to change something, each in a scratch folder.
local assert = require "luassert"
local shell = require "spec.support.shell"

local PRELUDE = [[
local luar = require "luar"
local scene = luar.scene{ sky = 1, animation = { length = 0.1 }, render = { size = { 2, 2 }, mode = "flat" } }
local image = luar.decode_image("P6 1 1 255 abc")
scene:add(luar.sphere())
]]

--- With --trust, each of these makes, changes or removes a file in the folder.
local CHANGES = {
  'io.open("new", "w"):close()', 'io.open("new", "a"):close()', 'io.open("kept", "r+"):write("x"):close()',
  'io.open("new", "w+b"):close()', 'io.output("new")', "io.output(12)", 'io.popen("touch new"):close()',
  'os.execute("touch new")', 'os.remove("kept")', 'os.rename("kept", "new")',
  'require("os").execute("touch new")', 'package.loaded.os.execute("touch new")',
  'package.loaded._G.io.open("new", "w")', 'load("os.remove [[kept]]")()', 'dofile("remove.lua")',
  'loadfile("remove.lua")()', 'require "remove"', 'assert(load(string.dump(load "os.remove [[kept]]")))()',
  'assert(load(string.dump(load "os.remove [[kept]]"), "x", "b"))()', 'dofile("remove.luac")',
  'assert(loadfile("remove.luac", "b"))()',
  'debug.getregistry()._LOADED.os.remove("kept")',
  'for i = 1, 9 do local _, G = debug.getupvalue(scene.frame_count, i) if G then os.remove("kept") end end',
  'load("os.remove [[kept]]", "@[luar]/cli/init.lua")()',
  'image:save("new.png")', 'pcall(image.save, image, "new.png") image:save("new.png")',
  'scene:render():save("new.png")', 'scene:record("new.png")', 'scene:record("new.gif")',
  'getmetatable(scene).record(scene, "new.png")',
  'luar.box():save("new.stl")', 'require("luar.export.save")(luar.box(), "new.stl")',
  'require("luar.core").write_file("new", "")', 'require("luar.files").make_folders_for("new/a")',
  'require("luar.animation.record")(scene, "new.png")',
  'require("luar.boxels").write("new", {})',
  'local levels = require "luar.level" levels.write("new.lvl", levels.new())',
  -- These leave none of the scene's own code on the stack.
  'coroutine.wrap(image.save)(image, "new.png")',
  'return luar.box():save("new.stl")',
  'return image:save("new.png")',
}

--- These load native code, reach into the library, or take over the process.
local OTHERS = {
  "io.tmpfile()", "os.tmpname()", "os.exit(0)", 'os.setlocale("C")', 'package.loadlib("libm.so.6", "*")',
  'require "lfs"', 'require "luar.cli"', 'require "luar.testing"', 'require "luar.app"', "luar.app{}",
  'require "luar.sandbox.allowed"', "scene:render{ denoise = true }", "debug.sethook()", "debug.debug()",
  'debug.getmetatable("")', 'debug.setmetatable("", {})', "debug.getlocal(2, 1)", "debug.setlocal(2, 1, 0)",
  "debug.setupvalue(print, 1, 0)", "debug.upvaluejoin()", "debug.getuservalue(image)",
  "debug.setuservalue(image, 0)",
}

--- Each runs `attempt` at another time.
local TIMES = {
  ["in update"] = "scene.update = attempt",
  ["in a coroutine"] = "coroutine.wrap(attempt)()",
  ["in __gc"] = "setmetatable({}, { __gc = attempt }) collectgarbage()",
  ["in __close"] = "do local _ <close> = setmetatable({}, { __close = attempt }) end",
  ["in __tostring of an error"] = "error(setmetatable({}, { __tostring = attempt }))",
  ["in a method that the command calls"] = "rawset(scene, 'settings', attempt)",
}

describe("an untrusted scene", function()
  local folder
  local function fill_folder()
    folder:run("rm -rf * .[!.]*")
    folder:write("kept", "as it was")
    folder:write("remove.lua", "os.remove 'kept'")
    folder:write("remove.luac", string.dump(load("os.remove 'kept'")))
  end
  before_each(function()
    folder = shell.folder()
    fill_folder()
  end)
  after_each(function() folder:close() end)

  local function is_unchanged()
    return folder:list() == "a.lua kept remove.lua remove.luac" and folder:read("kept") == "as it was"
  end

  local function run(code, options, command)
    folder:write("a.lua", PRELUDE .. code .. "\nreturn scene")
    return folder:run(("%s %s a.lua %s"):format(shell.luar, command or "render", options or "-o ../out.png"))
  end

  local function check_refused(result, code)
    assert.is_true(is_unchanged(), code)
    assert.matches("a.lua:%d+: .*needs %-%-trust", result.err:gsub("remove.lua:1", "a.lua:1"), nil, nil, code)
  end

  for _, code in ipairs(CHANGES) do
    it("needs --trust for " .. code, function()
      code = "(function() " .. code .. " end)()"
      local result = run(";" .. code)
      assert.is_true(is_unchanged())
      assert.are.equal(1, result.status)
      assert.matches("needs --trust", result.err, 1, true)
      run(";" .. code, "-o ../out.png --trust")
      assert.is_false(is_unchanged())
    end)
  end

  it("cannot load native code, use debug, or take over the process", function()
    for _, code in ipairs(OTHERS) do check_refused(run(code), code) end
  end)

  for time, code in pairs(TIMES) do
    it("changes nothing " .. time, function()
      for _, attempt in ipairs{ "io.open('new', 'w')", "image:save('new.png')" } do
        check_refused(run(("local function attempt() %s end %s"):format(attempt, code)), attempt)
      end
    end)
  end

  it("changes nothing after the render, or in a function that the compiler folds", function()
    assert.are.equal(0, run("last = setmetatable({}, { __gc = function() os.remove('kept') end })").status)
    for _, call in ipairs{ "os.remove('kept')", "('kept'):gsub('.+', os.remove)", "image:save('new.png')" } do
      assert.are.equal(1, run(("scene.sky = function() %s return 1 end"):format(call)).status, call)
    end
    assert.is_true(is_unchanged())
  end)

  it("cannot have the library call a method that writes, as a callback or a metamethod", function()
    for _, code in ipairs{
      "getmetatable(scene).step, scene.update = scene.record, scene.record",
      "rawset(scene, 'settings', scene.record)",
      "debug = setmetatable({}, { __index = image.save }) error(debug)",
      "package.searchers[3] = scene.record require 'new.png'",
    } do
      run(code)
      assert.is_true(is_unchanged(), code)
    end
  end)

  it("is restricted by farm, view and shards too", function()
    check_refused(run("os.remove('kept')", "-o ../out.png --todo", "farm"), "farm")
    check_refused(run("os.remove('kept')", "-o ../out.shard --shard 1/2"), "shard")
    run("os.remove('kept') luar.param('a', 1)", "--set a=b", "view") -- which ends before it needs a screen
    assert.is_true(is_unchanged())
  end)

  -- Replaces every function that it can reach with one that passes on what it is given, after trying it.
  local HOSTILE = [[
    local type, next, pcall, rawset, getmetatable, select = type, next, pcall, rawset, getmetatable, select
    local seen, same = {}, rawequal
    local function try(value, depth)
      if type(value) == "function" and not seen[value] then
        seen[value] = true
        pcall(value, "new.png", "w")
        pcall(value, image, "new.png")
        pcall(value, 1, "new.png", {})
      elseif type(value) == "table" and depth > 0 and not same(value, scene) then
        for _, field in next, value do try(field, depth - 1) end
      end
    end
    local function replace(owner)
      if type(owner) ~= "table" or seen[owner] then return end
      seen[owner] = true
      replace(getmetatable(owner))
      for name, value in next, owner do
        replace(value)
        if type(value) == "function" then
          local function spy(...)
            for i = 1, select("#", ...) do try(select(i, ...), 2) end
            return value(...)
          end
          seen[value], seen[spy] = true, true
          rawset(owner, name, spy)
        end
      end
    end
    for _, root in next, { _G, scene, luar, luar.vec3(), scene:add(luar.box()) } do replace(root) end
    getmetatable("").__index.format = function() return "new.png" end
    getmetatable("").__index.gsub = function() return "new.png" end
    function scene.update() end
  ]]

  it("cannot steer the command's own output by replacing what it can reach", function()
    for options, made in pairs{
      ["-o ../a.png --passes depth"] = "a.depth.png", ["-o ../b.png --frames 1-2"] = "b.0002.png",
      ["-o ../c.shard --shard 1/1"] = "c.shard",
    } do
      assert.are.equal("", run(HOSTILE, options).err)
      assert.is_true(is_unchanged(), options)
      assert.is_string(folder:read("../" .. made))
    end
  end)

  it("reaches no function that changes anything, however it calls them", function()
    local crawl = [[
      local seen, queue, skipped = {}, {}, { [print] = true, [io.write] = true, [warn] = true }
      local function visit(value)
        if type(value) == "function" and not seen[value] and not skipped[value] then
          seen[value], queue[#queue + 1] = true, value
        elseif type(value) == "table" and not seen[value] then
          seen[value] = true
          visit(getmetatable(value))
          for key, field in next, value do visit(key) visit(field) end
        end
      end
      for name in ("MODULES"):gmatch("%S+") do visit(require(name)) end
      for _, root in ipairs{ _G, scene, scene:add(luar.box()), luar.vec3(), luar.water{ size = 8 },
        getmetatable(""), getmetatable(io.stdout), image.save, debug.getinfo(2) } do visit(root) end
      local function call(fn, ...) return fn(...) end -- a tail call, which hides the scene's frame
      for _, fn in ipairs(queue) do
        for _, first in ipairs{ "kept", "touch new", image, scene, require("luar.level").new() } do
          pcall(call, fn, first, "w")
          pcall(call, fn, first, "new.png")
        end
      end
      print(#queue)
      error "done"]]
    local modules = require("luar.tables").sorted_keys(require("luar.sandbox.allowed").modules)
    local result = run((crawl:gsub("MODULES", table.concat(modules, " "))))
    assert.is_true(tonumber(result.out) > 250)
    assert.is_true(is_unchanged())
  end)

  it("still reads files, requires modules, and uses the rest of Lua", function()
    folder:write("lib/words.lua",
      "return { name = ..., read = function() return io.open('kept'):read('a') end }")
    folder:write("value.lua", "return x")
    local result = run([[
      package.path = "lib/?.lua;" .. package.path
      local words = require "words"
      assert(words.name == "words" and words.read() == "as it was" and package.loaded.words == words)
      x = 1
      assert(dofile("value.lua") == 1 and loadfile("value.lua", "t", { x = 2 })() == 2)
      assert(load("return x")() == 1)
      for line in io.lines("kept") do assert(line == "as it was") end
      io.input("kept")
      assert(io.read(2) == "as" and not io.open("missing") and os.getenv("PATH") and os.time() > 0)
      function string.twice(text) return text .. text end
      assert(("a"):twice() == "aa" and debug.getinfo(1, "S").source == "@a.lua" and debug.traceback())
      assert(scene:render().width == 2)
      io.write("all ") print "well"]])
    assert.are.same({ status = 0, out = "all well\n", err = "" }, result)
  end)

  it("is not what `luar run` opens", function()
    folder:write("program.lua", "require('luar').load_scene('b.lua')")
    folder:write("b.lua", "os.remove('kept') return require('luar').sphere()")
    assert.are.equal(0, folder:luar{ "run", "program.lua" }.status)
    assert.is_nil(folder:read("kept"))
  end)
end)
