local assert = require "luassert"
local luar = require "luar"
local shell = require "spec.support.shell"

local function radius_in(scene)
  return 10 - scene:raycast({ 0, 10, 0 }, { 0, -1, 0 }).distance
end

describe("a scene file", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  it("has modules of its own, whatever another scene's are called", function()
    for radius, name in ipairs{ "one", "two; or three?" } do
      folder:write(name .. "/my/size.lua", "return " .. radius)
      local path = folder:write(name .. "/a.lua", 'return require "luar".sphere():scale((require "my.size"))')
      assert.is_near(radius, radius_in(luar.load_scene(path)), 1e-9)
    end
  end)

  it("takes relative paths from its folder, as do the files that it loads", function()
    folder:write("parts/radius.txt", "3")
    folder:write("parts/ball.lua", 'return require("luar").sphere{ radius = io.lines("radius.txt", "n")() }')
    folder:write("k.lua", "return 2")
    local path = folder:write("a.LUA", 'return require("luar").load("parts/ball.lua"):scale(dofile "k.lua")')
    assert.is_near(6, radius_in(luar.load_scene(path)), 1e-9)
  end)

  it("leaves Lua as it found it, even when it fails", function()
    local open, searchers = io.open, #package.searchers
    assert.matches("a.lua:2: no", select(2, pcall(luar.load_scene, folder:write("a.lua", "\nerror 'no'"))))
    assert.are.equal(open, io.open)
    assert.are.equal(searchers, #package.searchers)
  end)

  it("may have a byte-order mark and CRLF", function()
    local path = folder:write("a.lua", '\u{FEFF}local luar = require "luar"\r\nreturn luar.sphere{}\r\n')
    assert.is_near(1, radius_in(luar.load_scene(path)), 1e-9)
  end)

  it("must return something to draw", function()
    assert.error_matches(function() luar.load_scene(folder:write("a.lua", "")) end, "return scene")
  end)

  it("is told apart from a syntax error when it was saved as UTF-16", function()
    local path = folder:write("a.lua", "\xFF\xFE" .. ("return 1"):gsub(".", "%0\0"))
    assert.error_matches(function() luar.load_scene(path) end, "this is UTF%-16")
  end)

  it("must not be bytecode", function()
    local path = folder:write("a.lua", string.dump(function() end))
    assert.error_matches(function() luar.load_scene(path) end, "a.lua: attempt to load a binary chunk")
  end)
end)
