--- Loops are unrolled while that is cheap, which keeps their counters exact, and otherwise become a loop on
--- the tape ("rolled").
---
--- There, a point that has left the loop stops updating the variables, and so repeats its last iteration
--- until all have left. Every node of the body then holds what it was when each point left, whichever way it
--- went out.
local Context = require "luar.compiler.context"
local Graph = require "luar.compiler.graph"
local LoopState = require "luar.compiler.interpreter.loop_state"
local heap = require "luar.compiler.values.heap"
local masks = require "luar.compiler.values.masks"
local values = require "luar.compiler.values"

local MAX_ITERATIONS = 100000
local MAX_UNROLLED_ITERATIONS = 64 -- of a loop that has no counter, and cannot be rolled
local SMALL_LOOP, LARGE_LOOP, HUGE_LOOP = 300, 8000, 50000 -- in nodes
local MAX_ATTEMPTS = 16
local TOO_LONG = ("the loop ran more than %d times; make sure that it ends"):format(MAX_ITERATIONS)

local loops = {}

--- What is known of a loop while it is being unrolled.
---@class luar.LoopProgress
---@field loop luar.Loop
---@field start integer the graph's length when it began
---@field has_fixed_test? boolean some test for leaving it is the same at every point
---@field is_counted? boolean and so is some variable that changes
---@field is_divergent? boolean some points leave it before others
---@field counts_in_floats? boolean rolling it would round a counter, which could change the iteration count
---@field roll_failure? string why it cannot be rolled

