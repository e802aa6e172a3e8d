--- One call of a function: its registers, and the paths that wait at each position (see
--- luar.compiler.interpreter.control_flow).
local Graph = require "luar.compiler.graph"
local heap = require "luar.compiler.values.heap"
local indexing = require "luar.compiler.interpreter.indexing"
local masks = require "luar.compiler.values.masks"
local values = require "luar.compiler.values"

local kind = values.kind

---@class luar.FrameState
---@field path luar.Path
---@field registers table<integer|string, any> or, once it has returned, the results and their number `n`

---@class luar.Frame
---@field vm luar.Compilation
---@field prototype luar.Prototype
---@field upvalues table<integer, any> each a cell, or the `owner` and `index` of one outside the compilation
---@field varargs table
---@field entry_guard luar.GraphNode
---@field registers table<integer|string, any>
---@field waiting table<number, luar.FrameState[]>
---@field pc integer
---@field line integer
---@field top integer the last register of a list of results of any length
---@field captured? table<integer, true>
---@field absent? { key: string, line: integer } the last field that was found to be nil
---@field progress? luar.LoopProgress the innermost loop
local Frame = {}
Frame.__index = Frame

---@param vm luar.Compilation
---@param prototype luar.Prototype
---@return luar.Frame
function Frame.new(vm, prototype, upvalues, ...)
  local arguments, registers = { ... }, {}
  table.move(arguments, 1, prototype.parameter_count, 0, registers)
  local varargs = table.pack(table.unpack(arguments, prototype.parameter_count + 1, select("#", ...)))
  return setmetatable({
    vm = vm, prototype = prototype, upvalues = upvalues, varargs = varargs, entry_guard = vm.path.guard,
    registers = registers, waiting = {}, pc = 1, line = prototype.line, top = 0,
  }, Frame)
end

local function is_cell(value)
  while kind(value) == "choice" do value = value[1] end
  return kind(value) == "table" and value.is_cell
end

--- A table that holds a variable, so that closures can share it.
---@return luar.LocalTable
function Frame:cell(value)
  return self.vm:make("table", { fields = { value = value }, is_cell = true })
end

--- Moves the captured variables that have just come into scope into cells.
---@param captured table<integer, true>
function Frame:box(registers, captured)
  for register in next, captured do
    if not is_cell(registers[register]) then registers[register] = self:cell(registers[register]) end
  end
end

---@param register integer
function Frame:read(register)
  local value = self.registers[register]
  if self.captured and self.captured[register] then return indexing.get(self.vm, value, "value") end
  return value
end

---@param register integer
function Frame:write(register, value)
  if self.captured and self.captured[register] then
    indexing.set_raw(self.vm, self.registers[register], "value", value)
  else
    self.registers[register] = value
  end
end

--- Names the field that a nil most likely came from, for a message.
---@param type_name string
---@return string
function Frame:hint(type_name)
  local absent = type_name == "nil" and self.absent
  return absent and absent.line == self.line and (" ('%s')"):format(absent.key) or ""
end

--- Leaves a path, by default the current one, to go on later from a position.
---@param position number
---@param state? luar.FrameState
function Frame:wait(position, state)
  state = state or { path = self.vm.path, registers = self.registers }
  if state.path.guard == Graph.FALSE then return end
  local states = self.waiting[position] or {}
  self.waiting[position], states[#states + 1] = states, state
end

local function join(graph, a, b)
  local path, mask = heap.join(graph, a.path, b.path)
  local registers = {}
  heap.each_key(a.registers, b.registers, function(key, yes, no)
    registers[key] = key == "n" and math.max(yes, no) or values.choose(graph, mask, yes, no)
  end)
  return { path = path, registers = registers }
end

--- Joins the paths that wait at a position, the last first: those parted most recently.
---@param position number
---@return luar.FrameState?
function Frame:take(position)
  local states, instruction = self.waiting[position], self.prototype.code[position]
  if not states then return nil end
  self.waiting[position] = nil
  local joined
  for i = #states, 1, -1 do
    self.vm.path = states[i].path
    if instruction and instruction.captured then self:box(states[i].registers, instruction.captured) end
    joined = joined and join(self.vm.graph, states[i], joined) or states[i]
  end
  return joined
end

--- Sends the points where the mask is true to one position, and the rest to another.
---@param mask luar.GraphNode
---@param on_yes? function runs first, on the path of the true points
function Frame:fork(mask, yes, no, on_yes)
  local vm, start, registers = self.vm, self.vm.path, self.registers
  mask = masks.given(vm.graph, start.guard, mask)
  if mask.bits then
    local progress, passed_over = self.progress, mask == Graph.TRUE and no or yes
    if progress and passed_over > progress.loop.again then progress.has_fixed_test = true end
  else
    local yes_guard, no_guard = masks.split(vm.graph, start.guard, mask)
    self:wait(no, { path = heap.fork(start, no_guard), registers = heap.copy(registers) })
    vm.path = heap.fork(start, yes_guard)
  end
  if mask == Graph.FALSE then return no end
  if on_yes then on_yes() end
  return yes
end

return Frame
