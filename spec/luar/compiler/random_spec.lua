local cache = require "luar.compiler.cache"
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

  it("give the same bits after their numbers have changed as when compiled afresh", function()
    local NUMBERS = { 0.0, 1.0, 0.5, 2.0, 0.1, 0.3, -0.7, 1.9, 1, 2, -3, 5000 }
    local function outcome(fn, role)
      local succeeded, rows = pcall(compiled.run, fn, role, POINTS)
      if not succeeded then return "failed" end
      for i, row in ipairs(rows) do
        rows[i] = ("%.9g %.9g %.9g"):format(row[1] + 0, row[2] + 0, row[3] + 0)
      end
      return (table.concat(rows, "\n"):gsub("%-nan", "nan"))
    end
    for seed = 1, COUNT // 20 do
      local source, globals = select(2, random_function(seed))
      source = source:gsub("0%.5", "A"):gsub("1%.0", "B"):gsub("%-3%f[^%d]", "C")
      globals = setmetatable({}, { __index = globals })
      local role, fn = seed % 2 == 0 and "color" or "gradient", assert(load(source, "=kept", "t", globals))
      local _ <close> = cache.require_reproducible()
      for change = 1, 5 do
        local function any() return NUMBERS[math.random(#NUMBERS)] end
        globals.A, globals.B, globals.C = any(), any(), any()
        globals.LIST = { [0] = any(), any(), any(), any() }
        local fresh = assert(load(source, ("=fresh %d %d"):format(seed, change), "t", globals))
        assert.are.equal(outcome(fresh, role), outcome(fn, role), ("seed %d:\n%s"):format(seed, source))
      end
    end
  end)
end)
