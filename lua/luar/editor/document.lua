--- A level being edited: its file, its history, and the journal from which both can be rebuilt.
local History = require "luar.editor.history"
local core = require "luar.core"
local files = require "luar.files"
local journal = require "luar.editor.journal"
local levels = require "luar.level"
local references = require "luar.formats.references"
local serializer = require "luar.editor.serializer"

local STARTER = [[
iota 1
spawn 0 0 -6
ambient 4a5068
fog 0c1020 20 70
sky 060916 384876 0.35 0.4 1 dfe4ff 0.05
obj box 0 -0.25 0 24 0.25 24 0 1 0 6a7080 0 -1 0
light sun -0.5 1 -0.7 0.85 0.9 1 0.75
]]

---@class luar.editor.Document
---@field level luar.Level
---@field path? string
---@field warning? string why changes would not outlive a crash
---@field private history luar.editor.History
---@field private saved? table the place in the history that the file holds
---@field private stamp string of the file, as last read or written
---@field private base table the first record of the journal: the level that the history starts from
---@field private log string[] the other records
---@field private journal_folder string
---@field private journal? luar.editor.Journal
local Document = {}
Document.__index = Document

local function text_of(source)
  local pieces = { source.mark }
  for i, text in ipairs(source.texts) do pieces[i + 1] = text .. source.endings[i] end
  return table.concat(pieces)
end

local function absolute(path)
  return files.absolute(path) or path
end

local function start(level, path, journal_folder)
  local history = History.new(level)
  path = path and absolute(path)
  level.folder = level.folder and core.real_path(level.folder)
  return setmetatable({
    level = level, path = path, history = history, saved = history:place(),
    stamp = path and core.file_stamp(path) or "", journal_folder = journal_folder,
    base = { text = text_of(level.source), folder = level.folder }, log = {},
  }, Document)
end

--- A floor under the moon.
---@param journal_folder string
---@param path? string where it is to be saved
---@return luar.editor.Document
function Document.new(journal_folder, path)
  return start(assert(levels.parse(STARTER)), path, journal_folder)
end

---@param journal_folder string
---@param path string
---@return luar.editor.Document?, string?
function Document.open(journal_folder, path)
  local level, problem = levels.read(path)
  if not level then return nil, problem end
  return (start(level, path, journal_folder))
end

---@return string
function Document:name()
  return self.path and files.name_of(self.path) or "untitled"
end

---@return boolean
function Document:is_modified()
  return self.history:place() ~= self.saved
end

--- Forgets the journal, as when the user chooses to lose the changes.
function Document:discard()
  if self.journal then self.journal:delete() end
  self.journal, self.warning = nil, nil
end

--- Leaves any unsaved work for the next editor to offer.
function Document:close()
  if self.journal then self.journal:release() end
  self.journal = nil
end

--- The old journal is deleted only once the new one is complete.
local function rewrite_journal(self)
  self.base.path, self.base.stamp = self.path, self.stamp
  local written, fresh, failure = nil, journal.create(self.journal_folder)
  if fresh then written, failure = fresh:append(serializer.pack(self.base) .. table.concat(self.log)) end
  if written then
    self:discard()
    self.journal = fresh
  else
    if fresh then fresh:delete() end
    self.warning = "Changes will not outlive a crash: " .. failure
  end
end

local function append_to_journal(self)
  if not self:is_modified() then return self:discard() end
  local is_kept = self.journal and not self.warning and self.journal:append(self.log[#self.log])
  if not is_kept then rewrite_journal(self) end
end

--- A record is the name of a method of the history, and its arguments.
local function apply_record(self, record)
  local result = self.history[record[1]](self.history, record[2], record[3], record[4])
  table.insert(self.log, serializer.pack(record))
  return result
end

local function perform(self, method, name, edits, joins)
  local result = apply_record(self, { method, name, edits, joins, time = os.time() })
  append_to_journal(self)
  return result
end

---@param name string
---@param edits luar.editor.Edit[]
---@param joins? boolean it is undone together with the change before
function Document:change(name, edits, joins)
  perform(self, "record", name, edits, joins)
end

---@return string? name of what was undone
function Document:undo()
  return perform(self, "undo")
end

---@return string? name of what was redone
function Document:redo()
  return perform(self, "redo")
end

--- The blocks that have come (true) and gone (false) since this was last called.
---@return table<luar.level.Block, boolean>
function Document:take_swapped()
  local swapped = self.history.swapped
  self.history.swapped = {}
  return swapped
end

--- Whether saving there would replace something that this editor has not seen.
---@param path string
---@return boolean
function Document:would_overwrite(path)
  local stamp = core.file_stamp(path)
  return stamp ~= "" and (absolute(path) ~= self.path or stamp ~= self.stamp)
end

--- When saving to another folder, meshes that are not found from there get absolute paths.
local function rebase_mesh_paths(self, folder)
  local edits = {}
  for index, mesh in ipairs(self.level.meshes) do
    local found = references.find(self.level.folder or ".", mesh.path)
    if found and core.real_path(found) ~= core.real_path(references.find(folder, mesh.path) or "") then
      local value = { path = core.real_path(found), line = mesh.line }
      table.insert(edits, { key = "meshes", index = index, removes = true, value = value })
    end
  end
  if edits[1] then self:change("paths of meshes", edits) end
end

--- Writes the whole file, or raises an error and leaves it as it was.
---@param path string
function Document:save(path)
  path = absolute(path)
  rebase_mesh_paths(self, files.folder_of(path))
  levels.write(path, self.level)
  self.path, self.stamp, self.saved = path, core.file_stamp(path), self.history:place()
  self:discard()
end

--- Rebuilds the work in a journal, with all its steps to undo.
---@param journal_folder string
---@param orphan luar.editor.OrphanedJournal
---@return luar.editor.Document
function Document.recover(journal_folder, orphan)
  local base = orphan.records[1]
  local level = assert(levels.parse(base.text, orphan.journal.path))
  level.folder = base.folder
  local self = start(level, base.path, journal_folder)
  for i = 2, #orphan.records do apply_record(self, orphan.records[i]) end
  self.stamp, self.saved, self.journal = base.stamp, nil, orphan.journal
  rewrite_journal(self)
  return self
end

return Document
