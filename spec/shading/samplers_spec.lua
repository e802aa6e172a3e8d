--- Judges what samplers.c measures.
local shell = require "spec.support.shell"

local SAMPLER_COUNT = 27

--- In standard deviations, by Wilson and Hilferty's cube root.
local function surprise(chi_square, freedom)
  local variance = 2 / (9 * freedom)
  return ((chi_square / freedom) ^ (1 / 3) - (1 - variance)) / math.sqrt(variance)
end

describe("every sampler draws directions with the density that it claims", function()
  for _, isa in ipairs(require("luar.core").isas()) do
    it("on " .. isa, function()
      local count = 0
      for line in shell.output(shell.quote(shell.build .. "/spec/samplers-" .. isa)):gmatch("[^\n]+") do
        local chi_square, freedom, misclaimed = line:match("\t(.*)\t(.*)\t(.*)")
        assert.is_true(surprise(tonumber(chi_square), tonumber(freedom)) < 4, line)
        assert.is_true(tonumber(misclaimed) < 1e-3, line)
        count = count + 1
      end
      assert.are.equal(SAMPLER_COUNT, count)
    end)
  end
end)
