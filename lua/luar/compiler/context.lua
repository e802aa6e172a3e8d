--- The state of one compilation: the graph, the current path and the call stack. It also reports errors.
local Dependencies = require "luar.compiler.dependencies"
local Graph = require "luar.compiler.graph"
local Parameters = require "luar.compiler.parameters"
local heap = require "luar.compiler.values.heap"
local masks = require "luar.compiler.values.masks"
local values = require "luar.compiler.values"

local TRUE, FALSE = Graph.TRUE, Graph.FALSE
local LIBRARY_SOURCE = debug.getinfo(1, "S").source:gsub("compiler/context%.lua$", "")

---@class luar.Compilation
---@field graph luar.Graph
---@field dependencies luar.Dependencies
---@field parameters luar.Parameters
---@field path luar.Path
---@field frames luar.Frame[]
---@field steps integer instructions followed so far
---@field serial integer tables and functions made so far
---@field deepest_recursion integer for one whose depth varies from point to point
---@field recursion_start? integer the graph's length when the first such began
---@field needs_less_depth? boolean one has grown too large
---@field has_rolled_by_size? boolean the size of the graph decided where some loop stops being unrolled
---@field may_unroll boolean whether a refusal now would only make a loop be unrolled
---@field computed_writes table<luar.Instruction, true> those that have written at an index that varies
---@field subject? luar.Prototype the user's first function to run, which is blamed when none is running
---@field call fun(self: luar.Compilation, fn: any, ...): ...
local Context = {}
Context.__index = Context

local Refusal = {}

--- The message of an error that stopped a compilation. Any other error is raised again.
---@param failure any
---@return string
function Context.refusal(failure)
  if getmetatable(failure) ~= Refusal then error(failure, 0) end
  return failure.message
end

---@param call fun(self: luar.Compilation, fn: any, ...): ...
---@param deepest_recursion integer
---@param wanted? luar.ReadSet see Parameters.new
---@return luar.Compilation
function Context.new(call, deepest_recursion, wanted)
  local graph = Graph.new()
  graph.parameters = Parameters.new(graph, wanted)
  return setmetatable({
    graph = graph, dependencies = Dependencies.new(), parameters = graph.parameters, path = heap.first_path(),
    frames = {}, steps = 0, serial = 0, may_unroll = false, computed_writes = {},
    call = call, deepest_recursion = deepest_recursion,
  }, Context)
end

local function is_library(prototype)
  return prototype.source:sub(1, #LIBRARY_SOURCE) == LIBRARY_SOURCE
end

--- The running frame's.
---@param type_name string
---@return string
function Context:hint(type_name)
  return self.frames[#self.frames]:hint(type_name)
end

---@param frame luar.Frame
function Context:enter(frame)
  self.frames[#self.frames + 1] = frame
  if not self.subject and not is_library(frame.prototype) then self.subject = frame.prototype end
end

local function describe_place(prototype, line)
  local source = prototype.source
  local name = source:match("^[@=](.*)") or ('[string "%s"]'):format(source:match("^%C*"):sub(1, 40))
  return ("%s:%d: "):format(name, line)
end

--- "file:line: " of the innermost call that is the user's, leaving out `level - 1` calls first.
---@param level? integer
---@return string
function Context:place(level)
  for i = #self.frames + 1 - (level or 1), 1, -1 do
    local frame = self.frames[i]
    if not is_library(frame.prototype) then return describe_place(frame.prototype, frame.line) end
  end
  return self.subject and describe_place(self.subject, self.subject.line) or ""
end

--- False once the path has failed. What is done on it from then on is thrown away.
---@return boolean
function Context:alive()
  return self.path.guard ~= FALSE
end

--- Raises a compile error, even if no point would reach this code.
---@param message string
function Context:refuse(message)
  if self:alive() then error(setmetatable({ message = self:place() .. message }, Refusal)) end
end

--- An error that Lua would raise at the points of this path where the mask is true.
---@param mask luar.GraphNode
---@param message string
---@param place? string
function Context:fail_where(mask, message, place)
  mask = masks.given(self.graph, self.path.guard, mask)
  local failing = masks.both(self.graph, self.path.guard, mask)
  if failing == FALSE then return end
  message = (place or self:place()) .. message
  if failing == TRUE then error(setmetatable({ message = message }, Refusal)) end
  self.graph:append{ op = "check", resource = message, failing }
  if mask == TRUE then self.path = heap.fork(self.path, FALSE) end
end

---@param message string
---@param place? string
function Context:fail(message, place)
  self:fail_where(TRUE, message, place)
end

--- Runs `yes` where the mask is true and `no` elsewhere, and joins their results.
---@param mask luar.GraphNode
---@param yes function
---@param no function
function Context:branch(mask, yes, no)
  local graph, start = self.graph, self.path
  mask = masks.given(graph, start.guard, mask)
  if mask == TRUE then return yes() elseif mask == FALSE or not self:alive() then return no() end
  local guards, paths, results = { masks.split(graph, start.guard, mask) }, {}, {}
  for i, side in ipairs{ yes, no } do
    self.path = heap.fork(start, guards[i])
    local returned = table.pack(side())
    if self:alive() then paths[#paths + 1], results[#results + 1] = self.path, returned end
  end
  if #paths == 0 then return end
  -- A failure stops everything, so the points that failed may as well stay on the path.
  self.path = heap.fork(#paths == 2 and heap.join(graph, paths[1], paths[2]) or paths[1], start.guard)
  local first, second = results[1], results[2] or results[1]
  local count = math.max(first.n, second.n)
  for i = 1, count do first[i] = values.choose(graph, mask, first[i], second[i]) end
  return table.unpack(first, 1, count)
end

--- Runs `action` on each thing that a value can be, at the points where it is that, and joins the results.
---@param action function
function Context:each(value, action)
  local alternatives = values.alternatives(value)
  local function from(i)
    local alternative = alternatives[i]
    if i == alternatives.n then return action(alternative) end
    local mask = values.where(self.graph, value, function(item) return values.same(item, alternative) end)
    return self:branch(mask, function() return action(alternative) end, function() return from(i + 1) end)
  end
  return from(1)
end

--- Makes a table or a function.
---@param kind string
---@param parts table
function Context:make(kind, parts)
  self.serial = self.serial + 1
  parts.serial, parts.epoch = self.serial, self.path.epoch
  return values.new(kind, parts)
end

---@param fields table which it takes over
---@return luar.LocalTable
function Context:table(fields)
  return self:make("table", { fields = fields })
end

return Context
