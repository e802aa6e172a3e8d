--- Compiles a Lua function to a tape, by symbolic execution of its bytecode.
---
--- Values that are the same at every point are folded, by Lua itself. Values that vary become nodes of a
--- graph. At a divergent branch both sides are followed, and their values are merged by selects.
---
--- `interpreter` follows the bytecode, `values` models what it computes, `builtins` handles calls to C
--- functions, and `graph` turns the result into a tape. `cache` reuses tapes.
local Context = require "luar.compiler.context"
local Template = require "luar.compiler.template"
local assemble = require "luar.compiler.graph.assemble"
local footprints = require "luar.compiler.graph.footprints"
local gradient = require "luar.compiler.graph.gradient"
local interpreter = require "luar.compiler.interpreter"
local layout = require("luar.core").tape
local numbers = require "luar.compiler.values.numbers"
local roles = require "luar.compiler.roles"
local values = require "luar.compiler.values"

--- A recursion whose depth varies is expanded to the first of these depths at which it stays small enough.
local RECURSION_DEPTHS = { 64, 16, 8 }

local compiler = {}

local function filter_images(graph, inputs, outputs, footprint)
  local axes, next_input = { {}, {} }, footprint.first
  for _, changes in ipairs(axes) do
    for _, input in ipairs(footprint.along) do
      changes[inputs[input].float], next_input = inputs[next_input].float, next_input + 1
    end
  end
  footprints.apply(graph, outputs, axes, inputs[footprint.max_taps].float)
end

local function build(vm, fn, role)
  local graph, inputs, outputs = vm.graph, {}, {}
  for i = 1, layout.input_count do
    inputs[i] = numbers.float(graph:assign_id{ op = "input", input = i - 1 })
  end
  local results = { vm:call(role.call, fn, vm:table(inputs)) }
  for i = 1, role.count do outputs[i] = numbers.lift(graph, values.as_number(graph, results[i])).float end
  if vm.parameters.are_unsuitable then vm:refuse("the function needs its numbers to be constants") end
  if role.footprint then filter_images(graph, inputs, outputs, role.footprint) end
  if role.derivatives then
    local along = {}
    for i, input in ipairs(role.derivatives) do along[i] = inputs[input].float end
    outputs = gradient.of(graph, outputs[1], along)
  end
  local tape = assemble.tape(graph, outputs)
  if not tape then
    return vm:refuse(("the function holds more than %d numbers at once; keep fewer")
      :format(layout.max_registers))
  end
  return tape
end

--- Returns nil and "file:line: cause" for a function that cannot be compiled, or would fail at every point.
local function try(fn, role, wanted)
  local message
  for _, depth in ipairs(RECURSION_DEPTHS) do
    local vm = Context.new(interpreter.call, depth, wanted)
    local built, result = pcall(build, vm, fn, roles[role])
    if built then return Template.new(fn, result, vm) end
    message = Context.refusal(result)
    if not vm.needs_less_depth then break end
  end
  return nil, message
end

--- Raises "file:line: cause" for a function that cannot be compiled, or would fail at every point.
---@param fn function
---@param role string a key of luar.compiler.roles
---@param wanted? luar.ReadSet parameters, besides those that the compiler chooses itself
---@return luar.Template
function compiler.compile(fn, role, wanted)
  local template, message = try(fn, role, wanted or {})
  if not template then template, message = try(fn, role, nil) end
  return template or error(message, 0)
end

return compiler
