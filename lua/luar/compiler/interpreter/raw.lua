--- Tables without their metamethods: the user's own, which can only be read, and those that the function
--- makes.
local Graph = require "luar.compiler.graph"
local arrays = require "luar.compiler.values.arrays"
local heap = require "luar.compiler.values.heap"
local masks = require "luar.compiler.values.masks"
local numbers = require "luar.compiler.values.numbers"
local values = require "luar.compiler.values"

local kind, type_of, METATABLE = values.kind, values.type, heap.METATABLE
local MAX_ITEMS, MAX_NEW_KEYS = 1 << 22, 1024
local FEWEST_PACKED_ITEMS, MAX_PACKED_ROWS = 64, 100000

local raw = {}

--- Neither the object nor the key varies. Returns nil for what is not a table.
---@param vm luar.Compilation
function raw.get(vm, object, key)
  if kind(object) == "table" then return heap.fields(vm.path, object)[key] end
  if type_of(object) ~= "table" then return nil end
  return vm.parameters:read(object, key, vm.dependencies:field(object, key))
end

---@param vm luar.Compilation
function raw.metatable(vm, object)
  if kind(object) == "table" then return heap.fields(vm.path, object)[METATABLE] end
  if kind(object) == "string" then return debug.getmetatable("") end
  if not kind(object) then return vm.dependencies:metatable(object) end
end

--- Maps a function that reads tables, so that a choice remembers the result until one of them changes.
---@param vm luar.Compilation
---@param name any tells this reading from others
---@param read fun(object: any): any
function raw.read_each(vm, objects, name, read)
  if kind(objects) ~= "choice" then return (read(objects)) end
  local readers = vm.path.readers
  readers[name] = readers[name] or function(object)
    if kind(object) == "table" then object.epoch = nil end -- a write to it now renews the readers
    return read(object)
  end
  return values.map(vm.graph, objects, readers[name])
end

--- Nil where there is none.
---@param vm luar.Compilation
---@param event string
function raw.metamethod(vm, objects, event)
  return raw.read_each(vm, objects, "\0" .. event, function(object)
    return values.map(vm.graph, raw.metatable(vm, object), function(class)
      return raw.get(vm, class, event)
    end)
  end)
end

