--- Numbers that a tape leaves blank, so that it can serve closures which differ only in those.
---
--- A blank passes for a number that varies. But what is worked out from blanks and constants alone is another
--- blank, which Lua fills in later, as precisely as if it had been folded.
local Graph = require "luar.compiler.graph"
local numbers = require "luar.compiler.numbers"

--- It is read from an owner at a key, or else `fn` gives it from its items: numbers and earlier blanks.
---@class luar.Blank
---@field value number in the closure that was compiled
---@field owner? table|function
---@field key? any
---@field fn? function

--- By owner and then by key.
---@alias luar.Readings table<any, table<any, number>>

---@class luar.Blanks
---@field private graph luar.Graph
---@field private wanted luar.Readings
---@field private by_number table<luar.VaryingNumber, luar.Blank>
---@field private readings table<any, table<any, luar.VaryingNumber>>
---@field list luar.Blank[]
local Blanks = {}
Blanks.__index = Blanks

--- The compiler has ways of its own with these when it knows their second argument.
local NEEDS_CONSTANT = { power = true, modulo = true }

--- How each word of a number is packed.
local PARTS = {
  float = function(value) return string.pack("f", value) end,
  low = function(value) return string.pack("I4", value & 0xFFFFFFFF) end,
  high = function(value) return string.pack("I4", value >> 32) end,
}

---@param graph luar.Graph
---@param wanted luar.Readings
---@return luar.Blanks
function Blanks.new(graph, wanted)
  return setmetatable({ graph = graph, wanted = wanted, by_number = {}, readings = {}, list = {} }, Blanks)
end

---@private
function Blanks:add(blank)
  local function word(part) return self.graph:adopt{ op = "constant", blank = blank, pack = PARTS[part] } end
  local number = math.type(blank.value) == "float" and numbers.float(word("float"))
    or numbers.new(word("float"), Graph.TRUE, word("low"), word("high"), math.huge)
  self.list[#self.list + 1], self.by_number[number] = blank, blank
  return number
end

--- What the function sees of a value that it has read from outside.
function Blanks:read(owner, key, value)
  if not (self.wanted[owner] and self.wanted[owner][key]) then return value end
  local read = self.readings[owner] or {}
  self.readings[owner] = read
  read[key] = read[key] or self:add{ owner = owner, key = key, value = value }
  return read[key]
end

--- The blank for a pure function's one result. Nothing, unless its arguments are blanks and plain numbers.
---@param fn function
---@return luar.VaryingNumber?
function Blanks:compute(fn, ...)
  if #self.list == 0 then return nil end
  local blank, samples, has_blank = { fn = fn }, {}, false
  for i = 1, select("#", ...) do
    local argument = select(i, ...)
    local source = self.by_number[argument]
    if not source and type(argument) ~= "number" then return nil end
    blank[i], samples[i] = source or argument, source and source.value or argument
    has_blank = has_blank or source ~= nil
  end
  local results = has_blank and { pcall(fn, table.unpack(samples)) } or {}
  if #results ~= 2 or not results[1] or type(results[2]) ~= "number" then return nil end
  blank.value = results[2]
  return self:add(blank)
end

local function is_foldable(node)
  local has_blank = false
  for _, argument in ipairs(node) do
    if argument.op ~= "constant" then return false end
    has_blank = has_blank or argument.blank ~= nil
  end
  return has_blank
end

--- False when the tape would do in float32 what Lua would have done had the numbers been known.
---@param outputs luar.GraphNode[]
---@return boolean
function Blanks:are_harmless(outputs)
  if #self.list == 0 then return true end
  for node in pairs(self.graph:uses(outputs)) do
    if node.op == "begin" or is_foldable(node) then return false end
    if NEEDS_CONSTANT[node.op] and node[2].blank then return false end
  end
  return true
end

local function evaluate(blank, filled, readings)
  if not blank.fn then return readings[blank.owner] and readings[blank.owner][blank.key] or blank.value end
  local arguments = {}
  for i, argument in ipairs(blank) do arguments[i] = filled[argument] or argument end
  return (select(2, pcall(blank.fn, table.unpack(arguments))))
end

--- The tape's constants for other readings. Nothing if a blank would turn out to be of another type.
---@param tape luar.TapeCode
---@param readings luar.Readings
---@return string?
function Blanks.fill(tape, readings)
  local filled, words = {}, {}
  for _, blank in ipairs(tape.blanks) do
    filled[blank] = evaluate(blank, filled, readings)
    if math.type(filled[blank]) ~= math.type(blank.value) then return nil end
  end
  for i, word in ipairs(tape.words) do
    words[i] = word.bits and string.pack("I4", word.bits) or word.pack(filled[word.blank])
  end
  return table.concat(words)
end

return Blanks