--- Moves the paths at positions that pass a test from one table of waiting paths to another.
local function move_waiting(from, to, test)
  for position, states in pairs(from) do
    if not test or test(position) then
      local present = to[position] or {}
      to[position] = table.move(states, 1, #states, #present + 1, present)
      from[position] = nil
    end
  end
end

--- Returns the state that takes the back edge, if any. Those that leave stay waiting.
local function run_iteration(frame, loop, run_between)
  run_between(frame, loop.last, loop.loops)
  frame.line = loop.line
  return frame:take(loop.again)
end

local function begin_loop(graph, first_words)
  local variables = {}
  for i, word in ipairs(first_words) do variables[i] = graph:assign_id{ op = "variable", word } end
  graph:append{ op = "begin", variables = variables }
  return variables
end

local function end_loop(vm, variables, next_words, continues)
  local graph, iterations = vm.graph, vm.graph:assign_id{ op = "variable", Graph.ZERO }
  for i, variable in ipairs(variables) do variable.next = next_words[i] end
  iterations.next, variables[#variables + 1] = graph:apply("add", iterations, Graph.ONE), iterations
  local message = vm:place() .. TOO_LONG
  local at_limit = graph:apply("less_equal", graph:float(MAX_ITERATIONS), iterations.next)
  graph:append{ op = "check", resource = message, masks.both(graph, continues, at_limit) }
  graph:append{ op = "end", variables = variables, resource = message, continues }
end

--- No point continues once the loop has ended. Merging that empty set into an exit path lets the guards
--- simplify to the loop's entry guard.
local function merge_continuing(graph, waiting, continues)
  local _, states = next(waiting)
  local state = states and states[#states]
  if state then state.path = heap.fork(state.path, (masks.unite(graph, state.path.guard, continues))) end
end

--- Finds a fixed point: follows the body with more and more loop variables, until an iteration adds none.
local function roll(frame, loop, entry, run_between)
  local vm, graph = frame.vm, frame.vm.graph
  local loop_state = LoopState.new(vm, entry, loop.live_count)
  for _ = 1, MAX_ATTEMPTS do
    local start = #graph.order
    local variables = begin_loop(graph, loop_state:words(entry))
    frame.waiting = {}
    frame:wait(loop.first, loop_state:state(variables))
    local state = run_iteration(frame, loop, run_between)
    if not state then return end_loop(vm, variables, variables, Graph.FALSE) end
    if not loop_state:widen(state) then
      end_loop(vm, variables, loop_state:words(state), state.path.guard)
      return merge_continuing(graph, frame.waiting, state.path.guard)
    end
    graph:cancel_after(start)
  end
  vm:refuse("the loop keeps making new kinds of value, or adds to a table")
end

local function try_to_roll(frame, progress, entry, run_between)
  local vm = frame.vm
  local start, depth, could_unroll = #vm.graph.order, #vm.frames, vm.may_unroll
  vm.may_unroll = could_unroll or progress.is_counted or not progress.is_divergent
  local rolled, failure = pcall(roll, frame, progress.loop, entry, run_between)
  vm.may_unroll, frame.progress = could_unroll, progress
  if rolled then return true end
  vm.graph:cancel_after(start)
  for i = #vm.frames, depth + 1, -1 do vm.frames[i] = nil end
  frame.waiting, progress.roll_failure = {}, Context.refusal(failure)
  return false
end

local function note_counters(parameters, progress, before, after)
  local function note(_, old, new)
    local is_parameter = values.kind(new) == "number" and parameters:has(new)
    if type(new) ~= "number" and not is_parameter or parameters:same(old, new) then return end
    progress.is_counted = progress.has_fixed_test
    local is_float = is_parameter and new.is_integer == Graph.FALSE or math.type(new) == "float"
    progress.counts_in_floats = progress.counts_in_floats or is_float
  end
  for register = 0, progress.loop.live_count - 1 do
    note(register, before.registers[register], after.registers[register])
  end
  heap.compare(before.path, after.path, function(_, old, new) heap.each_key(old, new, note) end)
end

local function is_worth_rolling(graph, progress)
  local size = #graph.order - progress.start
  if progress.roll_failure then return false end
  if not progress.is_divergent then return size > LARGE_LOOP end
  return not progress.is_counted or size > (progress.counts_in_floats and LARGE_LOOP or SMALL_LOOP)
end

--- Fails the path, and returns true, when unrolling has gone on too long.
local function fail_if_too_long(frame, progress, state, iterations)
  local is_large = #frame.vm.graph.order - progress.start > HUGE_LOOP
  local is_long = not progress.is_counted and iterations >= MAX_UNROLLED_ITERATIONS
  local stuck = progress.roll_failure and progress.is_divergent and (is_large or is_long)
  if not stuck and iterations < MAX_ITERATIONS then return false end
  frame.vm.path, frame.line = state.path, progress.loop.line
  frame.vm:fail(not stuck and TOO_LONG
    or ("the loop can run at most %d times, because of this:\n%s"):format(iterations, progress.roll_failure))
  return true
end

--- Follows every path that waits in a loop until it has left.
---@param frame luar.Frame
---@param loop luar.Loop
---@param run_between fun(frame: luar.Frame, last: number, inner_loops: luar.Loop[])
function loops.run(frame, loop, run_between)
  local graph, outside, outer_progress = frame.vm.graph, frame.waiting, frame.progress
  local progress, previous = { loop = loop, start = #graph.order }, nil
  frame.waiting, frame.progress = {}, progress
  move_waiting(outside, frame.waiting, function(position) return position <= loop.last end)
  for iterations = 1, math.maxinteger do
    local state = run_iteration(frame, loop, run_between)
    progress.is_divergent = progress.is_divergent or next(frame.waiting) ~= nil
    move_waiting(frame.waiting, outside)
    if not state or fail_if_too_long(frame, progress, state, iterations) then break end
    if previous then note_counters(frame.vm.parameters, progress, previous, state) end
    -- Only a second turn shows how a counter changes.
    local ready = previous or not progress.has_fixed_test
    if ready and is_worth_rolling(graph, progress) and try_to_roll(frame, progress, state, run_between) then
      if progress.is_counted or not progress.is_divergent then frame.vm.has_rolled_by_size = true end
      break
    end
    previous = state
    frame:wait(loop.first, {
      path = heap.fork(state.path, state.path.guard), registers = heap.copy(state.registers),
    })
  end
  move_waiting(frame.waiting, outside)
  frame.waiting, frame.progress = outside, outer_progress
end

return loops
