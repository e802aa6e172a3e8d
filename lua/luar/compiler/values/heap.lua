--- Paths through a function, and the tables that it makes as each path sees them.
---
--- A table is changed in place until the path that made it forks. After that, a path that writes to it keeps
--- its own copy of the fields, and the copies are joined when the paths are.
local Graph = require "luar.compiler.graph"
local masks = require "luar.compiler.values.masks"
local values = require "luar.compiler.values"

local heap = {}

--- The key of a table's metatable among its fields.
heap.METATABLE = {}

---@class luar.LocalTable
---@field fields table
---@field epoch table? of the path that may still change it in place
---@field serial integer the later it was made, the higher
---@field is_cell? boolean it holds a variable that closures share, as `value`
---@field is_copy? boolean it stands for a table that has another name too, so it may only be read

---@class luar.Path
---@field guard luar.GraphNode
---@field copies table<luar.LocalTable, table>
---@field epoch table<table, true> the copies that no other path sees
---@field readers table<any, function> see raw.read_each; valid until a table that they have read changes

local function copy(source)
  local result = {}
  for key, value in next, source do result[key] = value end
  return result
end
heap.copy = copy

---@return luar.Path
function heap.first_path()
  return { guard = Graph.TRUE, copies = {}, epoch = {}, readers = {} }
end

--- A path that starts with the same tables. The old one must not be written to again.
---@param path luar.Path
---@param guard luar.GraphNode
---@return luar.Path
function heap.fork(path, guard)
  return { guard = guard, copies = copy(path.copies), epoch = {}, readers = path.readers }
end

--- For reading only.
---@param path luar.Path
---@param object luar.LocalTable
---@return table
function heap.fields(path, object)
  return path.copies[object] or object.fields
end

---@param path luar.Path
---@param object luar.LocalTable
function heap.write(path, object, key, value)
  local fields = object.fields
  if object.epoch ~= path.epoch then
    fields = heap.fields(path, object)
    if not path.epoch[fields] then fields = copy(fields) end
    path.copies[object], path.epoch[fields], path.readers = fields, true, {}
  end
  fields[key] = value
end

--- Calls `visit(object, a_fields, b_fields)` for each table that two paths may see differently.
---@param a luar.Path
---@param b luar.Path
function heap.compare(a, b, visit)
  for object, fields in next, a.copies do
    if fields ~= b.copies[object] then visit(object, fields, heap.fields(b, object)) end
  end
  for object, fields in next, b.copies do
    if not a.copies[object] then visit(object, object.fields, fields) end
  end
end

--- Calls `visit(key, a_value, b_value)` for each key that either table has.
function heap.each_key(a, b, visit)
  for key, value in next, a do visit(key, value, b[key]) end
  for key, value in next, b do
    if a[key] == nil then visit(key, nil, value) end
  end
end

--- Returns the joined path, and a mask that is true on the first path and false on the second.
---@param graph luar.Graph
---@param a luar.Path
---@param b luar.Path
---@return luar.Path, luar.GraphNode
function heap.join(graph, a, b)
  local guard, mask = masks.unite(graph, a.guard, b.guard)
  local joined = heap.fork(a, guard)
  heap.compare(a, b, function(object, a_fields, b_fields)
    local fields = {}
    heap.each_key(a_fields, b_fields, function(key, yes, no)
      fields[key] = values.choose(graph, mask, yes, no)
    end)
    joined.copies[object], joined.readers = fields, {}
  end)
  return joined, mask
end

return heap
