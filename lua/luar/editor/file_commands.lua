--- New, open, save, quit and recovery. None of them drops a change or replaces a file without asking.
local Document = require "luar.editor.document"
local core = require "luar.core"
local dialogs = require "luar.editor.dialogs"
local journal = require "luar.editor.journal"
local levels = require "luar.level"

local file_commands = {}

--- Runs the action, and shows a dialog if it fails.
local function run_or_report(app, title, action)
  local done, problem = pcall(action)
  if not done then dialogs.ask(app, title, tostring(problem), { { "OK" } }) end
  return done
end

--- With its last slash, and empty for the working folder.
local function folder_of(document)
  local folder = document.path and document.path:match("^.*/")
  return folder and core.real_path(folder) ~= core.real_path(".") and folder or ""
end

local function save_to(app, path, after)
  local document = app.model.document
  local function write()
    if not run_or_report(app, "Not saved", function() document:save(path) end) then return end
    app:notify("Saved " .. document:name())
    if after then after() end
  end
  if not document:would_overwrite(path) then return write() end
  local text = path == document.path and "%s has been changed by another program." or "%s exists already."
  dialogs.ask(app, "Replace the file?", text:format(path), {
    { "Save as", function() file_commands.save_as(app, nil, after) end }, { "Replace", write }, { "Cancel" },
  })
end

---@param app luar.Editor
---@param after? function for when it has been saved
function file_commands.save_as(app, _, after)
  local document = app.model.document
  dialogs.file(app, {
    verb = "Save", folder = folder_of(document), name = document.path and document:name() or "level.lvl",
    take = function(path) save_to(app, levels.with_extension(path), after) end,
  })
end

---@param app luar.Editor
---@param after? function for when it has been saved
function file_commands.save(app, _, after)
  local path = app.model.document.path
  if path then save_to(app, path, after) else file_commands.save_as(app, nil, after) end
end

local function confirm_discard(app, action)
  local document = app.model.document
  if not document:is_modified() then return action() end
  dialogs.ask(app, "Unsaved changes", ("%s has changes that are not saved."):format(document:name()), {
    { "Save", function() file_commands.save(app, nil, action) end }, { "Discard", action }, { "Cancel" },
  })
end

---@param app luar.Editor
function file_commands.new(app)
  confirm_discard(app, function() app:open_document(Document.new(app.journal_folder)) end)
end

---@param app luar.Editor
function file_commands.open(app)
  local function open(path)
    run_or_report(app, "Not opened", function()
      local document, problem = Document.open(app.journal_folder, levels.find(path))
      app:open_document(document or error(problem, 0))
    end)
  end
  dialogs.file(app, {
    verb = "Open", folder = folder_of(app.model.document), name = "", lists = true,
    take = function(path) confirm_discard(app, function() open(path) end) end,
  })
end

---@param app luar.Editor
function file_commands.quit(app)
  confirm_discard(app, function()
    app.model.document:discard()
    app:quit()
  end)
end

local function offer(app, orphans)
  local orphan = orphans[1]
  if not orphan then return end
  local function pass(by)
    return function()
      by(table.remove(orphans, 1).journal)
      offer(app, orphans)
    end
  end
  local function recover()
    table.remove(orphans, 1)
    run_or_report(app, "Not recovered", function()
      app:open_document(Document.recover(app.journal_folder, orphan))
    end)
    while orphans[1] do table.remove(orphans).journal:release() end
  end
  local records = orphan.records
  local text = ("An editor ended with changes to %s unsaved. The last was at %s.")
    :format(records[1].path or "an untitled level", os.date("%H:%M on %Y-%m-%d", records[#records].time))
  dialogs.ask(app, "Recover unsaved work?", text, {
    { "Recover", recover }, { "Discard", pass(orphan.journal.delete) },
    { "Later", pass(orphan.journal.release) },
  })
end

--- Offers to recover the journals of earlier editors, starting with any for the level that is open.
---@param app luar.Editor
function file_commands.offer_recovery(app)
  local own, others = {}, {}
  for _, orphan in ipairs(journal.orphans(app.journal_folder)) do
    table.insert(orphan.records[1].path == app.model.document.path and own or others, orphan)
  end
  offer(app, table.move(others, 1, #others, #own + 1, own))
end

return file_commands
