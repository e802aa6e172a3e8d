--- Calls functions at compile time, following every path that some point could take.
local Frame = require "luar.compiler.interpreter.frame"
local Graph = require "luar.compiler.graph"
local builtins = require "luar.compiler.builtins"
local bytecode = require "luar.compiler.interpreter.bytecode"
local control_flow = require "luar.compiler.interpreter.control_flow"
local heap = require "luar.compiler.values.heap"
local instructions = require "luar.compiler.interpreter.instructions"
local loops = require "luar.compiler.interpreter.loops"
local raw = require "luar.compiler.interpreter.raw"
local values = require "luar.compiler.values"

local MAX_STEPS, MAX_NODES = 1000000, 200000
local DEEPEST_CALL = 1000
-- For a recursion whose depth varies from point to point: the nodes that it may take once it is not shallow.
local LARGEST_RECURSION, SHALLOW = 20000, 8

local interpreter = {}

local function check_size(vm)
  if vm.steps > MAX_STEPS then
    vm:refuse(("compiling took more than %d steps; work out what is the same everywhere outside the function")
      :format(MAX_STEPS))
  elseif #vm.graph.order > MAX_NODES then
    vm:refuse(("the function comes to more than %d operations; use loops, not recursion"):format(MAX_NODES))
  end
end

--- Follows the paths at one position until they jump, or reach a place that others may jump to.
local function run_block(frame, pc)
  local vm, code, state = frame.vm, frame.prototype.code, frame:take(pc)
  vm.path, frame.registers = state.path, state.registers
  repeat
    local instruction = code[pc]
    frame.pc, frame.line, frame.captured, vm.steps = pc, instruction.line, instruction.captured, vm.steps + 1
    if instruction.captured then frame:box(frame.registers, instruction.captured) end
    local target = instructions[instruction.op](frame, instruction)
    pc = target or pc + 1
  until target or code[pc].is_label or vm.path.guard == Graph.FALSE
  check_size(vm)
  frame:wait(pc)
end

local function loop_around(inner_loops, position)
  for _, loop in ipairs(inner_loops) do
    if loop.first <= position and position <= loop.last then return loop end
  end
end

--- Follows the waiting paths, the earliest first, until all are past `last`.
local function run_between(frame, last, inner_loops)
  while true do
    local earliest = math.huge
    for position in next, frame.waiting do
      if position < earliest then earliest = position end
    end
    if earliest > last then return end
    local loop = loop_around(inner_loops, earliest)
    if loop then loops.run(frame, loop, run_between) else run_block(frame, earliest) end
  end
end

--- The number of active calls of a function that only some of their caller's points made.
local function divergent_depth(vm, prototype)
  local depth, guard = 0, vm.path.guard
  for i = #vm.frames, 1, -1 do
    local frame = vm.frames[i]
    if frame.prototype == prototype and frame.entry_guard ~= guard then
      depth, guard = depth + 1, frame.entry_guard
    end
  end
  return depth
end

local function check_depth(vm, prototype)
  local depth = divergent_depth(vm, prototype)
  if depth == 1 then vm.recursion_start = vm.recursion_start or #vm.graph.order end
  if #vm.frames >= DEEPEST_CALL then
    vm:refuse(("calls are nested more than %d deep; use a loop"):format(DEEPEST_CALL))
  elseif depth >= vm.deepest_recursion then
    vm:fail(("the recursion went more than %d deep; use a loop"):format(vm.deepest_recursion))
  elseif depth > SHALLOW and #vm.graph.order - vm.recursion_start > LARGEST_RECURSION then
    vm.needs_less_depth = true
    vm:refuse("the recursion branches too widely; use a loop")
  end
end

local function run_function(vm, prototype, upvalues, ...)
  check_depth(vm, prototype)
  if not vm:alive() then return end
  control_flow.analyse(prototype)
  local frame = Frame.new(vm, prototype, upvalues, ...)
  vm:enter(frame)
  frame:wait(1)
  run_between(frame, #prototype.code, prototype.loops)
  vm.frames[#vm.frames] = nil
  local state = frame:take(control_flow.RETURNED)
  vm.path = state and state.path or heap.fork(vm.path, Graph.FALSE)
  if state then return table.unpack(state.registers, 1, state.registers.n) end
end

local function call_outside_function(vm, fn, ...)
  if builtins.is_builtin(fn) then return builtins.call(vm, fn, ...) end
  local prototype, upvalues = bytecode.of(fn), {}
  for i in pairs(prototype.upvalues) do upvalues[i] = { owner = fn, index = i + 1 } end
  return run_function(vm, prototype, upvalues, ...)
end

--- Calls any value, and returns its results.
---@param vm luar.Compilation
function interpreter.call(vm, callee, ...)
  if not vm:alive() then return end
  if type(callee) == "function" then return call_outside_function(vm, callee, ...) end
  if values.kind(callee) == "function" then
    return run_function(vm, callee.prototype, callee.upvalues, ...)
  end
  if values.kind(callee) == "choice" then
    local arguments = table.pack(...)
    return vm:each(callee, function(fn) return vm:call(fn, table.unpack(arguments, 1, arguments.n)) end)
  end
  local handler, type_name = raw.metamethod(vm, callee, "__call"), values.type(callee)
  if handler then return vm:call(handler, callee, ...) end
  vm:fail(("attempt to call a %s value%s"):format(type_name, vm:hint(type_name)))
end

return interpreter
