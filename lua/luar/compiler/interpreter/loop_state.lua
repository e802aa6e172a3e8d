--- The loop-carried state of a loop on the tape.
---
--- Each register or field that changes gets a shape: the cases that it has been seen to take. A case is any
--- number, any boolean, one particular value, or a table made in the loop, whose fields have shapes in turn.
--- A value of a known shape is flattened into words, which become the loop's variables.
local Graph = require "luar.compiler.graph"
local heap = require "luar.compiler.values.heap"
local numbers = require "luar.compiler.values.numbers"
local values = require "luar.compiler.values"

local TRUE, FALSE, UNUSED = Graph.TRUE, Graph.FALSE, values.UNUSED
local kind, type_of, map = values.kind, values.type, values.map
local DEEPEST_TABLE, MAX_CASES_TESTED = 8, 4

---@class luar.LoopState
---@field private vm luar.Compilation
---@field private entry luar.FrameState
---@field private live_count integer
---@field private serial integer tables made after this one are made in the loop
---@field private slots { object: luar.LocalTable?, key: any, shape: table }[] a register has no object
---@field private slot_at table
---@field private visited table<luar.LocalTable, true>
---@field private has_aliases boolean
---@field private grew boolean
local LoopState = {}
LoopState.__index = LoopState

---@param vm luar.Compilation
---@param entry luar.FrameState
---@param live_count integer
---@return luar.LoopState
function LoopState.new(vm, entry, live_count)
  local loop_state = {
    vm = vm, entry = entry, live_count = live_count, serial = vm.serial, slots = {}, slot_at = {},
  }
  return setmetatable(loop_state, LoopState)
end

local NUMBER, BOOLEAN, TABLE = {}, {}, {}

---@private
function LoopState:case_key(value)
  if type_of(value) == "number" then return NUMBER elseif type_of(value) == "boolean" then return BOOLEAN end
  return kind(value) == "table" and value.serial > self.serial and TABLE or values.key(value)
end

--- Sets a flag, and notes whether it has changed.
---@private
function LoopState:set_flag(subject, name, holds)
  if holds and not subject[name] then subject[name], self.grew = true, true end
end

