local assert = require "luassert"
local models = require "spec.support.models"

describe("formats that Assimp knows", function()
  it("are opened by their extension", function()
    local shape = models.load("m.off", "OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n")
    assert.are.equal("2 triangles from vec3(0, 0, 0) to vec3(1, 1, 0)", models.summary(shape))
    models.refuses("%PDF-1.4", "m.pdf: not a kind of file that luar reads")
  end)

  it("get no more memory than their size warrants", function()
    models.refuses("OFF\n200000000 1 0\n0 0 0\n", "m.off: ")
  end)
end)
