--- Reads the world outside a function, and remembers what it saw, to tell later whether any of it has changed.
local same = require("luar.compiler.values").same

local rawget, getupvalue, metatable_of, math_type = rawget, debug.getupvalue, debug.getmetatable, math.type

--- Each list holds an owner, a key and the value that was read, and so on in threes.
---@class luar.Watch
---@field private fields any[]
---@field private upvalues any[]
---@field private surveys any[]
---@field private seen table<any, table<any, true>>
---@field private key_lists table<table, any[]>
local Watch = {}
Watch.__index = Watch

---@return luar.Watch
function Watch.new()
  local watch = { fields = { n = 0 }, upvalues = { n = 0 }, surveys = { n = 0 }, seen = {}, key_lists = {} }
  return setmetatable(watch, Watch)
end

---@private
function Watch:note(list, owner, key, value)
  local keys = self.seen[owner] or {}
  self.seen[owner] = keys
  if not keys[key] then
    local n = list.n
    keys[key], list.n, list[n + 1], list[n + 2], list[n + 3] = true, n + 3, owner, key, value
  end
  return value
end

function Watch:field(owner, key)
  if key == nil or type(key) == "number" and key ~= key then return nil end
  return self:note(self.fields, owner, key, rawget(owner, key))
end

---@param index integer from 1
function Watch:upvalue(fn, index)
  return self:note(self.upvalues, fn, index, (select(2, getupvalue(fn, index))))
end

local function count_keys(owner)
  local count = 0
  for _ in next, owner do count = count + 1 end
  return count
end

local function find_metatable(owner)
  return metatable_of(owner)
end

function Watch:metatable(owner)
  if type(owner) ~= "table" then return metatable_of(owner) end
  return self:note(self.surveys, owner, find_metatable, metatable_of(owner))
end

local function find_length(owner)
  return rawlen(owner)
end

---@return integer
function Watch:length(owner)
  return self:note(self.surveys, owner, find_length, rawlen(owner))
end

--- In the order that `next` gives. The list is shared, so leave it as it is.
---@return any[]
function Watch:keys(owner)
  if self.key_lists[owner] then return self.key_lists[owner] end
  local keys = {}
  self.key_lists[owner] = keys
  for key, value in next, owner do
    keys[#keys + 1] = key
    self:note(self.fields, owner, key, value)
  end
  self:note(self.surveys, owner, count_keys, #keys)
  return keys
end

local function list_changed(list, read)
  for i = 1, list.n, 3 do
    local now, before = read(list[i], list[i + 1]), list[i + 2]
    if not (rawequal(now, before) and (type(now) ~= "number" or now ~= 0 and math_type(now) == math_type(before)))
      and not same(now, before) then
      return true
    end
  end
  return false
end

local function read_upvalue(fn, index)
  local _, value = getupvalue(fn, index)
  return value
end

local function run_survey(owner, survey)
  return survey(owner)
end

---@return boolean
function Watch:changed()
  return list_changed(self.upvalues, read_upvalue) or list_changed(self.fields, rawget)
    or list_changed(self.surveys, run_survey)
end

return Watch
