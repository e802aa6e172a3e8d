local assert = require "luassert"
local core = require "luar.core"
local luar = require "luar"

local function shown(linear)
  return 255 * (linear <= 0.0031308 and 12.92 * linear or 1.055 * linear ^ (1 / 2.4) - 0.055)
end

local function noise_image(width, height)
  local scene = luar.scene{ sky = function(d) return luar.noise.hash(d * 500) end }
  return scene:render{ size = { width, height }, mode = "flat", samples = 1 }
end

--- Bilinear, between the centres of the pixels.
local function expected_level(image, u, v)
  local x = math.min(math.max(u * image.width - 0.5, 0), image.width - 1)
  local y = math.min(math.max(v * image.height - 0.5, 0), image.height - 1)
  local sum = 0
  for row = math.floor(y), math.ceil(y) do
    for column = math.floor(x), math.ceil(x) do
      sum = sum + shown((image:get(column, row))) * (1 - math.abs(x - column)) * (1 - math.abs(y - row))
    end
  end
  return sum
end

describe("exposing a picture", function()
  for _, isa in ipairs(luar.isas()) do
    it("encodes it and stretches it over the frame, on " .. isa, function()
      for _, size in ipairs{ { 53, 9 }, { 52, 8 }, { 17, 4 }, { 1, 1 } } do
        local image, frame = noise_image(size[1], size[2]), core.frame(53, 9)
        core.blit(frame, image, 1, { isa = isa })
        for i = 0, 53 * 9 - 1 do
          local x, y = i % 53, i // 53
          -- Half a level for each of three roundings, and one for each 8-bit weight.
          assert.is_near(expected_level(image, (x + 0.5) / 53, (y + 0.5) / 9), frame:get(x, y) >> 16, 3.5)
        end
      end
    end)
  end

  it("lays it over what was there", function()
    local frame = core.frame(20, 2)
    frame:clear(0x0000c8)
    core.blit(frame, luar.scene{ sky = { 1, 0, 0 } }:render{ size = { 20, 2 }, mode = "flat" }, 0.25, {})
    assert.are.equal(0x400096, frame:get(19, 1))
  end)
end)
