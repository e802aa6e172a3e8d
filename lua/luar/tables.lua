--- What Lua's own `table` lacks.
local tables = {}

--- A new table with the fields of all of these. A later one wins.
---@param ... table
---@return table
function tables.merged(...)
  local merged = {}
  for _, fields in ipairs{ ... } do
    for name, value in pairs(fields) do merged[name] = value end
  end
  return merged
end

---@generic T
---@param map table<T, any>
---@return T[]
function tables.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

---@return integer?
function tables.index_of(list, item)
  for index = 1, #list do
    if list[index] == item then return index end
  end
end

--- Whether two lists have equal items.
---@return boolean
function tables.same_items(a, b)
  for index = 1, #a do
    if a[index] ~= b[index] then return false end
  end
  return #a == #b
end

return tables
