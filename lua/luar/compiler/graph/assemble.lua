--- Allocates registers by a linear scan, and encodes the instructions of src/tape/code.h.
local layout = require("luar.core").tape
local schedule = require "luar.compiler.graph.schedule"

local INSTRUCTION = ("I4"):rep(3 + layout.max_arguments + layout.max_results)

local assemble = {}

--- A tape whose parameters have not been filled in.
---@class luar.AssembledTape
---@field code string
---@field constants luar.GraphNode[]
---@field outputs string
---@field resources (string|luar.Image|luar.Parameter|luar.GraphNode[])[]
---@field constant_bytes? string[] the constants as they were last packed

--- By node, the last step that needs it. A node that a loop reads from outside stays live until the loop
--- ends.
local function find_last_uses(steps, spans, outputs)
  local defined_at, last = {}, {}
  for n, step in ipairs(steps) do
    for _, node in ipairs(step) do last[node] = n end
    for _, node in ipairs(step.writes) do defined_at[node], last[node] = defined_at[node] or n, n end
  end
  for _, span in ipairs(spans) do
    for n = span.first, span.last do
      for _, node in ipairs(steps[n]) do
        if defined_at[node] and defined_at[node] < span.first then
          last[node] = math.max(last[node], span.last)
        end
      end
    end
  end
  for _, node in ipairs(outputs) do last[node] = math.huge end
  return last
end

---@class luar.Assembler
---@field slots table<any, integer> of nodes, and the numbers of details
---@field free integer[]
---@field register_count integer
---@field constants luar.GraphNode[]
---@field resources any[]
local Assembler = {}
Assembler.__index = Assembler

function Assembler:slot(node)
  if node.op == "constant" and not self.slots[node] then
    self.slots[node] = layout.first_constant + #self.constants
    table.insert(self.constants, node)
  end
  return node.input or self.slots[node]
end

function Assembler:resource(resource)
  if resource and not self.slots[resource] then
    self.slots[resource] = #self.resources
    table.insert(self.resources, resource)
  end
  return resource and self.slots[resource] or 0
end

--- The register that was freed last is the likeliest to be in the cache.
function Assembler:allocate(node)
  if not self.slots[node] and #self.free == 0 then
    self.free[1], self.register_count = layout.first_register + self.register_count, self.register_count + 1
  end
  self.slots[node] = self.slots[node] or table.remove(self.free)
  return self.slots[node]
end

function Assembler:release(nodes)
  for _, node in ipairs(nodes or {}) do table.insert(self.free, self.slots[node]) end
end

--- `freed_after` lists the nodes whose registers are free after each step, in the order that they were
--- written.
local function list_freed(steps, last)
  local freed_after = {}
  for n, step in ipairs(steps) do
    for _, node in ipairs(step.writes) do
      local last_use = last[node] == n and n + 0.5 or last[node] -- a result that is never read
      if last_use then
        freed_after[last_use], last[node] = freed_after[last_use] or {}, nil
        table.insert(freed_after[last_use], node)
      end
    end
  end
  return freed_after
end

function Assembler:encode(step, freed_after, unread)
  local words = { layout.operations[step.op].code, self:resource(step.resource), step.target or 0 }
  for i = 1, layout.max_arguments do words[#words + 1] = step[i] and self:slot(step[i]) or 0 end
  self:release(freed_after)
  for i = 1, layout.max_results do
    words[#words + 1] = step.writes[i] and self:allocate(step.writes[i]) or 0
  end
  self:release(unread)
  return string.pack(INSTRUCTION, table.unpack(words))
end

--- Returns nothing when the function needs too many registers.
---@param graph luar.Graph
---@param outputs luar.GraphNode[]
---@return luar.AssembledTape?
function assemble.tape(graph, outputs)
  local steps, spans = schedule.steps(graph, outputs)
  local freed_after = list_freed(steps, find_last_uses(steps, spans, outputs))
  local assembler = setmetatable({
    slots = {}, free = {}, register_count = 0, constants = {}, resources = {},
  }, Assembler)
  local code, slots = {}, {}
  for n, step in ipairs(steps) do code[n] = assembler:encode(step, freed_after[n], freed_after[n + 0.5]) end
  for i, node in ipairs(outputs) do slots[i] = string.pack("I4", assembler:slot(node)) end
  if assembler.register_count > layout.max_registers then return nil end
  return {
    code = table.concat(code), constants = assembler.constants, outputs = table.concat(slots),
    resources = assembler.resources,
  }
end

return assemble
