--- Loops are unrolled while that is cheap, which keeps their counters exact, and then rolled into a loop on
--- the tape.
---
--- There, a point that has left the loop stops updating the variables, and so repeats its last turn until all
--- have left. Every node of the body then holds what it was when each point left, whichever way it went out.
local Carried = require "luar.compiler.carried"
local Context = require "luar.compiler.context"
local Graph = require "luar.compiler.graph"
local heap = require "luar.compiler.heap"
local masks = require "luar.compiler.masks"
local values = require "luar.compiler.values"

local MOST_TURNS = 100000
local MOST_UNROLLED_TURNS = 64 -- of a loop that has no counter, and cannot be rolled
local SMALL_LOOP, LARGE_LOOP, HUGE_LOOP = 300, 8000, 50000 -- in nodes
local MOST_ATTEMPTS = 16
local TOO_LONG = ("the loop turned more than %d times; make sure that it ends"):format(MOST_TURNS)

local loops = {}

--- What is known of a loop while it is being unrolled.
---@class luar.Turning
---@field loop luar.Loop
---@field start integer the graph's length when it began
---@field has_fixed_test? boolean some test for leaving it is the same at every point
---@field is_counted? boolean and so is some variable that changes
---@field is_uneven? boolean some points leave it before others
---@field counts_in_floats? boolean rolling it would round a counter, and might change the number of turns
---@field obstacle? string why it cannot be rolled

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

--- Returns the state that goes round again, if any. Those that leave stay waiting.
local function turn(frame, loop, run_between)
  run_between(frame, loop.last, loop.loops)
  frame.line = loop.line
  return frame:take(loop.again)
end

local function open(graph, first_words)
  local variables = {}
  for i, word in ipairs(first_words) do variables[i] = graph:adopt{ op = "variable", word } end
  graph:append{ op = "begin", variables = variables }
  return variables
end

local function close(vm, variables, next_words, going_on)
  local graph, turns = vm.graph, vm.graph:adopt{ op = "variable", Graph.ZERO }
  for i, variable in ipairs(variables) do variable.next = next_words[i] end
  turns.next, variables[#variables + 1] = graph:apply("add", turns, Graph.ONE), turns
  local message = vm:place() .. TOO_LONG
  local overdue = masks.both(graph, going_on, graph:apply("less_equal", graph:float(MOST_TURNS), turns.next))
  graph:append{ op = "check", detail = message, overdue }
  graph:append{ op = "end", variables = variables, detail = message, going_on }
end

--- No point is going on once the loop has ended. Counting them with those that left lets the guards join up
--- again into the one that entered.
local function absorb(graph, waiting, going_on)
  local _, states = next(waiting)
  local state = states and states[#states]
  if state then state.path = heap.fork(state.path, (masks.unite(graph, state.path.guard, going_on))) end
end

--- Follows the body with ever more of the state left open, until a turn ends in a state like its first.
local function roll(frame, loop, entry, run_between)
  local vm, graph = frame.vm, frame.vm.graph
  local carried = Carried.new(vm, entry, loop.live_count)
  for _ = 1, MOST_ATTEMPTS do
    local start = #graph.order
    local variables = open(graph, carried:words(entry))
    frame.waiting = {}
    frame:wait(loop.first, carried:state(variables))
    local state = turn(frame, loop, run_between)
    if not state then return close(vm, variables, variables, Graph.FALSE) end
    if not carried:widen(state) then
      close(vm, variables, carried:words(state), state.path.guard)
      return absorb(graph, frame.waiting, state.path.guard)
    end
    graph:cancel_after(start)
  end
  vm:refuse("the loop keeps making new kinds of value, or adds to a table")
end

local function try_to_roll(frame, turning, entry, run_between)
  local vm = frame.vm
  local start, depth, could_unroll = #vm.graph.order, #vm.frames, vm.may_unroll
  vm.may_unroll = could_unroll or turning.is_counted or not turning.is_uneven
  local rolled, failure = pcall(roll, frame, turning.loop, entry, run_between)
  vm.may_unroll, frame.turning = could_unroll, turning
  if rolled then return true end
  vm.graph:cancel_after(start)
  for i = #vm.frames, depth + 1, -1 do vm.frames[i] = nil end
  frame.waiting, turning.obstacle = {}, Context.refusal(failure)
  return false
end

local function note_counters(parameters, turning, before, after)
  local function note(_, old, new)
    local is_parameter = values.kind(new) == "number" and parameters:has(new)
    if type(new) ~= "number" and not is_parameter or parameters:same(old, new) then return end
    turning.is_counted = turning.has_fixed_test
    local is_float = is_parameter and new.whole == Graph.FALSE or math.type(new) == "float"
    turning.counts_in_floats = turning.counts_in_floats or is_float
  end
  for register = 0, turning.loop.live_count - 1 do
    note(register, before.registers[register], after.registers[register])
  end
  heap.compare(before.path, after.path, function(_, old, new) heap.each_key(old, new, note) end)
end

local function is_worth_rolling(graph, turning)
  local size = #graph.order - turning.start
  if turning.obstacle then return false elseif not turning.is_uneven then return size > LARGE_LOOP end
  return not turning.is_counted or size > (turning.counts_in_floats and LARGE_LOOP or SMALL_LOOP)
end

--- Fails the path, and returns true, when unrolling has gone on too long.
local function give_up(frame, turning, state, turns)
  local is_large = #frame.vm.graph.order - turning.start > HUGE_LOOP
  local is_long = not turning.is_counted and turns >= MOST_UNROLLED_TURNS
  local stuck = turning.obstacle and turning.is_uneven and (is_large or is_long)
  if not stuck and turns < MOST_TURNS then return false end
  frame.vm.path, frame.line = state.path, turning.loop.line
  frame.vm:fail(not stuck and TOO_LONG
    or ("the loop can turn at most %d times, because of this:\n%s"):format(turns, turning.obstacle))
  return true
end

--- Follows every path that waits in a loop until it has left.
---@param frame luar.Frame
---@param loop luar.Loop
---@param run_between fun(frame: luar.Frame, last: number, inner_loops: luar.Loop[])
function loops.run(frame, loop, run_between)
  local graph, outside, outer_turning = frame.vm.graph, frame.waiting, frame.turning
  local turning, previous = { loop = loop, start = #graph.order }, nil
  frame.waiting, frame.turning = {}, turning
  move_waiting(outside, frame.waiting, function(position) return position <= loop.last end)
  for turns = 1, math.maxinteger do
    local state = turn(frame, loop, run_between)
    turning.is_uneven = turning.is_uneven or next(frame.waiting) ~= nil
    move_waiting(frame.waiting, outside)
    if not state or give_up(frame, turning, state, turns) then break end
    if previous then note_counters(frame.vm.parameters, turning, previous, state) end
    -- Only a second turn shows how a counter changes.
    local ready = previous or not turning.has_fixed_test
    if ready and is_worth_rolling(graph, turning) and try_to_roll(frame, turning, state, run_between) then
      if turning.is_counted or not turning.is_uneven then frame.vm.has_rolled_by_size = true end
      break
    end
    previous = state
    frame:wait(loop.first, {
      path = heap.fork(state.path, state.path.guard), registers = heap.copy(state.registers),
    })
  end
  move_waiting(frame.waiting, outside)
  frame.waiting, frame.turning = outside, outer_turning
end

return loops
