local luar = require "luar"

local CODES = { float = "f", double = "d", uint32 = "I4", uint8 = "B" }

local function array(type, list)
  local parts = {}
  for i, number in ipairs(list) do parts[i] = string.pack(CODES[type], number) end
  return luar.array(type, table.concat(parts))
end

local function picture(shape)
  local scene = luar.scene{ camera = { eye = { 1, 2, 6 } }, sky = 1 }
  scene:add(shape)
  return scene:render{ size = { 24, 24 }, mode = "whitted", samples = 1, threads = 1 }:pixels()
end

local SQUARE = { 0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 1 }

describe("luar.array", function()
  it("reads as a list does, at every length around a vector's", function()
    for type in pairs(CODES) do
      local list = {}
      for length = 0, 35 do
        list[length] = length > 0 and 7 * length or nil
        local numbers, copy = array(type, list), {}
        for i, number in ipairs(numbers) do copy[i] = number end
        assert.are.same(list, copy)
        assert.are.equal(length, #numbers)
      end
    end
    assert.are.equal("4294967295", tostring(array("uint32", { 0xFFFFFFFF })[1]))
    assert.error_matches(function() return array("float", { 1 })[0] end, "first number is array%[1%]")
    assert.error_matches(function() array("float", { 1 })[1] = 2 end, "make a new one")
  end)

  it("refuses an unknown type, and bytes that are not whole numbers", function()
    assert.error_matches(function() luar.array("int", "") end, "float, double, uint32, uint8, got 'int'")
    assert.error_matches(function() luar.array("float", { 1 }) end, "the bytes must be a string")
    assert.error_matches(function() luar.array("double", "1234") end, "4 bytes, which is not a multiple")
  end)

  it("makes the mesh and the spheres that lists do, with indices from 0", function()
    local normals, uvs = { 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1 }, { 0, 0, 1, 0, 1, 1, 0, 1 }
    local paint = luar.material.matte{ color = function(_, hit) return hit.uv.x end }
    local mesh = picture(luar.mesh{
      positions = SQUARE, indices = { 1, 2, 3, 1, 3, 4 }, normals = normals, uvs = uvs, material = paint,
    })
    local spheres = picture(luar.spheres{ centers = SQUARE, radii = { 1, 1, 2, 1 }, colors = normals })
    for type in pairs(CODES) do
      assert.is_true(mesh == picture(luar.mesh{
        positions = array(type, SQUARE), indices = array(type, { 0, 1, 2, 0, 2, 3 }),
        normals = array(type, normals), uvs = array(type, uvs), material = paint,
      }), type)
      assert.is_true(spheres == picture(luar.spheres{
        centers = array(type, SQUARE), radii = array(type, { 1, 1, 2, 1 }), colors = array("float", normals),
      }), type)
    end
  end)

  it("keeps doubles, and takes colours in bytes for sRGB", function()
    local low = luar.spheres{ centers = array("double", { 1e9 + 0.25, 0, 0 }) }:bounds()
    assert.are.equal(1e9 - 0.75, low.x)
    assert.is_true(picture(luar.spheres{ centers = { 0, 0, 0 }, colors = { "#ff8010" } })
      == picture(luar.spheres{ centers = { 0, 0, 0 }, colors = array("uint8", { 255, 128, 16 }) }))
  end)

  it("fills grids and water", function()
    local values = array("uint8", { 0, 200, 0, 0, 0, 0, 0, 0 })
    local grid = luar.grid{ size = 2, values = values, bounds = { 0, 1 } }
    assert.are.equal(100, grid:sample(0.5, 0, 0))
    local pool <close> = luar.water{ size = 2, heights = array("double", { 1, 0, 0, 0 }) }
    assert.is_near(0.25, pool:mean_height(), 1e-6)
  end)

  it("can be read by a compiled function, which follows a change of array", function()
    local levels
    local function varying(p) return levels[math.floor(p.x * 2.5) % #levels + 1] + 100 * levels[2] end
    for _, case in ipairs{ { "float", 1, 2, 3 }, { "float", 4, 5, 6 }, { "uint8", 7, 8 } } do
      levels = array(table.remove(case, 1), case)
      local grid = luar.grid{ size = 2, values = varying, bounds = { 0, 1 } }
      for x = 0, 1 do assert.is_near(varying{ x = x }, grid:sample(x, 0, 0), 1e-3) end
    end
  end)

  it("fills images of one to four channels", function()
    for channels, expected in ipairs{ { 2, 2, 2, 1 }, { 3, 3, 3, 4 }, { 4, 5, 6, 1 }, { 5, 6, 7, 8 } } do
      local list = table.move({ 1, 2, 3, 4, 5, 6, 7, 8 }, 1, 2 * channels, 1, {})
      for _, pixels in ipairs{ list, array("float", list), array("double", list) } do
        assert.are.same(expected, { luar.image{ size = { 1, 2 }, pixels = pixels }:get(0, 1) })
      end
    end
    local grey = array("uint8", { 0, 188 })
    assert.is_near(0.5029, luar.image{ size = { 2, 1 }, pixels = grey }:get(1, 0), 1e-4)
    local data = luar.image{ size = { 2, 1 }, pixels = grey, linear = true, wrap = "clamp" }
    assert.is_near(188 / 255, data:sample(5.25, 0.5).x, 1e-6)
    assert.error_matches(function() luar.image{ size = { 3, 1 }, pixels = grey } end, "each of 3 x 1, got 2")
  end)

  it("names the number that is wrong, wherever it lies", function()
    for _, type in ipairs{ "float", "double" } do
      for place = 1, 39 do
        for text, bad in pairs{ NaN = 0 / 0, inf = math.huge } do
          local list = {}
          for i = 1, 39 do list[i] = i == place and bad or i end
          assert.error_matches(function() luar.spheres{ centers = array(type, list) } end,
            ("centers%%[%d%%] must be a finite number, got %s"):format(place, text))
        end
      end
    end
    local function mesh(indices) return function() luar.mesh{ positions = SQUARE, indices = indices } end end
    assert.error_matches(mesh(array("uint32", { 1, 2, 4 })), "indices%[3%] must be .* from 0 to 3, got 4")
    assert.error_matches(mesh(array("float", { 0.5, 1, 2 })), "indices%[1%] must be a vertex's index")
    assert.error_matches(mesh(array("uint8", { 0, 1 })), "indices has 2 numbers, which is not a multiple")
    local radii = array("uint8", { 1, 1, 0, 1 })
    assert.error_matches(function() luar.spheres{ centers = SQUARE, radii = radii } end,
      "radii%[3%] must be a finite number above 0")
  end)
end)
