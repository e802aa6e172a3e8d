local luar = require "luar"
local pictures = require "spec.support.pictures"

local material = luar.material

local NAMES = {}
for _, module in ipairs{ "woods", "stones", "metals", "ceramics", "weaves", "everyday", "gems" } do
  for name in pairs(require("luar.material.presets." .. module)) do NAMES[name] = module end
end

local function ball(look, radius, options)
  local camera = pictures.meter(luar.vec3(1, 2, 3) * radius, { 0, 0, 0 }, 1.4 * radius)
  local sun = luar.light.sun{ direction = { 1, 1, 0.2 }, intensity = 2 }
  local shape = luar.sphere{ radius = radius, material = look }
  return pictures.draw({ shape, sun, sky = 1, camera = camera }, options)
end

describe("the preset", function()
  for name, module in pairs(NAMES) do
    local make = material[name]

    it(name .. " gives no more light than it gets", function()
      local contents = { luar.sphere{ material = make() }, sky = 1 }
      contents.camera = pictures.meter({ 1, 2, 3 }, { 0, 0, 0 }, 1.4)
      local mean = pictures.mean(pictures.draw(contents, { mode = "path", samples = 16 }))
      assert.is_true(math.max(mean:unpack()) < 1.02 and math.max(mean:unpack()) > 0.01, tostring(mean))
    end)

    it(name .. " takes the fields that are passed", function()
      local passed = { color = { 0.1, 0.2, 0.3 }, absorption = 0, emission = 0.5 }
      pictures.expect_everywhere({ 0.6, 0.7, 0.8 }, ball(make(passed), 1, { mode = "flat" }))
    end)

    if module ~= "weaves" and name ~= "brushed_steel" then -- which follow uv
      it(name .. " looks the same on a ball as on one of four times the `size`", function()
        pictures.expect_alike(ball(make(), 1), ball(make{ size = 4 }, 4), 0.001, 20)
      end)
    end
  end

  it("of a weave has threads that are `size` times as wide", function()
    local function cloth(size)
      local sheet = luar.quad{ corner = { 0, 0, 0 }, u = { 1, 0, 0 }, v = { 0, 1, 0 } }
      local middle = 0.013 * size
      local camera = pictures.meter({ middle, middle, 1 }, { middle, middle, 0 }, 2 * middle)
      return pictures.draw({ sheet:with(material.linen{ size = size }), camera = camera }, { mode = "flat" })
    end
    pictures.expect_alike(cloth(1), cloth(4), 0.01, 40)
  end)

  it("names itself in an error", function()
    assert.error_matches(function() material.oak{ colour = 1 } end, "oak: unknown field 'colour'")
    assert.error_matches(function() material.oak{ size = 0 } end, "luar.material.oak: size must be")
  end)
end)
