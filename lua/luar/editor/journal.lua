--- Unsaved work on disk: a file that gains a record with each change. Its editor holds a lock on it, which
--- the system drops however that editor ends, so a journal with no lock is one that was left behind.
local core = require "luar.core"
local files = require "luar.files"
local serializer = require "luar.editor.serializer"

local SUFFIX = ".journal"

---@class luar.editor.Journal
---@field path string
---@field package file file*
local Journal = {}
Journal.__index = Journal

---@return boolean?, string?
function Journal:append(bytes)
  local written, failure = self.file:write(bytes)
  if not written then return nil, failure end
  local flushed, cause = self.file:flush()
  if not flushed then return nil, cause end
  return core.sync(self.path)
end

--- Leaves it for the next editor.
function Journal:release()
  self.file:close()
end

function Journal:delete()
  os.remove(self.path)
  self:release()
end

local journal = {}

---@return luar.editor.Journal?, string?
local function claim(path, mode)
  local file, failure = io.open(path, mode)
  if not file then return nil, failure end
  if core.lock_file(file) then return setmetatable({ path = path, file = file }, Journal), nil end
  file:close()
  return nil, path .. " is in use"
end

---@param folder string which is made if need be
---@return luar.editor.Journal?, string?
function journal.create(folder)
  local made, problem = files.make_folders_for(folder .. "/", true)
  if not made then return nil, problem end
  local claimed, failure = claim(("%s/%d-%.0f%s"):format(folder, os.time(), core.clock() * 1e9, SUFFIX), "ab")
  core.sync(folder)
  return claimed, failure
end

---@alias luar.editor.OrphanedJournal { journal: luar.editor.Journal, records: table[] }

--- Claims the journals that no running editor has, newest first.
---@param folder string
---@return luar.editor.OrphanedJournal[]
function journal.orphans(folder)
  local names, found = core.list_folder(folder), {}
  table.sort(names, function(a, b) return a > b end)
  for _, name in ipairs(names) do
    local claimed = name:sub(-#SUFFIX) == SUFFIX and claim(folder .. "/" .. name, "rb")
    local records = claimed and serializer.unpack_all(claimed.file:read("a") or "") or {}
    if records[2] then
      table.insert(found, { journal = claimed, records = records })
    elseif claimed then
      claimed:release()
    end
  end
  return found
end

return journal
