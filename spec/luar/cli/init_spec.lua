local assert = require "luassert"
local shell = require "spec.support.shell"

describe("a first guess at the command line", function()
  local folder

  before_each(function()
    folder = shell.folder()
    folder:write("ball.lua", 'return require("luar").sphere()')
  end)
  after_each(function() folder:close() end)

  it("gets help from the word help", function()
    assert.are.same(folder:luar{ "--help" }, folder:luar{ "help" })
    assert.are.same(folder:luar{ "test", "--help" }, folder:luar{ "help", "test" })
  end)

  it("is told what it lacks", function()
    assert.matches("put 'render' or 'view' before a file", folder:luar{ "ball.lua" }.err)
    assert.matches("the picture's name follows %-o", folder:luar{ "render", "ball.lua", "ball.png" }.err)
    assert.matches("save it as CSV", folder:luar{ "render", "book.XLSX" }.err)
    assert.matches("with %-o", folder:luar{ "merge", "a1.png", "a2.png" }.err)
  end)

  it("merges shards into the picture that they are named after", function()
    for i = 1, 2 do folder:luar{ "render", "ball.lua", "--size", "8x8", "--shard", i .. "/2" } end
    assert.are.equal(0, folder:luar{ "merge", "ball.2-of-2.shard", "ball.1-of-2.shard" }.status)
    assert.matches("^.PNG", folder:read("ball.png"))
  end)

  it("hears when a farm's parts were drawn with other options", function()
    folder:luar{ "farm", "ball.lua", "--size", "8x8", "--tasks", "1", "--task", "1" }
    assert.matches("parts are of other options", folder:luar{ "farm", "ball.lua", "--join" }.err)
  end)
end)
