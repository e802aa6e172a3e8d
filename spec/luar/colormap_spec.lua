local compiled = require "spec.support.compiled"
local luar = require "luar"

local colormap, vec3 = luar.pattern.colormap, luar.vec3

--- Ottosson's forward transform.
local function oklab(color)
  local l = color:dot(vec3(0.4122214708, 0.5363325363, 0.0514459929)) ^ (1 / 3)
  local m = color:dot(vec3(0.2119034982, 0.6806995451, 0.1073969566)) ^ (1 / 3)
  local s = color:dot(vec3(0.0883024619, 0.2817188376, 0.6299787005)) ^ (1 / 3)
  return vec3(0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
    1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
    0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s)
end

describe("a colour map", function()
  for _, name in ipairs{ "aurora", "ember", "ice", "grey", "diverging" } do
    it("takes even steps within sRGB: " .. name, function()
      local map = colormap(name)
      local first = oklab(map(1 / 64)) - oklab(map(0))
      assert.is_true(first.x > 0.009)
      for i = 1, 64 do
        local color = map(i / 64)
        assert(math.min(color:unpack()) >= 0 and math.max(color:unpack()) <= 1 + 1e-9, i)
        local step = oklab(color) - oklab(map((i - 1) / 64))
        assert.is_near(1, step:length() / first:length(), 1e-3)
        assert.is_near(name == "diverging" and i > 32 and -1 or 1, step.x / first.x, 1e-3)
      end
      compiled.agrees(function(p) return map(p.x / 4 + 0.5) end)
    end)
  end

  it("diverges from a neutral middle to blue and red", function()
    local map = colormap("diverging", -5, 5)
    assert.is_near(map(0).x, map(0).z, 1e-6)
    assert.is_true(map(-5).z > 4 * map(-5).x and map(5).x > 4 * map(5).z)
  end)

  it("spans a range either way round, and keeps its last colours beyond", function()
    assert.are.equal(colormap("ember")(0.25), colormap("ember", 30, 10)(25))
    assert.are.equal(colormap()(1), colormap()(7))
    assert.are.equal(colormap()(0), colormap()(0 / 0))
    assert.error_matches(function() colormap("jet") end, "one of aurora, diverging")
  end)
end)
