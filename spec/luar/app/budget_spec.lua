local Budget = require "luar.app.budget"
local assert = require "luassert"

local ALLOWED = 1 / 60

--- Runs frames that take so long at one ray and full size. Gives each one's rays, and the last's seconds.
local function run(budget, seconds, frames)
  local history, taken = {}, 0
  for i = 1, frames do
    local rays, scale = budget:quality()
    history[i], taken = rays, seconds * rays * scale ^ 2
    budget:record_frame(taken, 0.001, ALLOWED)
  end
  return table.concat(history), taken
end

describe("the frame budget", function()
  it("raises the rays a step at a time, to four", function()
    assert.matches("^1+2+3+4+$", (run(Budget.new(true), 0.001, 30)))
  end)

  it("stays at the most that fit", function()
    assert.matches("^1+2+$", (run(Budget.new(true), 0.006, 100)))
  end)

  it("drops a step for each miss, and only then the resolution", function()
    local budget = Budget.new(true)
    run(budget, 0.001, 30)
    assert.are.equal("432", (run(budget, 0.1, 3)))
    assert.is_true(budget.missed)
    assert.are.same({ 1, 1 }, { budget:quality() })
    local _, seconds = run(budget, 0.1, 2)
    assert.is_true(seconds < ALLOWED and seconds > ALLOWED / 2)
    assert.is_false(budget.missed)
  end)

  it("comes back to full size when the scene gets lighter", function()
    local budget = Budget.new(true)
    run(budget, 1, 5)
    run(budget, 0.001, 100)
    assert.are.same({ 4, 1 }, { budget:quality() })
  end)

  it("never shrinks a picture of cells", function()
    local budget = Budget.new(false)
    run(budget, 1, 5)
    assert.are.same({ 1, 1 }, { budget:quality() })
    assert.is_true(budget.missed)
  end)
end)