---@private
function LoopState:widen_table(case, object, path, depth)
  if depth > DEEPEST_TABLE then return self.vm:refuse("the loop nests its tables ever deeper") end
  self:set_flag(self, "has_aliases", self.visited[object])
  self.visited[object] = true
  local fields, is_first = heap.fields(path, object), not case.keys
  case.keys, case.shapes = case.keys or {}, case.shapes or {}
  for key in next, fields do
    if not case.shapes[key] then
      case.keys[#case.keys + 1], case.shapes[key] = key, { at = {} }
      if not is_first then self:widen_shape(case.shapes[key], nil, path, depth) end
    end
  end
  for _, key in ipairs(case.keys) do self:widen_shape(case.shapes[key], fields[key], path, depth + 1) end
end

---@private
function LoopState:widen_shape(shape, value, path, depth)
  local alternatives = values.alternatives(value)
  for i = 1, alternatives.n do
    local item = alternatives[i]
    local key = self:case_key(item)
    if not shape.at[key] then
      shape[#shape + 1] = { key = key, value = item }
      shape.at[key], self.grew = #shape, true
    end
    local case = shape[shape.at[key]]
    if rawequal(key, NUMBER) then
      local is_integer = numbers.lift(self.vm.graph, item).is_integer
      self:set_flag(case, "may_be_float", is_integer ~= TRUE)
      self:set_flag(case, "may_be_integer", is_integer ~= FALSE)
    elseif rawequal(key, TABLE) then
      self:widen_table(case, item, path, depth)
    elseif kind(item) == "string" or kind(item) == "function" and item.serial > self.serial then
      self.vm:refuse(("the loop makes a %s for its next iteration"):format(kind(item)))
    end
  end
end

local function value_in(state, slot)
  if slot.object then return heap.fields(state.path, slot.object)[slot.key] end
  return state.registers[slot.key]
end

---@private
function LoopState:note_change(object, key, before, after)
  local slots = self.slot_at[object or self] or {}
  self.slot_at[object or self] = slots
  if slots[key] or self.vm.parameters:same(before, after) then return end
  slots[key] = { object = object, key = key, shape = { at = {} } }
  table.insert(self.slots, slots[key])
  self:widen_shape(slots[key].shape, before, self.entry.path, 0)
end

--- Makes the shapes cover a state that takes the back edge. Returns whether they had to grow.
---@param state luar.FrameState
---@return boolean
function LoopState:widen(state)
  self.grew, self.visited = false, {}
  for register = 0, self.live_count - 1 do
    self:note_change(nil, register, self.entry.registers[register], state.registers[register])
  end
  heap.compare(self.entry.path, state.path, function(object, before, after)
    if object.serial > self.serial then return end
    heap.each_key(before, after, function(...) self:note_change(object, ...) end)
  end)
  for _, slot in ipairs(self.slots) do self:widen_shape(slot.shape, value_in(state, slot), state.path, 0) end
  return self.grew
end

--- Appends the words of a value, with nothing but zeros for a case that it never takes.
---@private
function LoopState:flatten(shape, value, path, words)
  local graph = self.vm.graph
  local function put(...) table.move({ ... }, 1, select("#", ...), #words + 1, words) end
  local function part(key, read)
    return map(graph, value, function(item)
      if rawequal(item, UNUSED) or key and not rawequal(self:case_key(item), key) then return UNUSED end
      return read(item)
    end)
  end
  local function number(found) return numbers.lift(graph, values.as_number(graph, found)) end

  if #shape > 1 then
    put(number(part(nil, function(item) return shape.at[self:case_key(item)] - 1.0 end)).float)
  end
  for _, case in ipairs(shape) do
    if rawequal(case.key, NUMBER) then
      local found = number(value)
      if case.may_be_float then put(found.float) end
      if case.may_be_integer then put(found.low, found.high) end
      if case.may_be_float and case.may_be_integer then put(found.is_integer) end
    elseif rawequal(case.key, BOOLEAN) then
      put(values.truth(graph, value))
    elseif rawequal(case.key, TABLE) then
      for _, key in ipairs(case.keys) do
        self:flatten(case.shapes[key], part(TABLE, function(item)
          return heap.fields(path, item)[key]
        end), path, words)
      end
    end
  end
end

--- The words of everything that is carried, in a fixed order.
---@param state luar.FrameState
---@return luar.GraphNode[]
function LoopState:words(state)
  local words = {}
  for _, slot in ipairs(self.slots) do
    self:flatten(slot.shape, value_in(state, slot), state.path, words)
  end
  return words
end

local function assemble_number(graph, case, next_word)
  if not case.may_be_float then return numbers.integer(graph, next_word(), next_word()) end
  local float = next_word()
  float.is_float = true
  if not case.may_be_integer then return numbers.float(float) end
  local low, high = next_word(), next_word()
  return numbers.new(float, next_word(), low, high, math.huge)
end

---@private
function LoopState:assemble_case(case, next_word)
  if rawequal(case.key, NUMBER) then return assemble_number(self.vm.graph, case, next_word) end
  if rawequal(case.key, BOOLEAN) then return values.boolean(next_word()) end
  if not rawequal(case.key, TABLE) then return case.value end
  local fields = {}
  for _, key in ipairs(case.keys) do fields[key] = self:assemble(case.shapes[key], next_word) end
  return self.vm:make("table", { fields = fields, is_copy = self.has_aliases })
end

---@private
function LoopState:assemble(shape, next_word)
  local graph, tag, items = self.vm.graph, #shape > 1 and next_word() or Graph.ZERO, {}
  for i, case in ipairs(shape) do items[i] = self:assemble_case(case, next_word) end
  if #shape > MAX_CASES_TESTED then return values.pick(graph, tag, items, #shape) end
  local value = items[#shape]
  for i = #shape - 1, 1, -1 do
    value = values.choose(graph, graph:apply("equal", tag, graph:float(i - 1)), items[i], value)
  end
  return value
end

--- The state at the start of any iteration.
---@param variables luar.GraphNode[] one for each word
---@return luar.FrameState
function LoopState:state(variables)
  local vm, used = self.vm, 0
  local function next_word()
    used = used + 1
    return variables[used]
  end
  vm.path = heap.fork(self.entry.path, self.entry.path.guard)
  local registers = table.move(self.entry.registers, 0, self.live_count - 1, 0, {})
  for _, slot in ipairs(self.slots) do
    local value = self:assemble(slot.shape, next_word)
    if slot.object then heap.write(vm.path, slot.object, slot.key, value) else registers[slot.key] = value end
  end
  return { path = vm.path, registers = registers }
end

return LoopState
