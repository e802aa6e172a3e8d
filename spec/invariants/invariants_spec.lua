--- A short run. `make hunt` tries many more scenes.
local invariants = require "spec.invariants.invariants"
local random_scene = require "spec.invariants.random_scene"
local tables = require "luar.tables"

describe("a random scene", function()
  for seed, name in ipairs(tables.sorted_keys(invariants)) do
    it("keeps the invariant " .. name, function()
      local plan = random_scene.plan(seed)
      local fault = invariants[name](plan)
      assert(not fault, ("seed %d: %s: %s"):format(seed, fault, random_scene.describe(plan)))
    end)
  end
end)
