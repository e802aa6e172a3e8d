--- Everything that a key or a button does, by name, and the keys for them.
local file_commands = require "luar.editor.file_commands"
local settings = require "luar.editor.settings"

local EIGHTH = 45

---@type table<string, fun(app: luar.Editor, bench: luar.editor.Model)>
local ACTIONS = {
  new = file_commands.new, open = file_commands.open, save = file_commands.save,
  save_as = file_commands.save_as,
}

local function step_tool(model, by)
  local tools = model.toolbox.tools
  for i, tool in ipairs(tools) do
    if tool == model.tool then return model:choose_tool(tools[(i + by - 1) % #tools + 1]) end
  end
end

function ACTIONS.next_tool(_, model) step_tool(model, 1) end

function ACTIONS.previous_tool(_, model) step_tool(model, -1) end

function ACTIONS.next_material(app, model)
  model:choose_material(settings.material_after(model.settings.material))
  app:notify("Material: " .. model.settings.material)
end

function ACTIONS.toggle_snap(app, model)
  model.settings.snap = not model.settings.snap
  app:notify(model.settings.snap and "Snapping is on" or "Snapping is off")
end

function ACTIONS.turn(_, model)
  local thing = model.cursor and model.cursor.thing
  if not thing or thing.key ~= "blocks" or thing.entry.shape == "plane" then return end
  local degrees = (math.deg(thing.entry.yaw) * 100 + 0.5) // 1 / 100
  model:change("turn", function(draft) draft:alter(thing, { yaw = math.rad((degrees + EIGHTH) % 360) }) end)
end

function ACTIONS.set_spawn(_, model) model:use(model:find_tool("spawn") --[[@as luar.editor.Tool]]) end

function ACTIONS.cancel_or_erase(_, model)
  if not model.anchor then model:use(model:find_tool("erase") --[[@as luar.editor.Tool]]) end
  model.anchor = nil
end

function ACTIONS.erase_selection(_, model)
  if model.selection then model:change("erase", function(draft) draft:remove(model.selection) end) end
end

function ACTIONS.undo(app, model)
  local name = model:undo()
  app:notify(name and "Undid " .. name or "Nothing to undo")
end

function ACTIONS.redo(app, model)
  local name = model:redo()
  app:notify(name and "Redid " .. name or "Nothing to redo")
end

function ACTIONS.walk(app) app:toggle_walking() end

local KEYS = {
  tab = "next_tool", ["shift+tab"] = "previous_tool", m = "next_material", g = "toggle_snap", r = "turn",
  p = "set_spawn", delete = "erase_selection", t = "walk",
  u = "undo", ["ctrl+z"] = "undo", ["ctrl+y"] = "redo", ["ctrl+shift+z"] = "redo",
  n = "new", ["ctrl+o"] = "open", ["ctrl+s"] = "save", ["ctrl+shift+s"] = "save_as", f2 = "save_as",
}
local REPEATING = { undo = true, redo = true }

for place = 1, 10 do
  KEYS[tostring(place % 10)] = "tool_" .. place
  ACTIONS["tool_" .. place] = function(_, model) model:choose_tool(model.toolbox.tools[place]) end
end

local commands = {
  HELP = {
    { "Click", "Anchor, then build" },
    { "Right click", "Cancel, or erase" },
    { "1 to 9, 0, Tab", "Tool" },
    { "M", "Material" },
    { "R", "Turn the block" },
    { "G", "Snapping" },
    { "P", "Set the spawn" },
    { "Delete", "Erase the selection" },
    { "W A S D, wheel", "Fly" },
    { "Space, C", "Rise, sink" },
    { "Arrows, right drag", "Look" },
    { "T", "Walk the level" },
    { "U, Ctrl+Z, Ctrl+Y", "Undo, undo, redo" },
    { "N, Ctrl+O", "New, open" },
    { "Ctrl+S, F2", "Save, save as" },
  },
}

---@param app luar.Editor
---@param name string
function commands.perform(app, name)
  ACTIONS[name](app, app.model)
end

--- Returns whether the key is one of the editor's.
---@param app luar.Editor
---@param event luar.AppEvent
---@return boolean
function commands.press(app, event)
  local ctrl = event.ctrl and "ctrl+" or ""
  local name = event.shift and KEYS[ctrl .. "shift+" .. event.key] or KEYS[ctrl .. event.key]
  if name and (REPEATING[name] or not event.repeated) then commands.perform(app, name) end
  return name ~= nil
end

return commands
