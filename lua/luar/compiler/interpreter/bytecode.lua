--- Reads what `string.dump` writes. The format is the same throughout Lua 5.4.
local bytecode = {}

local HEADER = "\27Lua\x54\0\x19\x93\r\n\x1a\n\4\8\8" .. string.pack("jn", 0x5678, 370.5)

local OPCODES = {}
for name in ([[
  MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP GETTABLE GETI
  GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK
  BXORK SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR
  MMBIN MMBINI MMBINK UNM BNOT NOT LEN CONCAT
  CLOSE TBC JMP EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET CALL TAILCALL RETURN RETURN0 RETURN1 FORLOOP
  FORPREP TFORPREP TFORCALL TFORLOOP SETLIST CLOSURE VARARG VARARGPREP EXTRAARG
]]):gmatch("%S+") do
  OPCODES[#OPCODES + 1] = name
end

---@class luar.Instruction
---@field op string
---@field a integer
---@field b integer
---@field c integer
---@field k boolean
---@field bx integer
---@field ax integer
---@field line integer
---@field target? number where it jumps to, as a position of luar.compiler.interpreter.control_flow
---@field is_label? boolean whether anything jumps here
---@field captured? table<integer, true> the registers whose variables closures share

--- Instructions count from 1; constants, upvalues and registers from 0, as they do in instructions.
---@class luar.Prototype
---@field source string
---@field line integer
---@field parameter_count integer
---@field register_count integer
---@field code luar.Instruction[]
---@field constants table<integer, any>
---@field upvalues table<integer, { in_register: boolean, index: integer, name: string? }>
---@field children table<integer, luar.Prototype>
---@field locals { first: integer, last: integer, register: integer }[]
---@field loops? luar.Loop[]

---@class luar.DumpReader
---@field text string
---@field at integer
local Reader = {}
Reader.__index = Reader

function Reader:unpack(format)
  local value
  value, self.at = string.unpack(format, self.text, self.at)
  return value
end

function Reader:size()
  local size = 0
  repeat
    local byte = self:unpack("B")
    size = size << 7 | byte & 0x7F
  until byte >= 0x80
  return size
end

function Reader:string()
  local size = self:size()
  return size > 0 and self:unpack("c" .. size - 1) or nil
end

--- A count, and then that many items, numbered from `first`.
function Reader:list(first, read, ...)
  local items = {}
  for i = first, first + self:size() - 1 do items[i] = read(self, ...) end
  return items
end

function Reader:instruction()
  local word = self:unpack("I4")
  return {
    op = OPCODES[(word & 0x7F) + 1],
    a = word >> 7 & 0xFF,
    k = word & 0x8000 ~= 0,
    b = word >> 16 & 0xFF,
    c = word >> 24,
    bx = word >> 15,
    ax = word >> 7,
    line = 0,
  }
end

function Reader:constant()
  local tag = self:unpack("B")
  if tag == 0x00 then return nil end
  if tag & 0x0F == 0x01 then return tag == 0x11 end
  if tag & 0x0F == 0x03 then return self:unpack(tag == 0x03 and "j" or "n") end
  return self:string()
end

function Reader:upvalue()
  return { in_register = self:unpack("B") == 1, index = self:unpack("Bx") }
end

--- Each instruction has a step from the line before it, or now and then a line of its own.
function Reader:lines(prototype)
  local steps, absolute = self:list(1, self.unpack, "b"), {}
  for _ = 1, self:size() do
    local pc = self:size() + 1
    absolute[pc] = self:size()
  end
  local line = prototype.line
  for pc, step in ipairs(steps) do
    line = absolute[pc] or line + step
    prototype.code[pc].line = line
  end
end

--- Variables take registers as a stack does, in the order that they are declared.
function Reader:locals()
  local locals, active = {}, {}
  for i = 1, self:size() do
    self:string()
    local variable = { first = self:size() + 1 }
    variable.last = self:size()
    while #active > 0 and active[#active].last < variable.first do table.remove(active) end
    variable.register = #active
    locals[i], active[#active + 1] = variable, variable
  end
  return locals
end

function Reader:prototype(parent_source)
  local prototype = { source = self:string() or parent_source }
  prototype.line = self:size()
  self:size()
  prototype.parameter_count = self:unpack("Bx")
  prototype.register_count = self:unpack("B")
  prototype.code = self:list(1, self.instruction)
  prototype.constants = self:list(0, self.constant)
  prototype.upvalues = self:list(0, self.upvalue)
  prototype.children = self:list(0, self.prototype, prototype.source)
  self:lines(prototype)
  prototype.locals = self:locals()
  for i = 0, self:size() - 1 do prototype.upvalues[i].name = self:string() end
  return prototype
end

-- Closures of one function have equal dumps, and so share a prototype.
local by_function, by_dump = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "v" })

local function prototype_of(fn, dump)
  local prototype = by_dump[dump]
  if not prototype then
    assert(dump:sub(1, #HEADER) == HEADER, "luar compiles only the bytecode of Lua 5.4, with 64-bit numbers")
    prototype = setmetatable({ text = dump, at = #HEADER + 2 }, Reader):prototype("=?")
    by_dump[dump] = prototype
  end
  by_function[fn] = prototype
  return prototype
end

---@param fn function written in Lua
---@return luar.Prototype
function bytecode.of(fn)
  return by_function[fn] or prototype_of(fn, string.dump(fn))
end

--- Nothing for a function written in C.
---@param fn function
---@return luar.Prototype?
function bytecode.find(fn)
  if by_function[fn] then return by_function[fn] end
  local is_lua, dump = pcall(string.dump, fn)
  return is_lua and prototype_of(fn, dump) or nil
end

return bytecode