--- The order of the keys of a table that the function has made.
---@return boolean
function raw.precedes(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "number" or type(a) == "string" then return a < b end
  return ("%p"):format(a) < ("%p"):format(b) or a == false and b == true
end

--- Includes keys whose values are nil at some points.
---@param vm luar.Compilation
---@return any[]
function raw.keys(vm, object)
  if kind(object) ~= "table" then return type_of(object) == "table" and vm.dependencies:keys(object) or {} end
  local keys = {}
  for key in next, heap.fields(vm.path, object) do
    if not rawequal(key, METATABLE) then keys[#keys + 1] = key end
  end
  table.sort(keys, raw.precedes)
  return keys
end

---@param vm luar.Compilation
function raw.length(vm, object)
  if kind(object) ~= "table" then return vm.dependencies:length(object) end
  local fields = heap.fields(vm.path, object)
  local function up_to(last)
    if kind(fields[last]) ~= "choice" then return last end
    local absent = values.is(vm.graph, fields[last], "nil")
    return absent == Graph.FALSE and last or values.choose(vm.graph, absent, up_to(last - 1), last)
  end
  return up_to(#fields)
end

local function number_keys(vm, objects)
  local keys, seen = {}, {}
  for i = 1, objects.n do
    for _, key in ipairs(raw.keys(vm, objects[i])) do
      if type(key) == "number" and not seen[key] then keys[#keys + 1], seen[key] = key, true end
    end
  end
  table.sort(keys)
  return keys
end

local function are_dense(keys)
  for _, key in ipairs(keys) do
    if math.type(key) == "float" or key < -MAX_ITEMS or key > MAX_ITEMS then return false end
  end
  return #keys > 0 and keys[#keys] - keys[1] < 4 * #keys
end

--- The mask of where a key is one of the integers from `first` to `last`.
local function is_in_range(graph, key, first, last)
  local nearest = graph:apply("max", graph:float(first), graph:apply("min", graph:float(last), key.float))
  if key.is_integer ~= Graph.TRUE then nearest = graph:apply("floor", nearest) end
  return graph:apply("equal", nearest, key.float)
end

--- Returns a list of keys and a node for the place of `key` in it, from 0; or just past it, for any other.
local function find_column(graph, keys, key)
  if not are_dense(keys) then
    local column = graph:float(#keys)
    for i, candidate in ipairs(keys) do
      local matches = numbers.equal(graph, key, numbers.lift(graph, candidate))
      column = graph:apply("select", matches, graph:float(i - 1), column)
    end
    return keys, column
  end
  local first, last, range = keys[1], keys[#keys], {}
  for i = first, last do range[#range + 1] = i end
  local found = is_in_range(graph, key, first, last)
  local place = graph:apply("subtract", key.float, graph:float(first))
  return range, graph:apply("select", found, place, graph:float(#range))
end

local function refuse_if_too_many(vm, count)
  if count <= MAX_ITEMS then return false end
  vm:refuse(("a computed index can choose among at most %d items; use an image"):format(MAX_ITEMS))
  return true
end

--- Nothing unless the tables are the user's arrays of numbers, of one layout, and large enough together.
--- The second result is the place of each table among them, from 0.
local function pack_rows(vm, rows, otherwise)
  if rows.n > MAX_PACKED_ROWS then return nil end
  local packed, places, layout = {}, {}, nil
  for i = 1, rows.n do
    local row = rows[i]
    local is_list = type(row) == "table" and not kind(row)
    if is_list and (rawlen(row) * rows.n < FEWEST_PACKED_ITEMS or otherwise(row) ~= nil) then return nil end
    if is_list or arrays.is_native(row) then
      local array = vm.parameters:read(row, arrays.pack, vm.dependencies:query(row, arrays.pack))
      local own_layout = array and vm.parameters:assume(arrays.layout, array)
      if not array or layout and own_layout ~= layout then return nil end
      layout, places[row], packed[#packed + 1] = own_layout, #packed, array
    elseif row ~= nil then
      return nil
    end
  end
  return layout and packed, places
end

local function get_packed(vm, objects, key, packed, places, otherwise)
  local graph, first, width = vm.graph, packed[1].first, #packed[1].float // 4
  if refuse_if_too_many(vm, #packed * width) then return end
  local start = values.map(graph, objects, function(row) return (places[row] or 0) * width - first + 0.0 end)
  local item = arrays.lookup(graph, packed, graph:apply("add", numbers.lift(graph, start).float, key.float))
  local found = values.choose(graph, is_in_range(graph, key, first, first + width - 1), item, nil)
  return values.choose(graph, values.is(graph, objects, "nil"), otherwise(nil), found)
end

--- Reads at a number that varies. All the tables that `objects` can be are laid end to end, so that one
--- look-up serves a table of tables.
---@param vm luar.Compilation
---@param key luar.VaryingNumber
---@param otherwise fun(object: any): any what stands for an absent key
function raw.get_computed(vm, objects, key, otherwise)
  local graph, rows = vm.graph, values.alternatives(objects)
  local packed, places = pack_rows(vm, rows, otherwise)
  if packed then return get_packed(vm, objects, key, packed, places, otherwise) end
  for i = 1, rows.n do
    if arrays.is_native(rows[i]) then
      return vm:refuse(("a computed index takes arrays of one kind, with 1 to %d numbers"):format(MAX_ITEMS))
    end
  end
  local keys, column = find_column(graph, number_keys(vm, rows), key)
  local width, items, starts = #keys + 1, {}, {}
  if refuse_if_too_many(vm, rows.n * width) then return end
  for row = 1, rows.n do
    local object, start = rows[row], (row - 1) * width
    local absent = otherwise(object)
    local function or_absent(item) return item == nil and absent or item end
    for i = 1, width do items[start + i] = values.map(graph, raw.get(vm, object, keys[i]), or_absent) end
    starts[values.key(object)] = start + 0.0
  end
  local start = values.map(graph, objects, function(object) return starts[values.key(object)] end)
  local index = graph:apply("add", numbers.lift(graph, start).float, column)
  return values.pick(graph, index, items, rows.n * width)
end

local function set_computed(vm, object, key, value)
  local frame = vm.frames[#vm.frames]
  local instruction = frame.prototype.code[frame.pc]
  -- If the index varies only because the loop is rolled, unroll it instead, so that it can add keys.
  if vm.may_unroll and not vm.computed_writes[instruction] then return vm:refuse("the loop fills a table") end
  vm.computed_writes[instruction] = true
  vm.parameters:need_exact_bounds()
  local graph, keys, written = vm.graph, number_keys(vm, { n = 1, object }), Graph.FALSE
  for new_key = 1, key.bound <= MAX_NEW_KEYS and math.floor(key.bound) or 0 do
    if raw.get(vm, object, new_key) == nil then keys[#keys + 1] = new_key end
  end
  for _, candidate in ipairs(keys) do
    local matches = numbers.equal(graph, key, numbers.lift(graph, candidate))
    local chosen = values.choose(graph, matches, value, raw.get(vm, object, candidate))
    heap.write(vm.path, object, candidate, chosen)
    written = masks.either(graph, written, matches)
  end
  vm:fail_where(masks.invert(graph, written), "a computed index cannot add to a table; fill the table first")
end

--- The object is one table, and the key is plain or a number.
---@param vm luar.Compilation
function raw.set(vm, object, key, value)
  if kind(object) ~= "table" then
    vm:refuse("a compiled function cannot change a global or a table from outside it; use a local one")
  elseif object.is_copy then
    vm:refuse("cannot change a table that a loop has passed on under two names; make a new table")
  elseif kind(key) == "number" then
    set_computed(vm, object, key, value)
  elseif key == nil or type(key) == "number" and key ~= key then
    vm:fail("table index is " .. (key and "NaN" or "nil"))
  else
    heap.write(vm.path, object, key, value)
  end
end

return raw
