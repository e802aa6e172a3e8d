--- Changes a level in steps that can be undone and redone without limit. Entries are swapped, never altered,
--- so a step needs only the inverse of each of its edits.

--- With no `index`, sets `level[key]`. With one, takes out the entry there if `removes`, and puts `value` in.
---@class luar.editor.Edit
---@field key string
---@field index? integer
---@field removes? boolean
---@field value? any

---@alias luar.editor.Step { name: string, edits: luar.editor.Edit[] }

---@class luar.editor.History
---@field swapped table<luar.level.Block, boolean> which blocks have come and gone since it was emptied
---@field private level luar.Level
---@field private done luar.editor.Step[] each with the edits that undo it
---@field private undone luar.editor.Step[] each with the edits that redo it
local History = {}
History.__index = History

---@param level luar.Level
---@return luar.editor.History
function History.new(level)
  return setmetatable({ level = level, done = {}, undone = {}, swapped = {} }, History)
end

--- Returns the inverse.
local function apply(level, edit)
  local key, index = edit.key, edit.index
  local inverse = { key = key, index = index, removes = edit.value ~= nil }
  if index then
    inverse.value = edit.removes and table.remove(level[key], index) or nil
    if edit.value then table.insert(level[key], index, edit.value) end
  else
    inverse.value, level[key] = level[key], edit.value
  end
  return inverse
end

local function apply_all(self, edits)
  local inverses = {}
  for i, edit in ipairs(edits) do
    local inverse = apply(self.level, edit)
    if edit.key == "blocks" and inverse.value then self.swapped[inverse.value] = false end
    if edit.key == "blocks" and edit.value then self.swapped[edit.value] = true end
    inverses[#edits + 1 - i] = inverse
  end
  return inverses
end

---@param name string
---@param edits luar.editor.Edit[]
---@param joins? boolean it is undone together with the step before
function History:record(name, edits, joins)
  local inverses = apply_all(self, edits)
  local earlier = joins and table.remove(self.done)
  if earlier then table.move(earlier.edits, 1, #earlier.edits, #inverses + 1, inverses) end
  table.insert(self.done, { name = name, edits = inverses })
  self.undone = {}
end

local function revert(self, from, to)
  local step = table.remove(from)
  if not step then return nil end
  step.edits = apply_all(self, step.edits)
  table.insert(to, step)
  return step.name
end

---@return string? name of the step, if there was one
function History:undo()
  return revert(self, self.done, self.undone)
end

---@return string? name
function History:redo()
  return revert(self, self.undone, self.done)
end

--- A token for the current position in the history. It compares equal when undo or redo returns here.
---@return table
function History:place()
  return self.done[#self.done] or self
end

return History
