--- Reads the world outside a function, and remembers what it saw, to tell later whether any of it has
--- changed.
local reads_differ = require("luar.core").reads_differ

local metatable_of = debug.getmetatable

--- Each list holds an owner, a key and the value that was read, and so on in threes.
---@class luar.Watch
---@field private reads table of tables' fields and functions' upvalues
---@field private surveys table whose keys are the functions that made them
---@field private seen? table<any, table<any, true>>
---@field private key_lists? table<table, any[]>
---@field private base? luar.Watch of all else that the function depends on
local Watch = {}
Watch.__index = Watch

---@return luar.Watch
function Watch.new()
  return setmetatable({ reads = { n = 0 }, surveys = { n = 0 }, seen = {}, key_lists = {} }, Watch)
end

--- A lighter one, for a reader that lists no keys and reads nothing twice.
---@param base luar.Watch
---@return luar.Watch
function Watch.over(base)
  return setmetatable({ reads = { n = 0 }, surveys = { n = 0 }, base = base }, Watch)
end

---@private
function Watch:note(list, owner, key, value)
  if self.seen then
    local keys = self.seen[owner] or {}
    if keys[key] then return value end
    self.seen[owner], keys[key] = keys, true
  end
  local n = list.n
  list.n, list[n + 1], list[n + 2], list[n + 3] = n + 3, owner, key, value
  return value
end

function Watch:field(owner, key)
  if key == nil or type(key) == "number" and key ~= key then return nil end
  return self:note(self.reads, owner, key, rawget(owner, key))
end

---@param index integer from 1
function Watch:upvalue(fn, index)
  return self:note(self.reads, fn, index, (select(2, debug.getupvalue(fn, index))))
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
    self:note(self.reads, owner, key, value)
  end
  self:note(self.surveys, owner, count_keys, #keys)
  return keys
end

--- A reading is one of these methods, the key to call it with, and what it gave.
---@alias luar.Reading { method: function, key: any, value: any }

--- What has been read, by owner. Its keys' order is the table's own, so a table that was listed has `false`.
---@return table<any, luar.Reading[]|false>
function Watch:by_owner()
  local owners = {}
  local function list(owner, method, key, value)
    owners[owner] = owners[owner] or {}
    table.insert(owners[owner], { method = method, key = key, value = value })
  end
  for i = 1, self.reads.n, 3 do
    local owner = self.reads[i]
    list(owner, type(owner) == "table" and Watch.field or Watch.upvalue, self.reads[i + 1], self.reads[i + 2])
  end
  for i = 1, self.surveys.n, 3 do
    local method = self.surveys[i + 1] == find_length and Watch.length or Watch.metatable
    list(self.surveys[i], method, nil, self.surveys[i + 2])
  end
  for owner in pairs(self.key_lists) do owners[owner] = false end
  return owners
end

--- Lets go of what only further reading would need.
function Watch:close()
  self.seen, self.key_lists = nil, nil
end

---@return boolean
function Watch:changed()
  if self.base and self.base:changed() then return true end
  local surveys = self.surveys
  for i = 1, surveys.n, 3 do
    if not rawequal(surveys[i + 1](surveys[i]), surveys[i + 2]) then return true end
  end
  return reads_differ(self.reads, self.reads.n)
end

return Watch
