--- A compiled tape with its parameters. It serves its closure again after numbers have changed, and it serves
--- other closures of the same function that differ only in numbers.
local Dependencies = require "luar.compiler.dependencies"
local Parameters = require "luar.compiler.parameters"
local bytecode = require "luar.compiler.interpreter.bytecode"
local same = require("luar.compiler.values").same

---@class luar.Template
---@field fn function
---@field dependencies luar.Dependencies as of the last update
---@field depends_on_history? boolean another choice of parameters might round differently
---@field private tape luar.AssembledTape
---@field private parameters luar.Parameter[]
---@field private is_parameter table<integer, true> by the index of a read
---@field private outdated table<integer, true> reads that have changed in a way that the tape cannot follow
---@field private reads? table<any, luar.Read[]|false> by owner
---@field private mentions? table<any, integer> how often each object occurs in those
---@field private last_match? luar.TemplateMatch
local Template = {}
Template.__index = Template

--- How a closure differs from the template's.
---@class luar.TemplateMatch
---@field dependencies luar.Dependencies the closure's
---@field counterparts table<any, any> its objects, by the template's
---@field taken table<any, true> those again, as a set
---@field visits table<any, integer>
---@field values table<integer, any> its own values, by the index of a read
---@field needs_compiling boolean it differs in something that is not yet a parameter

---@param fn function
---@param tape luar.AssembledTape
---@param vm luar.Compilation
---@return luar.Template
function Template.new(fn, tape, vm)
  local is_parameter = {}
  for _, parameter in ipairs(vm.parameters.list) do
    if parameter.read then is_parameter[parameter.read] = true end
  end
  vm.dependencies:close()
  return setmetatable({
    fn = fn, tape = tape, dependencies = vm.dependencies, parameters = vm.parameters.list,
    is_parameter = is_parameter, outdated = {}, depends_on_history = vm.has_rolled_by_size,
  }, Template)
end

--- Whether a value has an identity that a function could test.
local function is_object(value)
  return type(value) == "table" or type(value) == "function" or type(value) == "userdata"
end

local function are_alike(ours, theirs)
  if type(ours) ~= type(theirs) then return false end
  if Parameters.can_hold(ours) then return Parameters.can_hold(theirs) end
  if type(ours) ~= "function" then return type(ours) == "table" end
  local prototype = bytecode.find(ours)
  return prototype ~= nil and prototype == bytecode.find(theirs)
end

--- Whether the tape can take a new value for a read.
---@private
function Template:can_follow(index, before, now)
  return self.is_parameter[index] and (type(now) ~= "number" or math.type(before) == math.type(now))
end

--- Reads everything again, following tables that have been replaced. False if more than numbers has changed.
---@param pass? table as for Dependencies:changed
---@return boolean
function Template:update(pass)
  if self.dependencies:holds_throughout(pass) then return true end
  local counterparts, originals, outdated = {}, {}, {}
  local function pair(ours, theirs)
    if counterparts[ours] or originals[theirs] then return rawequal(counterparts[ours], theirs) end
    counterparts[ours], originals[theirs] = theirs, ours
    return true
  end
  local function counterpart(ours)
    if not is_object(ours) then return ours end
    return counterparts[ours] or pair(ours, ours) and ours or nil
  end
  local updated = self.dependencies:replay(counterpart, function(index, before, now)
    if not same(before, now) then
      if not are_alike(before, now) then return false end
      if Parameters.can_hold(now) and not self:can_follow(index, before, now) then outdated[index] = true end
    end
    return not is_object(before) or pair(before, now)
  end)
  if not updated then return false end
  for index in pairs(outdated) do self.outdated[index] = true end
  self.dependencies, self.reads, self.mentions = updated, nil, nil
  return true
end

---@private
function Template:index_reads()
  local mentions = { [self.fn] = 1 }
  local function mention(value)
    if is_object(value) then mentions[value] = (mentions[value] or 0) + 1 end
  end
  self.reads, self.mentions = self.dependencies:by_owner(), mentions
  for _, list in pairs(self.reads) do
    for _, read in ipairs(list or {}) do
      mention(read.key)
      mention(read.value)
    end
  end
end

---@private
function Template:compare_read(match, theirs, read)
  local value = read.method(match.dependencies, theirs, read.key)
  if same(read.value, value) then return true end
  if type(value) == "number" and self:can_follow(read.index, read.value, value) then -- the usual case
    match.values[read.index] = value
    return true
  end
  if not read.may_differ or not are_alike(read.value, value) then return false end
  if Parameters.can_hold(value) then
    match.values[read.index] = value
    match.needs_compiling = match.needs_compiling or not self:can_follow(read.index, read.value, value)
  end
  return not is_object(value) or self:compare_objects(match, read.value, value)
end

--- Takes two objects that are alike, and are not the same one.
---@private
function Template:compare_objects(match, ours, theirs)
  if self.reads[ours] == false then return false end
  match.visits[ours] = (match.visits[ours] or 0) + 1
  if match.counterparts[ours] then return rawequal(match.counterparts[ours], theirs) end
  if self.mentions[theirs] or match.taken[theirs] then return false end
  match.counterparts[ours], match.taken[theirs] = theirs, true
  for _, read in ipairs(self.reads[ours] or {}) do
    if not self:compare_read(match, theirs, read) then return false end
  end
  return true
end

local function clear(set)
  for key in next, set do set[key] = nil end
end

--- The last match's tables are used again, since making them takes longer than filling them.
---@private
---@return luar.TemplateMatch
function Template:empty_match()
  local match = self.last_match
    or { dependencies = Dependencies.over(), counterparts = {}, taken = {}, visits = {}, values = {} }
  match.dependencies:restart(self.dependencies)
  clear(match.counterparts)
  clear(match.taken)
  clear(match.visits)
  clear(match.values)
  self.last_match, match.needs_compiling = match, next(self.outdated) ~= nil
  return match
end

--- Nothing if a closure differs from the template's in more than numbers. Update the template first.
--- The result is valid until the next call.
---@param fn function
---@return luar.TemplateMatch?
function Template:match(fn)
  local match = self:empty_match()
  if fn == self.fn then return match end
  if not self.reads then self:index_reads() end
  if not self:compare_objects(match, self.fn, fn) then return nil end
  -- An object that replaces one of the template's must do so wherever that one was read.
  for ours, visits in pairs(match.visits) do
    if visits ~= self.mentions[ours] then return nil end
  end
  return match
end

--- The reads of the matched closure that must be parameters, for one tape to serve both.
---@param match luar.TemplateMatch
---@return luar.ReadSet
function Template:wanted_parameters(match)
  local wanted = {}
  for _, indices in ipairs{ self.is_parameter, self.outdated, match.values } do
    for index in pairs(indices) do
      local owner, key = self.dependencies:get(index)
      owner = match.counterparts[owner] or owner
      wanted[owner] = wanted[owner] or {}
      wanted[owner][key] = true
    end
  end
  return wanted
end

--- The tape for a matched closure, or nothing if its numbers break an assumption.
---@param match? luar.TemplateMatch one that needs no compiling; without it, the values that were compiled
---@return luar.TapeCode?
function Template:bind(match)
  return Parameters.bind(self.tape, self.parameters, match and function(index)
    return match.values[index] or (select(3, self.dependencies:get(index)))
  end)
end

return Template
