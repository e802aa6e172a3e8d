local compiled = require "spec.support.compiled"
local compiler = require "luar.compiler"

local function array(first, last, item)
  local items = {}
  for i = first, last do items[i] = item(i) end
  return items
end

describe("a large array that is read at a computed index", function()
  it("gives what Lua does, inside it and outside", function()
    for _, items in ipairs{
      array(1, 100, function(i) return i / 8 end),
      array(0, 100, function(i) return i * 0x9E3779B97F4A7C15 end),
      array(1, 100, function(i) return i % 3 == 0 and i or i / 4 end),
      array(-5, 100, function(i) return i end),
      array(1, 100, function(i) return i ~= 48 and i or nil end),
      setmetatable(array(1, 100, function(i) return i end), { __index = function(_, i) return -i end }),
    } do
      items.name = "other keys do not matter"
      compiled.agrees(function(p)
        local whole, any = items[math.floor(p.x * 32)], items[p.x * 36]
        return (whole or -1) % 1021, (any or -1) % 1021, math.type(whole or 0) == "integer" and 1 or 0
      end)
    end
  end)

  it("may be nested, ragged or not", function()
    for _, length in ipairs{ function() return 9 end, function(y) return 5 + y end } do
      local grid = array(1, 4, function(x)
        return array(1, 5, function(y)
          return array(1, length(y), function(z) return x + y / 8 + z * 16 end)
        end)
      end)
      compiled.agrees(function(p)
        return grid[math.floor(p.x * 8) % 4 + 1][math.floor(p.y * 8) % 5 + 1][math.floor(p.z * 4)] or -1
      end)
      compiled.fails(function(p) return grid[1][math.floor(p.x)][math.floor(p.z) + 1] end, "index a nil")
    end
  end)

  it("is held once, and costs no work for each item", function()
    local SIZE = 64 ^ 3
    local items = array(1, SIZE, function(i) return i % 7 / 70 end)
    local function fn(p)
      local sum = 0
      for k = 1, 8 do sum = sum + items[math.floor(p.x * 1000) + k] end
      return sum
    end
    local thousands = 0
    debug.sethook(function() thousands = thousands + 1 end, "", 1000)
    local templates = { compiler.compile(fn, "color"), compiler.compile(fn, "number") }
    debug.sethook()
    assert.is_true(thousands * 1000 < 4 * SIZE) -- instructions of Lua, for sixteen reads
    local addresses = {}
    for _, template in ipairs(templates) do
      for _, detail in ipairs(template:bind().resources) do
        if #detail >= SIZE then addresses[#addresses + 1] = ("%p %d"):format(detail, #detail) end
      end
    end
    assert.are.same({ addresses[1], addresses[1] }, addresses)
    assert.matches(" 1048576$", addresses[1])
  end)
end)
