--- New, open, save, quit and recovery. None of them drops a change or replaces a file without asking.
local Document = require "luar.editor.document"
local core = require "luar.core"
local dialogs = require "luar.editor.dialogs"
local journal = require "luar.editor.journal"
local levels = require "luar.level"

local filing = {}

--- Runs the action, or else says why it failed until the user has read it.
local function insist(app, title, action)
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
  local document = app.bench.document
  local function write()
    if not insist(app, "Not saved", function() document:save(path) end) then return end
    app:notify("Saved " .. document:name())
    if after then after() end
  end
  if not document:would_overwrite(path) then return write() end
  local text = path == document.path and "%s has been changed by another program." or "%s exists already."
  dialogs.ask(app, "Replace the file?", text:format(path), {
    { "Save as", function() filing.save_as(app, nil, after) end }, { "Replace", write }, { "Cancel" },
  })
end

---@param app luar.Editor
---@param after? function for when it has been saved
function filing.save_as(app, _, after)
  local document = app.bench.document
  dialogs.file(app, {
    verb = "Save", folder = folder_of(document), name = document.path and document:name() or "level.lvl",
    take = function(path) save_to(app, levels.with_extension(path), after) end,
  })
end

---@param app luar.Editor
---@param after? function for when it has been saved
function filing.save(app, _, after)
  local path = app.bench.document.path
  if path then save_to(app, path, after) else filing.save_as(app, nil, after) end
end

local function when_safe(app, action)
  local document = app.bench.document
  if not document:is_modified() then return action() end
  dialogs.ask(app, "Unsaved changes", ("%s has changes that are not saved."):format(document:name()), {
    { "Save", function() filing.save(app, nil, action) end }, { "Discard", action }, { "Cancel" },
  })
end

---@param app luar.Editor
function filing.new(app)
  when_safe(app, function() app:take_up(Document.new(app.journal_folder)) end)
end

---@param app luar.Editor
function filing.open(app)
  local function open(path)
    insist(app, "Not opened", function()
      local document, problem = Document.open(app.journal_folder, levels.find(path))
      app:take_up(document or error(problem, 0))
    end)
  end
  dialogs.file(app, {
    verb = "Open", folder = folder_of(app.bench.document), name = "", lists = true,
    take = function(path) when_safe(app, function() open(path) end) end,
  })
end

---@param app luar.Editor
function filing.quit(app)
  when_safe(app, function()
    app.bench.document:discard()
    app:quit()
  end)
end

local function offer(app, leftovers)
  local leftover = leftovers[1]
  if not leftover then return end
  local function pass(by)
    return function()
      by(table.remove(leftovers, 1).journal)
      offer(app, leftovers)
    end
  end
  local function recover()
    table.remove(leftovers, 1)
    insist(app, "Not recovered", function() app:take_up(Document.recover(app.journal_folder, leftover)) end)
    while leftovers[1] do table.remove(leftovers).journal:release() end
  end
  local records = leftover.records
  local text = ("An editor ended with changes to %s unsaved. The last was at %s.")
    :format(records[1].path or "an untitled level", os.date("%H:%M on %Y-%m-%d", records[#records].time))
  dialogs.ask(app, "Recover unsaved work?", text, {
    { "Recover", recover }, { "Discard", pass(leftover.journal.delete) },
    { "Later", pass(leftover.journal.release) },
  })
end

--- Offers what earlier editors left, starting with any for the level that is open.
---@param app luar.Editor
function filing.offer_recovery(app)
  local own, others = {}, {}
  for _, leftover in ipairs(journal.leftovers(app.journal_folder)) do
    table.insert(leftover.records[1].path == app.bench.document.path and own or others, leftover)
  end
  offer(app, table.move(others, 1, #others, #own + 1, own))
end

return filing
