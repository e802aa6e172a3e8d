--- Everything that a key or a button does, by name, and the keys for them.
local file_commands = require "luar.editor.file_commands"
local moving = require "luar.editor.moving"
local settings = require "luar.editor.settings"

local EIGHTH = 45
local LEAST_FLOOR_HALF = 3 -- metres
local NOUNS = { blocks = "block", lights = "lamp", water = "pool", spouts = "spout" }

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

local function describe(things)
  return #things == 1 and "the " .. NOUNS[things[1].key] or #things .. " things"
end

local function erase(app, model, things)
  model:change("erase", function(draft)
    for _, thing in ipairs(things) do draft:remove(thing) end
  end)
  app:notify(("Erased %s · U undoes that"):format(describe(things)))
end

local function is_floor(thing)
  local block = thing.key == "blocks" and thing.entry
  if not block or block.shape ~= "box" then return block and block.shape == "plane" end
  return math.min(block.half[1], block.half[3]) >= math.max(LEAST_FLOOR_HALF, 2 * block.half[2])
end

--- The right button also looks around, and a floor is under the pointer most of the time.
function ACTIONS.cancel_or_erase(app, model)
  local thing = not model.anchor and model.cursor and model.cursor.thing
  model.anchor = nil
  if thing and is_floor(thing) then return app:notify("A right click spares floors: use the Erase tool") end
  if thing then erase(app, model, { thing }) end
end

function ACTIONS.erase_selection(app, model)
  if model.selection then erase(app, model, model.selected) end
end

function ACTIONS.duplicate(app, model)
  local has_copied = moving.duplicate(model) > 0
  app:notify(has_copied and "Duplicated " .. describe(model.selected) or "Select a block, a lamp or a spout")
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
  p = "set_spawn", delete = "erase_selection", ["ctrl+d"] = "duplicate", t = "walk",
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
    { "Shift+click", "Select several" },
    { "Drag, Ctrl+drag", "Move or raise them" },
    { "Ctrl+D, Delete", "Duplicate, erase them" },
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
  app:dismiss()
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
