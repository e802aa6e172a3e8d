--- Compiles a Lua function to a tape, by running its bytecode on stand-ins for the inputs.
---
--- What is the same at every point is worked out at once, by Lua itself. What varies becomes a graph. At a
--- branch that varies both ways are followed, and where they meet their values are joined by selects.
local Blanks = require "luar.compiler.blanks"
local Context = require "luar.compiler.context"
local assemble = require "luar.compiler.assemble"
local gradient = require "luar.compiler.gradient"
local interpreter = require "luar.compiler.interpreter"
local layout = require("luar.core").tape
local numbers = require "luar.compiler.numbers"
local roles = require "luar.compiler.roles"
local values = require "luar.compiler.values"

--- A recursion whose depth varies is laid out to the first of these depths at which it stays small enough.
local RECURSION_DEPTHS = { 64, 16, 8 }

local compiler = {}

local function build(vm, fn, role)
  local graph, inputs, outputs = vm.graph, {}, {}
  for i = 1, layout.input_count do inputs[i] = numbers.float(graph:adopt{ op = "input", input = i - 1 }) end
  local results = { vm:call(role.call, fn, vm:table(inputs)) }
  for i = 1, role.count do outputs[i] = numbers.lift(graph, values.as_number(graph, results[i])).float end
  if not vm.blanks:are_harmless(outputs) then vm:refuse("these numbers cannot be left blank") end
  if role.slopes then
    local along = {}
    for i, input in ipairs(role.slopes) do along[i] = inputs[input].float end
    outputs = gradient.of(graph, outputs[1], along)
  end
  local tape = assemble.tape(graph, outputs)
  if not tape then
    return vm:refuse(("the function holds more than %d numbers at once; keep fewer")
      :format(layout.most_registers))
  end
  tape.blanks = vm.blanks.list
  tape.constants = Blanks.fill(tape, {})
  return tape
end

--- Gives nil and "file:line: cause" for a function that cannot be compiled, or would fail at every point.
---@param fn function
---@param role string a key of luar.compiler.roles
---@param blank luar.Readings which numbers to leave blank
---@return luar.TapeCode?, luar.Watch|string
function compiler.try(fn, role, blank)
  local message
  for _, depth in ipairs(RECURSION_DEPTHS) do
    local vm = Context.new(interpreter.call, depth, blank)
    local built, result = pcall(build, vm, fn, roles[role])
    if built then return result --[[@as luar.TapeCode]], vm.watch end
    message = Context.refusal(result)
    if not vm.wants_less_depth then break end
  end
  return nil, message
end

--- Leaves nothing blank, and raises that message.
---@param fn function
---@param role string
---@return luar.TapeCode, luar.Watch
function compiler.compile(fn, role)
  local tape, watch = compiler.try(fn, role, {})
  if not tape then error(watch, 0) end
  return tape, watch --[[@as luar.Watch]]
end

return compiler
