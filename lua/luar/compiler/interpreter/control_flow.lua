--- Finds a function's jumps, loops and captured variables.
---
--- Paths through a function wait at positions, and the lowest position runs first, so that paths meet again
--- as early as they can. An instruction's position is its number. A jump back waits just after the end of its
--- loop, and a return waits at infinity.
local control_flow = {}

control_flow.RETURNED = math.huge

---@class luar.Loop
---@field first integer
---@field last integer
---@field again number the position of paths that take the back edge
---@field line integer
---@field live_count integer the registers in use at its first instruction
---@field loops luar.Loop[] those directly inside

local JUMP_OFFSETS = {
  JMP = function(i) return i.ax - 0xFFFFFF end,
  LFALSESKIP = function() return 1 end,
  FORPREP = function(i) return i.bx + 1 end,
  FORLOOP = function(i) return -i.bx end,
  TFORPREP = function(i) return i.bx end,
  TFORLOOP = function(i) return -i.bx end,
}

--- Returns the loops, in the order that they begin.
local function find_jumps(code)
  local loops, by_first = {}, {}
  for pc, instruction in ipairs(code) do
    local offset = JUMP_OFFSETS[instruction.op]
    local target = offset and pc + 1 + offset(instruction)
    if target then instruction.target, code[target].is_label = target, true end
    if target and target <= pc then
      if not by_first[target] then
        by_first[target] = { first = target, loops = {} }
        loops[#loops + 1] = by_first[target]
      end
      by_first[target].last = pc
    end
  end
  table.sort(loops, function(a, b) return a.first < b.first end)
  return loops
end

--- Returns the outermost loops. Where `goto` makes two overlap, the first grows to hold the second.
local function nest(loops)
  local outermost = {}
  for i = #loops, 1, -1 do
    local loop = loops[i]
    while #outermost > 0 and outermost[#outermost].first <= loop.last do
      local inner = table.remove(outermost)
      loop.last = math.max(loop.last, inner.last)
      table.insert(loop.loops, inner)
    end
    outermost[#outermost + 1] = loop
    loop.again = loop.last + 1 / (i + 1)
  end
  return outermost
end

local function locals_at(prototype, pc)
  local active = {}
  for _, variable in ipairs(prototype.locals) do
    if variable.first <= pc and pc <= variable.last then active[variable.register + 1] = variable end
  end
  return active
end

local function describe_loop(prototype, loop)
  local code = prototype.code
  loop.line = math.min(code[loop.first].line, code[loop.last].line)
  loop.live_count = #locals_at(prototype, loop.first)
  for pc = loop.first, loop.last do
    if code[pc].target == loop.first then code[pc].target = loop.again end
  end
end

local function mark_captured(prototype, pc)
  local code, active = prototype.code, locals_at(prototype, pc)
  for _, upvalue in pairs(prototype.children[code[pc].bx].upvalues) do
    -- A local function can capture itself, though its scope begins only after it is made.
    local variable = active[upvalue.index + 1] or locals_at(prototype, pc + 1)[upvalue.index + 1]
    if upvalue.in_register and variable then
      for inside = variable.first, variable.last do
        code[inside].captured = code[inside].captured or {}
        code[inside].captured[variable.register] = true
      end
    end
  end
end

--- Adds its findings to the prototype and the instructions, once.
---@param prototype luar.Prototype
function control_flow.analyse(prototype)
  if prototype.loops then return end
  local loops = find_jumps(prototype.code)
  local outermost = nest(loops)
  for _, loop in ipairs(loops) do describe_loop(prototype, loop) end
  for pc, instruction in ipairs(prototype.code) do
    if instruction.op == "CLOSURE" then mark_captured(prototype, pc) end
  end
  prototype.loops = outermost
end

return control_flow
