--- Compiles a Lua function to a tape, by running its bytecode on stand-ins for the inputs.
---
--- What is the same at every point is worked out at once, by Lua itself. What varies becomes a graph. At a
--- branch that varies both ways are followed, and where they meet their values are joined by selects.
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
  if role.slopes then
    local along = {}
    for i, input in ipairs(role.slopes) do along[i] = inputs[input].float end
    outputs = gradient.of(graph, outputs[1], along)
  end
  local tape = assemble.tape(graph, outputs)
  if tape then return tape end
  vm:refuse(("the function holds more than %d numbers at once; keep fewer"):format(layout.most_registers))
end

--- Raises "file:line: cause" for a function that cannot be compiled, or that would fail at every point.
---@param fn function
---@param role string a key of luar.compiler.roles
---@return luar.TapeCode, luar.Watch
function compiler.compile(fn, role)
  local message
  for _, depth in ipairs(RECURSION_DEPTHS) do
    local vm = Context.new(interpreter.call, depth)
    local built, result = pcall(build, vm, fn, roles[role])
    if built then return result --[[@as luar.TapeCode]], vm.watch end
    message = Context.refusal(result)
    if not vm.wants_less_depth then break end
  end
  error(message, 0)
end

return compiler
