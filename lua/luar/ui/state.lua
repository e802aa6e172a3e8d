--- What widgets remember between frames: a tree keyed by labels, from which widgets that were not shown are
--- removed.
local state = {}

--- Input reaches a widget's state at once, through its class, and the widget reports it when next called.
---@class luar.ui.State
---@field press? fun(self: luar.ui.State, ui: luar.Ui, x: number, y: number)
---@field drag? fun(self: luar.ui.State, ui: luar.Ui, x: number, y: number)
---@field hover? fun(self: luar.ui.State, ui: luar.Ui)
---@field activate? fun(self: luar.ui.State, ui: luar.Ui) a whole click, Enter or Space
---@field key? fun(self: luar.ui.State, ui: luar.Ui, key: string): boolean?
---@field [string] any

--- The metatable for one kind of state.
---@param fields table
---@return table
function state.class(fields)
  fields.__index = fields
  return fields
end

state.Plain = state.class{}

--- Makes the state's children count as not shown, until they are asked for again.
---@param parent luar.ui.State
function state.restart(parent)
  parent.pass = parent.pass + 1
end

---@param class table
---@return luar.ui.State
function state.new(class)
  return setmetatable({ pass = 0 }, class)
end

local function drop(gone)
  gone.gone = true
  for _, siblings in pairs(gone.children or {}) do
    for _, child in ipairs(siblings) do drop(child) end
  end
end

--- The child of that name. Children of one name are told apart by their order.
---@param parent luar.ui.State
---@param name any
---@param class table
---@return luar.ui.State
function state.child(parent, name, class)
  local children = parent.children or {}
  local siblings = children[name] or {}
  parent.children, children[name] = children, siblings
  local index = siblings.pass == parent.pass and siblings.used + 1 or 1
  siblings.pass, siblings.used = parent.pass, index
  local child = siblings[index]
  if getmetatable(child) ~= class then
    if child then drop(child) end
    child = state.new(class)
    siblings[index] = child
  end
  child.pass = child.pass + 1
  return child
end

--- Drops whatever was not asked for since its parent was, and marks it `gone`.
---@param parent luar.ui.State
function state.sweep(parent)
  for name, siblings in pairs(parent.children) do
    local used = siblings.pass == parent.pass and siblings.used or 0
    for index = #siblings, 1, -1 do
      local child = siblings[index]
      if index > used then
        drop(child)
        siblings[index] = nil
      elseif child.children then
        state.sweep(child)
      end
    end
    if used == 0 then parent.children[name] = nil end
  end
end

--- Reads a field that input has set, and clears it.
---@param owner luar.ui.State
---@param field string
---@return any
function state.take(owner, field)
  local value = owner[field]
  owner[field] = nil
  return value
end

return state
