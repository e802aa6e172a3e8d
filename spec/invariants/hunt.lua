--- Checks the invariants on many random scenes, and cuts each that fails down to what it needs to fail.
--- Usage: luar run spec/invariants/hunt.lua FIRST LAST [INVARIANT...], from the project's folder.
--- With LUAR_HUNT_PICTURES set to a folder, the two pictures of each failure are saved there.
package.path = "./?.lua;" .. package.path
local invariants = require "spec.invariants.invariants"
local random_scene = require "spec.invariants.random_scene"
local tables = require "luar.tables"

local first, last = math.tointeger(arg[1]), math.tointeger(arg[2])
local names = arg[3] and { table.unpack(arg, 3) } or tables.sorted_keys(invariants)
local folder = os.getenv("LUAR_HUNT_PICTURES")

--- An error counts as a failure.
local function try(name, plan)
  return select(2, pcall(invariants[name], plan))
end

local function simpler_plans(plan)
  local plans = {}
  for i = 1, #plan do
    plans[i] = tables.merged(plan)
    table.remove(plans[i], i)
  end
  for field, plain in pairs{ floor = "matte", sky = "black", lens = "pinhole" } do
    if plan[field] ~= plain then plans[#plans + 1] = tables.merged(plan, { [field] = plain }) end
  end
  return plans
end

local function shrink(name, plan)
  for _, simpler in ipairs(simpler_plans(plan)) do
    if try(name, simpler) then return shrink(name, simpler) end
  end
  return plan
end

local failures = 0
for seed = first, last do
  for _, name in ipairs(names) do
    if try(name, random_scene.plan(seed)) then
      local plan = shrink(name, random_scene.plan(seed))
      local fault, expected, actual = try(name, plan)
      local nothing = name == "invisible" and (", %s %s"):format(plan.nothing, plan.nothing_shape) or ""
      print(("%d %s: %s: %s%s"):format(seed, name, fault, random_scene.describe(plan), nothing))
      io.stdout:flush()
      for side, image in pairs(folder and { expected = expected, actual = actual } or {}) do
        image:save(("%s/%d-%s-%s.png"):format(folder, seed, name, side))
      end
      failures = failures + 1
    end
  end
end
print(("%d failures in %d scenes"):format(failures, last - first + 1))
os.exit(failures == 0)
