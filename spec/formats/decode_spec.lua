local assert = require "luar.testing"
local luar = require "luar"

local function refusal(bytes)
  local image, problem = luar.decode_image(bytes)
  assert.is_nil(image)
  return problem
end

describe("reading PFM", function()
  it("takes either byte order, with the bottom row first", function()
    for order, scale in pairs{ ["<"] = "-1.0", [">"] = "1" } do
      local pixels = (order .. "ffffff"):pack(1, 2, 3, 4, 5, -6)
      local image = luar.decode_image("PF\n1 2\n" .. scale .. "\n" .. pixels)
      assert.are.same({ 4, 5, -6, 1 }, { image:get(0, 0) })
      assert.are.same({ 1, 2, 3, 1 }, { image:get(0, 1) })
    end
  end)

  it("takes grey, Windows line ends, and pixels that begin like a line end", function()
    local pixel = "\n\0\0\x3f"
    local level = ("<f"):unpack(pixel)
    for _, line_end in ipairs{ "\n", "\r\n", "\r" } do
      local image = luar.decode_image(("Pf\n1 1\n-1\n"):gsub("\n", line_end) .. pixel)
      assert.are.same({ level, level, level, 1 }, { image:get(0, 0) })
    end
  end)

  it("counts infinity as the largest half and NaN as 0", function()
    local image = luar.decode_image("PF\n1 1\n-1\n" .. ("<fff"):pack(math.huge, 0 / 0, 1e6))
    assert.are.same({ 65504, 0, 1e6, 1 }, { image:get(0, 0) })
  end)

  it("says what is wrong", function()
    assert.matches("ends too soon", refusal("PF\n1 1\n-1\n" .. ("\0"):rep(11)))
    assert.matches("longer than its header says", refusal("Pf\n1 1\n-1\n" .. ("\0"):rep(12)))
    assert.matches("header is damaged", refusal("PF\nwide high\n"))
    assert.matches("no pixels", refusal("PF\n0 1\n-1\n"))
    assert.matches("limits are", refusal("PF\n99999999999999999999 9\n-1\n"))
  end)
end)
