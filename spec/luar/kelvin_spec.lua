local luar = require "luar"
local pictures = require "spec.support.pictures"

local function xyz_of(color)
  return color:dot{ 0.4124, 0.3576, 0.1805 }, color:dot{ 0.2126, 0.7152, 0.0722 },
    color:dot{ 0.0193, 0.1192, 0.9505 }
end

describe("luar.kelvin", function()
  it("lies on the Planckian locus", function()
    -- Robertson (1968): CIE 1960 u and v. A difference of 0.001 can just be seen.
    local locus = {
      [2000] = { 0.30505, 0.35907 }, [2500] = { 0.27218, 0.35407 }, [4000] = { 0.22511, 0.33439 },
      [5000] = { 0.21142, 0.32312 }, [8000] = { 0.19462, 0.30141 }, [10000] = { 0.19032, 0.29326 },
      [25000] = { 0.18293, 0.27407 },
    }
    for temperature, expected in pairs(locus) do
      local x, y, z = xyz_of(luar.kelvin(temperature))
      local tolerance = temperature > 15000 and 1e-3 or 2e-4
      assert.is_near(expected[1], 4 * x / (x + 15 * y + 3 * z), tolerance)
      assert.is_near(expected[2], 6 * y / (x + 15 * y + 3 * z), tolerance)
    end
  end)

  it("has a luminance of 1 and no negative channel, at any temperature", function()
    for _, temperature in ipairs{ 0, 800, 1500, 1900, 6500, 1e5 } do
      local color = luar.kelvin(temperature)
      assert.is_near(1, select(2, xyz_of(color)), 1e-9)
      assert.is_true(math.min(color:unpack()) >= 0)
    end
  end)

  it("works in a compiled function", function()
    local function sky(direction) return luar.kelvin(2000 + 1000 * direction.y) end
    local camera = pictures.meter({ 0, 0, 0 }, { 0, 0.6, 0.8 })
    local unseen = luar.sphere{ center = { 0, -5, 0 } }
    pictures.expect(luar.kelvin(2600), pictures.radiance({ unseen, sky = sky, camera = camera }))
  end)

  it("names a temperature that is not a number", function()
    assert.error_matches(function() luar.kelvin("warm") end,
      "luar.kelvin: the temperature must be a finite number")
  end)
end)
