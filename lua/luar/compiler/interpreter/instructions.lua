--- What each of Lua 5.4's instructions does. One that jumps returns the position where its path goes on.
local control_flow = require "luar.compiler.interpreter.control_flow"
local heap = require "luar.compiler.values.heap"
local indexing = require "luar.compiler.interpreter.indexing"
local masks = require "luar.compiler.values.masks"
local operators = require "luar.compiler.interpreter.operators"
local values = require "luar.compiler.values"

local EVENTS = {
  [6] = "__add", [7] = "__sub", [8] = "__mul", [9] = "__mod", [10] = "__pow", [11] = "__div", [12] = "__idiv",
  [13] = "__band", [14] = "__bor", [15] = "__bxor", [16] = "__shl", [17] = "__shr",
}

---@type table<string, fun(frame: luar.Frame, i: luar.Instruction): number?>
local run = {}

local function constant(frame, index) return frame.prototype.constants[index] end
local function neighbour(frame, offset) return frame.prototype.code[frame.pc + offset] end
local function signed(byte) return byte - 127 end

local function stored_value(frame, i)
  if i.k then return constant(frame, i.c) end
  return frame:read(i.c)
end

-- Each arithmetic instruction is followed by one for its metamethod, which has the operands as they were
-- written, and does all the work here.
for name in ([[ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK BXORK SHRI SHLI ADD SUB MUL MOD POW
  DIV IDIV BAND BOR BXOR SHL SHR CLOSE VARARGPREP EXTRAARG]]):gmatch("%S+") do
  run[name] = function() end
end

function run.MOVE(frame, i) frame:write(i.a, frame:read(i.b)) end
function run.LOADI(frame, i) frame:write(i.a, i.bx - 0xFFFF) end
function run.LOADF(frame, i) frame:write(i.a, i.bx - 0xFFFF + 0.0) end
function run.LOADK(frame, i) frame:write(i.a, constant(frame, i.bx)) end
function run.LOADKX(frame, i) frame:write(i.a, constant(frame, neighbour(frame, 1).ax)) end
function run.LOADFALSE(frame, i) frame:write(i.a, false) end
function run.LOADTRUE(frame, i) frame:write(i.a, true) end

function run.LFALSESKIP(frame, i)
  frame:write(i.a, false)
  return i.target
end

function run.LOADNIL(frame, i)
  for register = i.a, i.a + i.b do frame:write(register, nil) end
end

local function upvalue(frame, index)
  local vm, found = frame.vm, frame.upvalues[index]
  if not found.owner then return indexing.get(vm, found, "value") end
  return vm.parameters:read(found.owner, found.index, vm.dependencies:upvalue(found.owner, found.index))
end

function run.GETUPVAL(frame, i) frame:write(i.a, upvalue(frame, i.b)) end

function run.SETUPVAL(frame, i)
  if not frame.upvalues[i.b].owner then
    return indexing.set_raw(frame.vm, frame.upvalues[i.b], "value", frame:read(i.a))
  end
  local name = frame.prototype.upvalues[i.b].name
  frame.vm:refuse(("a compiled function cannot assign to the upvalue '%s'; use a local"):format(name))
end

local function get(frame, register, object, key)
  local value = indexing.get(frame.vm, object, key)
  if value == nil and type(key) == "string" then frame.absent = { key = key, line = frame.line } end
  frame:write(register, value)
end

local function set(frame, i, object, key)
  indexing.set(frame.vm, object, key, stored_value(frame, i))
end

function run.GETTABUP(frame, i) get(frame, i.a, upvalue(frame, i.b), constant(frame, i.c)) end
function run.GETTABLE(frame, i) get(frame, i.a, frame:read(i.b), frame:read(i.c)) end
function run.GETI(frame, i) get(frame, i.a, frame:read(i.b), i.c) end
function run.GETFIELD(frame, i) get(frame, i.a, frame:read(i.b), constant(frame, i.c)) end
function run.SETTABUP(frame, i) set(frame, i, upvalue(frame, i.a), constant(frame, i.b)) end
function run.SETTABLE(frame, i) set(frame, i, frame:read(i.a), frame:read(i.b)) end
function run.SETI(frame, i) set(frame, i, frame:read(i.a), i.b) end
function run.SETFIELD(frame, i) set(frame, i, frame:read(i.a), constant(frame, i.b)) end
function run.NEWTABLE(frame, i) frame:write(i.a, frame.vm:table{}) end

