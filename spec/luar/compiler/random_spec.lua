local compiled = require "spec.support.compiled"
local luar = require "luar"
local random_function = require "spec.support.random_function"

local COUNT = tonumber(os.getenv("LUAR_RANDOM_FUNCTIONS")) or 2000

local POINTS = {}
for i = 1, 19 do POINTS[i] = compiled.POINTS[4 * i - 3] end

local function check(fn)
  local good_points = {}
  for _, point in ipairs(POINTS) do good_points[#good_points + 1] = pcall(fn, point) and point or nil end
  if #good_points > 0 then compiled.agrees(fn, 1e-5, good_points) end
  for _, isa in ipairs(#good_points < #POINTS and luar.isas() or {}) do
    assert.matches("^seed %d+:%d+: .*", tostring(select(2, pcall(compiled.run, fn, "color", POINTS, isa))))
  end
end

describe("random functions", function()
  it("give the same results and failures, called or compiled for each instruction set", function()
    local refused = 0
    for seed = 1, COUNT do
      local fn, source = random_function(seed)
      local agreed, message = pcall(check, fn)
      if not agreed and tostring(message):find("under two names") then
        refused = refused + 1 -- a stated limit, which the grammar meets now and then
      else
        assert(agreed, ("seed %d: %s\n%s"):format(seed, message, source))
      end
    end
    assert.is_true(refused < COUNT / 200)
  end)
end)
