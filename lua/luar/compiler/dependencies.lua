--- Reads values from outside a function and records them, to tell later whether any has changed.
local arrays = require "luar.compiler.values.arrays"
local core = require "luar.core"

local copy_list, reads_differ = core.copy_list, core.reads_differ
local getupvalue, metatable_of = debug.getupvalue, debug.getmetatable

--- Each list holds an owner, a key and the value that was read, and so on in threes. A read's index is its
--- place in `reads`, or minus its place in `queries`.
---@class luar.Dependencies
---@field private reads table of tables' fields and functions' upvalues
---@field private queries table of whole tables; each key is the function that was applied
---@field private indices? table<any, table<any, integer>> by owner and key
---@field private key_lists? table<table, any[]>
---@field private base? luar.Dependencies all else that the function depends on
---@field private held_in? table the last pass that found it unchanged
local Dependencies = {}
Dependencies.__index = Dependencies

---@return luar.Dependencies
function Dependencies.new()
  return setmetatable({ reads = { n = 0 }, queries = { n = 0 }, indices = {}, key_lists = {} }, Dependencies)
end

--- A lighter record, for a reader that lists no keys and reads nothing twice.
---@param base? luar.Dependencies
---@return luar.Dependencies
function Dependencies.over(base)
  return setmetatable({ reads = { n = 0 }, queries = { n = 0 }, base = base }, Dependencies)
end

--- Empties one of those, and keeps its memory.
---@param base luar.Dependencies
function Dependencies:restart(base)
  self.reads.n, self.queries.n, self.base = 0, 0, base
end

--- A copy of one of those that takes no more memory than it needs.
---@return luar.Dependencies
function Dependencies:copy()
  local reads, queries = copy_list(self.reads, self.reads.n), copy_list(self.queries, self.queries.n)
  return setmetatable({ reads = reads, queries = queries, base = self.base }, Dependencies)
end

--- Returns the value, and the index of the read.
---@private
function Dependencies:record(list, owner, key, value)
  local n = list.n
  local index = list == self.reads and n + 1 or -(n + 1)
  if self.indices then
    local keys = self.indices[owner] or {}
    if keys[key] then return value, keys[key] end
    self.indices[owner], keys[key] = keys, index
  end
  list.n, list[n + 1], list[n + 2], list[n + 3] = n + 3, owner, key, value
  return value, index
end

---@param index integer
---@return any owner, any key, any value
function Dependencies:get(index)
  local list, place = index > 0 and self.reads or self.queries, math.abs(index)
  return list[place], list[place + 1], list[place + 2]
end

function Dependencies:field(owner, key)
  if key == nil or type(key) == "number" and key ~= key then return nil end
  return self:record(self.reads, owner, key, rawget(owner, key))
end

---@param index integer from 1
function Dependencies:upvalue(fn, index)
  local _, value = getupvalue(fn, index)
  return self:record(self.reads, fn, index, value)
end

--- Applies a function to a whole table, once.
---@param query fun(owner: table): any
function Dependencies:query(owner, query)
  local index = self.indices and self.indices[owner] and self.indices[owner][query]
  if index then return self.queries[2 - index], index end
  return self:record(self.queries, owner, query, (query(owner)))
end

local function count_keys(owner)
  local count = 0
  for _ in next, owner do count = count + 1 end
  return count
end

-- Private functions, which no table of the user's can have as keys.
local function find_metatable(owner) return metatable_of(owner) end
local function find_length(owner) return rawlen(owner) end

function Dependencies:metatable(owner)
  if type(owner) ~= "table" then return metatable_of(owner) end
  return (self:query(owner, find_metatable))
end

---@return integer
function Dependencies:length(owner)
  return (self:query(owner, find_length))
end

--- In the order that `next` gives. The list is shared, so leave it as it is.
---@return any[]
function Dependencies:keys(owner)
  if self.key_lists[owner] then return self.key_lists[owner] end
  local keys = {}
  self.key_lists[owner] = keys
  for key, value in next, owner do
    keys[#keys + 1] = key
    self:record(self.reads, owner, key, value)
  end
  self:record(self.queries, owner, count_keys, #keys)
  return keys
end

local function reader_of(owner)
  return type(owner) == "table" and Dependencies.field or Dependencies.upvalue
end

---@class luar.Read
---@field index integer
---@field method fun(self: luar.Dependencies, owner: any, key: any): any repeats it
---@field key any
---@field value any
---@field may_differ boolean one tape can serve different values, unlike for a length or a metatable

--- What has been read, by owner. The order of keys is a table's own, so one that was listed has `false`.
---@return table<any, luar.Read[]|false>
function Dependencies:by_owner()
  local owners, listed = {}, {}
  local function add(index, method)
    local owner, key, value = self:get(index)
    local may_differ = index > 0 or key == arrays.pack
    owners[owner], listed[owner] = owners[owner] or {}, listed[owner] or key == count_keys or nil
    local read = { index = index, method = method, key = key, value = value, may_differ = may_differ }
    table.insert(owners[owner], read)
  end
  for i = 1, self.reads.n, 3 do add(i, reader_of(self.reads[i])) end
  for i = 1, self.queries.n, 3 do add(-i, Dependencies.query) end
  for owner in pairs(listed) do owners[owner] = false end
  return owners
end

local function have_same_key_order(a, b)
  local key
  repeat
    local other = next(b, key)
    key = next(a, key)
    if not rawequal(key, other) then return false end
  until key == nil
  return true
end

--- Repeats every read in order, and gives a new record with the same indices. Nothing if one is not accepted.
---@param counterpart fun(before: any): any the owner or key to use now, or nil if there is none
---@param accept fun(index: integer, before: any, now: any): boolean
---@return luar.Dependencies?
function Dependencies:replay(counterpart, accept)
  local replayed, reads, queries = Dependencies.over(), self.reads, self.queries
  for i = 1, reads.n, 3 do
    local owner, key = counterpart(reads[i]), counterpart(reads[i + 1])
    if owner == nil or key == nil then return nil end
    if not accept(i, reads[i + 2], (reader_of(owner)(replayed, owner, key))) then return nil end
  end
  for i = 1, queries.n, 3 do
    local owner, query, before = counterpart(queries[i]), queries[i + 1], queries[i + 2]
    if owner == nil then return nil end
    local now = replayed:query(owner, query)
    if query ~= arrays.pack and not rawequal(before, now) or not accept(-i, before, now) then return nil end
    if query == count_keys and not have_same_key_order(queries[i], owner) then return nil end
  end
  return replayed
end

--- Frees what only further reading would need.
function Dependencies:close()
  self.indices, self.key_lists = nil, nil
end

---@param pass? table names a run of calls between which no script runs, so that a base is checked only once
---@return boolean
function Dependencies:changed(pass)
  local base, queries = self.base, self.queries
  if base and not base:holds_throughout(pass) then return true end
  for i = 1, queries.n, 3 do
    if not rawequal(queries[i + 1](queries[i]), queries[i + 2]) then return true end
  end
  return reads_differ(self.reads, self.reads.n)
end

--- The opposite of `changed`, for a record that many closures share.
---@param pass? table
---@return boolean
function Dependencies:holds_throughout(pass)
  if pass and self.held_in == pass then return true end
  if self:changed(pass) then return false end
  self.held_in = pass
  return true
end

return Dependencies
