local assert = require "luassert"
local shell = require "spec.support.shell"

describe("a name that luar lacks", function()
  local function fault(line)
    local folder <close> = shell.folder()
    folder:write("scenes/a.lua", line:gsub("^%+", 'local luar = require "luar"\r\n\r\n') .. "\r\n")
    return folder:luar{ "render", "scenes/a.lua", "--size", "4x4", "--mode", "flat" }.err
  end

  it("is answered with the one that was meant", function()
    assert.matches("a.lua:3: .*did you mean luar.sphere%?", fault "+return luar.spehre()")
    assert.matches("did you mean luar.pattern.checker%?", fault "+return luar.material.checker()")
    assert.matches("did you mean luar.material%?", fault "+return luar.materials.gold()")
    assert.matches("write a | b", fault "+return luar.union(luar.box(), luar.sphere())")
    assert.matches("luar.light has area, point, spot, sun", fault "+return luar.light.directional()")
    assert.matches("luar.noise has .*perlin", fault("+return luar.box{ material = luar.material.matte{ "
      .. "color = function(p) return luar.noise.simplex(p) end } }"))
    assert.matches("begin with local luar = require 'luar'", fault "return luar.sphere()")
  end)

  it("is not confused with one that the script's own table lacks", function()
    assert.matches("%(field 'marble'%)\n$", fault "+local mine = {}; return luar.group{ mine.marble() }")
  end)
end)
