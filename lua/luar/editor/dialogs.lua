--- The editor's questions. Each puts a function in `app.dialog`, which shows until it is answered or closed.
local levels_near = require "luar.level.nearby"

local WIDTH, LIST_HEIGHT = 440, 160

local dialogs = {}

--- `contents` may give what is to be done once the dialog has gone.
local function show(app, title, contents, closed)
  function app.dialog(ui)
    local action
    local is_open = ui:window(title, { modal = true, width = WIDTH }, function()
      action = contents(ui) or action
    end)
    if is_open and not action then return end
    app.dialog = nil
    action = action or closed
    if action then app:attempt(action) end
  end
end

local function nothing() end

---@alias luar.editor.Answer { [1]: string, [2]: function? }

--- The keyboard starts at the primary button, or else in the first field.
local function buttons(ui, answers, primary)
  local chosen
  ui:row(#answers, function()
    for i, answer in ipairs(answers) do
      if ui:button(answer[1], { primary = i == primary }) then chosen = answer[2] or nothing end
    end
  end)
  return chosen
end

--- The first answer is the safe one, and Escape gives the last.
---@param app luar.Editor
---@param title string
---@param text string
---@param answers luar.editor.Answer[]
function dialogs.ask(app, title, text, answers)
  show(app, title, function(ui)
    ui:text(text)
    return buttons(ui, answers, 1)
  end, answers[#answers][2])
end

local function path_in(folder, typed)
  local name = typed:match("^%s*(.-)%s*$")
  if name:find("^~/") then return (os.getenv("HOME") or "~") .. name:sub(2) end
  return name:find("^/") and name or folder .. name
end

--- Asks for the name of a file, which starts from the folder unless it is a full path.
---@param app luar.Editor
---@param fields { verb: string, folder: string, name: string, lists: boolean?, take: fun(path: string) }
function dialogs.file(app, fields)
  local typed, listed = fields.name, fields.lists and levels_near(fields.folder) or {}
  show(app, fields.verb .. " a level", function(ui)
    local chosen, entered, dropped, _
    if fields.folder ~= "" then ui:text("In " .. fields.folder, { tone = "dim" }) end
    typed, _, entered, dropped = ui:field("File", typed)
    local function take() fields.take(chosen and fields.folder .. chosen or path_in(fields.folder, typed)) end
    local function list()
      for _, name in ipairs(listed) do chosen = ui:button(name) and name or chosen end
    end
    if #listed > 6 then ui:scroll("levels", LIST_HEIGHT, list) else list() end
    local action = buttons(ui, { { fields.verb, take }, { "Cancel" } }) or (chosen or entered) and take
    return dropped and nothing or (action ~= take or chosen or typed:find("%S")) and action
  end)
end

return dialogs
