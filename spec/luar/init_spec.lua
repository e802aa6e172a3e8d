local assert = require "luassert"

describe("require 'luar'", function()
  it("says which Lua it needs, before it loads anything", function()
    local older = { _VERSION = "Lua 5.1", error = error }
    local library = assert(loadfile("lua/luar/init.lua", "t", older))
    assert.error_matches(library, "needs Lua 5.4, but this is Lua 5.1")
  end)
end)