function run.SELF(frame, i)
  local object, key = frame:read(i.b), stored_value(frame, i)
  frame:write(i.a + 1, object)
  get(frame, i.a, object, key)
end

function run.SETLIST(frame, i)
  local object, before = frame.registers[i.a], i.c + (i.k and neighbour(frame, 1).ax * 256 or 0)
  for n = 1, i.b > 0 and i.b or frame.top - i.a do
    heap.write(frame.vm.path, object, before + n, frame:read(i.a + n))
  end
end

local function arithmetic(frame, i, a, b)
  if i.k then a, b = b, a end
  frame:write(neighbour(frame, -1).a, operators.arithmetic(frame.vm, EVENTS[i.c], a, b))
end

local function unary(frame, i, event)
  local operand = frame:read(i.b)
  frame:write(i.a, operators.arithmetic(frame.vm, event, operand, operand))
end

function run.MMBIN(frame, i) arithmetic(frame, i, frame:read(i.a), frame:read(i.b)) end
function run.MMBINI(frame, i) arithmetic(frame, i, frame:read(i.a), signed(i.b)) end
function run.MMBINK(frame, i) arithmetic(frame, i, frame:read(i.a), constant(frame, i.b)) end
function run.UNM(frame, i) unary(frame, i, "__unm") end
function run.BNOT(frame, i) unary(frame, i, "__bnot") end
function run.LEN(frame, i) frame:write(i.a, operators.length(frame.vm, frame:read(i.b))) end

function run.NOT(frame, i)
  local graph = frame.vm.graph
  frame:write(i.a, values.boolean(masks.invert(graph, values.truth(graph, frame:read(i.b)))))
end

function run.CONCAT(frame, i)
  local text = frame:read(i.a + i.b - 1)
  for register = i.a + i.b - 2, i.a, -1 do
    text = operators.concatenate(frame.vm, frame:read(register), text)
  end
  frame:write(i.a, text)
end

function run.TBC(frame) frame.vm:refuse("a compiled function cannot have a <close> variable") end
function run.JMP(_, i) return i.target end
run.TFORPREP = run.JMP

--- A test is followed by the jump to take when it comes out as `k` says.
local function test(frame, i, mask, on_jump)
  if not i.k then mask = masks.invert(frame.vm.graph, mask) end
  return frame:fork(mask, neighbour(frame, 1).target, frame.pc + 2, on_jump)
end

local function equal(frame, i, other)
  return test(frame, i, operators.equal(frame.vm, frame:read(i.a), other))
end
local function order(frame, i, event, a, b) return test(frame, i, operators.order(frame.vm, event, a, b)) end

function run.EQ(frame, i) return equal(frame, i, frame:read(i.b)) end
function run.EQK(frame, i) return equal(frame, i, constant(frame, i.b)) end
function run.EQI(frame, i) return equal(frame, i, signed(i.b)) end
function run.LT(frame, i) return order(frame, i, "__lt", frame:read(i.a), frame:read(i.b)) end
function run.LE(frame, i) return order(frame, i, "__le", frame:read(i.a), frame:read(i.b)) end
function run.LTI(frame, i) return order(frame, i, "__lt", frame:read(i.a), signed(i.b)) end
function run.LEI(frame, i) return order(frame, i, "__le", frame:read(i.a), signed(i.b)) end
function run.GTI(frame, i) return order(frame, i, "__lt", signed(i.b), frame:read(i.a)) end
function run.GEI(frame, i) return order(frame, i, "__le", signed(i.b), frame:read(i.a)) end
function run.TEST(frame, i) return test(frame, i, values.truth(frame.vm.graph, frame:read(i.a))) end

local function only_true(value)
  return value or values.UNUSED
end

function run.TESTSET(frame, i)
  local graph, value = frame.vm.graph, frame:read(i.b)
  return test(frame, i, values.truth(graph, value), function()
    if i.k then value = values.map(graph, value, only_true) end
    frame:write(i.a, value)
  end)
end

