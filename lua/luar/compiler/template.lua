--- One closure's tape, with blanks, as the pattern for others that differ from it only in numbers.
local Blanks = require "luar.compiler.blanks"
local Watch = require "luar.compiler.watch"
local bytecode = require "luar.compiler.bytecode"
local same = require("luar.compiler.values").same

---@class luar.Template
---@field tape luar.TapeCode
---@field watch luar.Watch
---@field private fn function
---@field private blank luar.Readings
---@field private readings table<any, luar.Reading[]|false>
---@field private mentions table<any, integer> how often each table or function turns up in those
local Template = {}
Template.__index = Template

local function is_object(value) return type(value) == "table" or type(value) == "function" end

---@param fn function
---@param blank luar.Readings
---@param tape luar.TapeCode
---@param watch luar.Watch
---@return luar.Template
function Template.new(fn, blank, tape, watch)
  local readings, mentions = watch:by_owner(), { [fn] = 1 }
  local function mention(value)
    if is_object(value) then mentions[value] = (mentions[value] or 0) + 1 end
  end
  for _, list in pairs(readings) do
    for _, reading in ipairs(list or {}) do
      mention(reading.key)
      mention(reading.value)
    end
  end
  local template = { fn = fn, blank = blank, tape = tape, watch = watch }
  template.readings, template.mentions = readings, mentions
  return setmetatable(template, Template)
end

local function are_alike(ours, theirs)
  if type(ours) ~= type(theirs) or not is_object(ours) then return false end
  if type(ours) == "table" then return true end
  local prototype = bytecode.find(ours)
  return prototype ~= nil and prototype == bytecode.find(theirs)
end

local function set(readings, owner, key, value)
  readings[owner] = readings[owner] or {}
  readings[owner][key] = value
end

--- How another closure differs.
---@class luar.Likeness
---@field watch luar.Watch
---@field counterparts table<any, any> its tables and functions, by the template's
---@field taken table<any, true> those again
---@field visits table<any, integer>
---@field numbers luar.Readings its own, by the template's owners
---@field fits boolean this template leaves all of those blank

---@private
function Template:compare_reading(likeness, ours, theirs, reading)
  local key, value = reading.key, reading.method(likeness.watch, theirs, reading.key)
  if key == nil or type(value) ~= "number" or math.type(value) ~= math.type(reading.value) then
    return same(reading.value, value) or key ~= nil and self:compare(likeness, reading.value, value)
  end
  local is_blank = self.blank[ours] and self.blank[ours][key]
  if is_blank or not same(reading.value, value) then
    set(likeness.numbers, ours, key, value)
    likeness.fits = likeness.fits and is_blank ~= nil
  end
  return true
end

--- Takes two values that are not the same one.
---@private
function Template:compare(likeness, ours, theirs)
  if not are_alike(ours, theirs) or self.readings[ours] == false then return false end
  likeness.visits[ours] = (likeness.visits[ours] or 0) + 1
  if likeness.counterparts[ours] then return rawequal(likeness.counterparts[ours], theirs) end
  if self.mentions[theirs] or likeness.taken[theirs] then return false end
  likeness.counterparts[ours], likeness.taken[theirs] = theirs, true
  for _, reading in ipairs(self.readings[ours] or {}) do
    if not self:compare_reading(likeness, ours, theirs, reading) then return false end
  end
  return true
end

--- Nothing if the two differ in more than numbers. The template's watch must not have changed.
---@param fn function
---@return luar.Likeness?
function Template:liken(fn)
  local likeness = {
    watch = Watch.over(self.watch), counterparts = {}, taken = {}, visits = {}, numbers = {}, fits = true,
  }
  if fn ~= self.fn and not self:compare(likeness, self.fn, fn) then return nil end
  -- What stands for one of its tables must do so wherever that table was met.
  for ours, visits in pairs(likeness.visits) do
    if visits ~= self.mentions[ours] then return nil end
  end
  return likeness
end

--- By the other closure's own owners, the numbers that a template for both would leave blank.
---@param likeness luar.Likeness
---@return luar.Readings
function Template.blank_for(likeness)
  local blank = {}
  for ours, numbers in pairs(likeness.numbers) do blank[likeness.counterparts[ours]] = numbers end
  return blank
end

--- The other closure's tape, or nothing if the blanks do not suit it after all.
---@param likeness luar.Likeness one that fits
---@return luar.TapeCode?
function Template:fill(likeness)
  local tape, constants = self.tape, Blanks.fill(self.tape, likeness.numbers)
  if not constants then return nil end
  return { code = tape.code, constants = constants, outputs = tape.outputs, details = tape.details }
end

return Template
