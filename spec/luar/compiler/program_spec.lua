local compiled = require "spec.support.compiled"
local compiler = require "luar.compiler"
local core = require "luar.core"
local program = require "luar.program"

describe("a program", function()
  local function result(fn) return compiled.run(fn, "number", { { x = 2, y = 0, z = 0 } })[1][1] end

  it("shows a changed upvalue, global, table entry, length or metatable", function()
    local scale, list, globals = 1, { 10 }, { offset = 0 }
    local offset = load("return offset", "=global", "t", globals)
    local function fn(p) return scale * (list[p.x] or 0) + #list + offset() + (list.extra or 0) end
    assert.are.equal(1, result(fn))
    list[2] = 20
    assert.are.equal(22, result(fn))
    scale = 2
    assert.are.equal(42, result(fn))
    globals.offset = 100
    assert.are.equal(142, result(fn))
    setmetatable(list, { __index = { extra = 1000 } })
    assert.are.equal(1142, result(fn))
  end)

  it("is shared, and compiled again only after a change", function()
    local settings = { used = 0 / 0, unused = 1 }
    local function fn() return settings.used end
    local compile = spy.on(compiler, "compile")
    finally(function() compile:revert() end)
    for i = 1, 3 do
      settings.unused = i
      program.new(fn, "number"):refresh()
    end
    assert.are.equal(1, #compile.calls)
  end)

  it("works again once its mistake is mended", function()
    local value
    local function fn() return value + 1 end
    assert.has_error(function() result(fn) end)
    value = 1
    assert.are.equal(2, result(fn))
  end)

  it("is collected with its function", function()
    local held = setmetatable({}, { __mode = "v" })
    held[1] = program.new(load("return 1"), "number")
    held[1]:refresh()
    collectgarbage()
    collectgarbage()
    assert.is_nil(held[1])
  end)

  it("refuses a tape that reaches outside its arrays", function()
    local layout, empty = core.tape, core.program(function() end, false)
    local register, output = layout.first_register, string.pack("I4", layout.first_register)
    local function instruction(name, resource, target, argument, destination)
      local words = string.pack("I4I4I4", layout.operations[name].code, resource, target)
      return words .. string.pack("I4", argument):rep(layout.max_arguments)
        .. string.pack("I4", destination):rep(layout.max_results)
    end
    empty:load(instruction("add", 0, 0, 0, register), "", output, {})
    for _, code in ipairs{
      instruction("add", 0, 0, layout.first_constant, register), instruction("add", 0, 0, 0, 0),
      instruction("lookup", 0, 0, 0, register),
      instruction("sample", 0, 0, 0, register), instruction("check", 1, 0, 0, 0),
      instruction("exit_loop", 0, 0, 0, 0), instruction("repeat_loop", 0, 2, 0, 0),
      ("\255"):rep(#instruction("add", 0, 0, 0, 0)),
    } do
      assert.error_matches(function() empty:load(code, "", output, { "x" }) end, "malformed")
    end
  end)
end)
