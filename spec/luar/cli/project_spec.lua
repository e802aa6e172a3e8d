local assert = require "luassert"
local shell = require "spec.support.shell"

local NAME = "Ann's \"best\" $vases"

describe("luar new", function()
  local folder

  local function in_project(command)
    return folder:run("cd " .. shell.quote(NAME) .. " && " .. command)
  end

  before_each(function()
    folder = shell.folder()
    assert.are.same({ status = 0, out = "", err = "" }, folder:luar{ "new", NAME })
  end)
  after_each(function() folder:close() end)

  it("makes a scene that renders", function()
    local result = in_project(shell.luar .. " render scene.lua --size 32x18 --mode whitted && ls scene.png")
    assert.are.same({ status = 0, out = "scene.png\n", err = "" }, result)
  end)

  for runner, command in pairs{ ["luar test"] = shell.luar .. " test", ["plain busted"] = "busted" } do
    it("makes specs that " .. runner .. " passes, until the piece is changed", function()
      local result = in_project(command)
      assert.matches("4 successes / 0 failures / 0 errors", result.out .. result.err)
      assert.are.equal(0, result.status)
      result = in_project("sed -i 's/0.38, 0.42/0.48, 0.42/' vase.lua && " .. command)
      assert.matches("2 successes / 2 failures .* spec/pictures/vase.diff.png", result.out)
      assert.are.equal(1, result.status)
    end)
  end

  it("points editors at the type definitions", function()
    local library = folder:read(NAME .. "/.luarc.json"):match('"workspace.library": %[%s*"(.-)"')
    assert.matches("@class luar.Image", shell.read(library .. "/types/values.lua"))
  end)

  it("never overwrites", function()
    folder:write(NAME .. "/scene.lua", "mine")
    folder:write("file", "mine")
    for name, cause in pairs{ [NAME] = "is not empty", file = "is not a folder", [""] = "needs a name" } do
      local result = folder:luar{ "new", name }
      assert.are.equal(1, result.status)
      assert.matches("^luar: [^:]*" .. cause, result.err)
    end
    assert.are.same({ "mine", "mine" }, { folder:read(NAME .. "/scene.lua"), folder:read("file") })
  end)

  it("fills a new git repository", function()
    assert.are.equal(0, folder:run("mkdir -p empty/.git && cd empty && " .. shell.luar .. " new .").status)
    assert.is_string(folder:read("empty/.busted"))
  end)
end)
