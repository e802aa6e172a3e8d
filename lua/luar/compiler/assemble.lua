--- Gives the steps their registers, and encodes them as src/tape/code.h lays down.
local layout = require("luar.core").tape
local schedule = require "luar.compiler.schedule"

local INSTRUCTION = ("I4"):rep(3 + layout.most_arguments + layout.most_results)

local assemble = {}

--- A tape whose parameters have not been filled in.
---@class luar.AssembledTape
---@field code string
---@field constants luar.GraphNode[]
---@field outputs string
---@field details (string|luar.Image|luar.Parameter|luar.GraphNode[])[]

--- By node, the last step that needs it. What a loop reads from before it lasts until its end.
local function find_last_uses(steps, spans, outputs)
  local born, last = {}, {}
  for n, step in ipairs(steps) do
    for _, node in ipairs(step) do last[node] = n end
    for _, node in ipairs(step.writes) do born[node], last[node] = born[node] or n, n end
  end
  for _, span in ipairs(spans) do
    for n = span.first, span.last do
      for _, node in ipairs(steps[n]) do
        if born[node] and born[node] < span.first then last[node] = math.max(last[node], span.last) end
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
---@field details any[]
local Assembler = {}
Assembler.__index = Assembler

function Assembler:slot(node)
  if node.op == "constant" and not self.slots[node] then
    self.slots[node] = layout.first_constant + #self.constants
    table.insert(self.constants, node)
  end
  return node.input or self.slots[node]
end

function Assembler:detail(detail)
  if detail and not self.slots[detail] then
    self.slots[detail] = #self.details
    table.insert(self.details, detail)
  end
  return detail and self.slots[detail] or 0
end

--- The register that was freed last is the likeliest to be in the cache.
function Assembler:claim(node)
  if not self.slots[node] and #self.free == 0 then
    self.free[1], self.register_count = layout.first_register + self.register_count, self.register_count + 1
  end
  self.slots[node] = self.slots[node] or table.remove(self.free)
  return self.slots[node]
end

function Assembler:release(nodes)
  for _, node in ipairs(nodes or {}) do table.insert(self.free, self.slots[node]) end
end

--- `dying` lists the nodes whose registers are free after each step, in the order that they were written.
local function list_dying(steps, last)
  local dying = {}
  for n, step in ipairs(steps) do
    for _, node in ipairs(step.writes) do
      local death = last[node] == n and n + 0.5 or last[node] -- a result that is never read
      if death then
        dying[death], last[node] = dying[death] or {}, nil
        table.insert(dying[death], node)
      end
    end
  end
  return dying
end

function Assembler:encode(step, dying, unread)
  local words = { layout.operations[step.op].code, self:detail(step.detail), step.target or 0 }
  for i = 1, layout.most_arguments do words[#words + 1] = step[i] and self:slot(step[i]) or 0 end
  self:release(dying)
  for i = 1, layout.most_results do words[#words + 1] = step.writes[i] and self:claim(step.writes[i]) or 0 end
  self:release(unread)
  return string.pack(INSTRUCTION, table.unpack(words))
end

--- Returns nothing when the function needs too many registers.
---@param graph luar.Graph
---@param outputs luar.GraphNode[]
---@return luar.AssembledTape?
function assemble.tape(graph, outputs)
  local steps, spans = schedule.steps(graph, outputs)
  local dying = list_dying(steps, find_last_uses(steps, spans, outputs))
  local assembler = setmetatable({
    slots = {}, free = {}, register_count = 0, constants = {}, details = {},
  }, Assembler)
  local code, slots = {}, {}
  for n, step in ipairs(steps) do code[n] = assembler:encode(step, dying[n], dying[n + 0.5]) end
  for i, node in ipairs(outputs) do slots[i] = string.pack("I4", assembler:slot(node)) end
  if assembler.register_count > layout.most_registers then return nil end
  return {
    code = table.concat(code), constants = assembler.constants, outputs = table.concat(slots),
    details = assembler.details,
  }
end

return assemble