--- A count of -1 takes every value.
local function put_results(frame, first, count, ...)
  if count < 0 then count = select("#", ...) end
  table.move({ ... }, 1, count, first, frame.registers)
  frame.top = first + count - 1
end

local function call(frame, i)
  return frame.vm:call(table.unpack(frame.registers, i.a, i.b > 0 and i.a + i.b - 1 or frame.top))
end

local function finish(frame, ...)
  frame.registers = table.pack(...)
  return control_flow.RETURNED
end

function run.CALL(frame, i) put_results(frame, i.a, i.c - 1, call(frame, i)) end
function run.TAILCALL(frame, i) return finish(frame, call(frame, i)) end
function run.VARARG(frame, i)
  put_results(frame, i.a, i.c - 1, table.unpack(frame.varargs, 1, frame.varargs.n))
end
function run.RETURN0(frame) return finish(frame) end
function run.RETURN1(frame, i) return finish(frame, (frame:read(i.a))) end

function run.RETURN(frame, i)
  if i.b == 2 then return run.RETURN1(frame, i) end
  return finish(frame, table.unpack(frame.registers, i.a, i.b > 0 and i.a + i.b - 2 or frame.top))
end

function run.CLOSURE(frame, i)
  local prototype, upvalues = frame.prototype.children[i.bx], {}
  local own_cell -- of a local function that calls itself
  for n, source in pairs(prototype.upvalues) do
    if not source.in_register then
      upvalues[n] = frame.upvalues[source.index]
    elseif frame.captured and frame.captured[source.index] then
      upvalues[n] = frame.registers[source.index]
    elseif source.name then
      own_cell = frame:cell()
      upvalues[n] = own_cell
    else
      return frame.vm:refuse("a function that was stripped of its debug information cannot be compiled")
    end
  end
  local closure = frame.vm:make("function", { prototype = prototype, upvalues = upvalues })
  if own_cell then own_cell.fields.value = closure end
  frame:write(i.a, own_cell or closure)
end

--- A numeric loop keeps its index, limit and step in the three registers before its variable.
local function enter_numeric_loop(frame, i, index, body, exit)
  local vm, registers = frame.vm, frame.registers
  local limit, step = registers[i.a + 1], registers[i.a + 2]
  registers[i.a], registers[i.a + 3] = index, index
  local within = vm:branch(operators.order(vm, "__lt", 0, step), function()
    return values.boolean(operators.order(vm, "__le", index, limit))
  end, function() return values.boolean(operators.order(vm, "__le", limit, index)) end)
  return frame:fork(values.truth(vm.graph, within), body, exit)
end

function run.FORPREP(frame, i)
  local vm, registers = frame.vm, frame.registers
  for n, name in ipairs{ "initial value", "limit", "step" } do
    local value = registers[i.a + n - 1]
    local wrong = masks.invert(vm.graph, values.is(vm.graph, value, "number"))
    vm:fail_where(wrong, ("'for' %s must be a number"):format(name))
    registers[i.a + n - 1] = values.as_number(vm.graph, value)
  end
  vm:fail_where(operators.identical(vm, registers[i.a + 2], 0), "'for' step is zero")
  local zero = operators.arithmetic(vm, "__mul", registers[i.a + 2], 0) -- a float step makes a float index
  local first = operators.arithmetic(vm, "__add", registers[i.a], zero)
  return enter_numeric_loop(frame, i, first, frame.pc + 1, i.target)
end

function run.FORLOOP(frame, i)
  local index = operators.arithmetic(frame.vm, "__add", frame.registers[i.a], frame.registers[i.a + 2])
  return enter_numeric_loop(frame, i, index, i.target, frame.pc + 1)
end

function run.TFORCALL(frame, i)
  put_results(frame, i.a + 4, i.c, frame.vm:call(table.unpack(frame.registers, i.a, i.a + 2)))
end

local function all_but_nil(value)
  if value == nil then return values.UNUSED end
  return value
end

function run.TFORLOOP(frame, i)
  local graph, control = frame.vm.graph, frame.registers[i.a + 4]
  local continues = masks.invert(graph, values.is(graph, control, "nil"))
  return frame:fork(continues, i.target, frame.pc + 1, function()
    control = values.map(graph, control, all_but_nil)
    frame.registers[i.a + 2], frame.registers[i.a + 4] = control, control
  end)
end

return run
