--- Judges what samplers.c measures.
local expect_chi_square = require "spec.support.chi_square"
local shell = require "spec.support.shell"

local SAMPLER_COUNT = 11

describe("every sampler draws directions with the density that it claims", function()
  for _, isa in ipairs(require("luar.core").isas()) do
    it("on " .. isa, function()
      local count = 0
      for line in shell.output(shell.quote(shell.build .. "/spec/samplers-" .. isa)):gmatch("[^\n]+") do
        expect_chi_square(line)
        count = count + 1
      end
      assert.are.equal(SAMPLER_COUNT, count)
    end)
  end
end)
