--- The panel down the left side.
local Form = require "luar.editor.form"
local commands = require "luar.editor.commands"
local properties = require "luar.editor.properties"
local settings = require "luar.editor.settings"

local WIDTH = 256
local VIEW_SETTINGS = { "snap", "grid", "flow", "spacing", "rays" }
local BUTTONS = { "new", "open", "save", "undo", "redo", "walk" }

local function titled(name)
  return (name:gsub("^%l", string.upper))
end

local function show_material(model, ui)
  ui:row(3, function()
    for _, material in ipairs(settings.MATERIALS) do
      if ui:button(material, { selected = material == model.settings.material }) then
        model:choose_material(material)
      end
    end
  end)
  model.settings.color = Form.swatch(ui, "Colour", model.settings.color)
end

local function show_setting(model, ui, key)
  if key == "material" then return show_material(model, ui) end
  local setting, value = model.toolbox.settings[key], model.settings[key]
  local label = setting.label or titled(key)
  if type(value) == "boolean" then
    model.settings[key] = ui:checkbox(label, value)
  else
    model.settings[key] = ui:stepper(label, value, {
      min = setting.min, max = setting.max, step = setting.step,
      integer = setting.integer, names = setting.names,
    })
  end
end

local function show_tools(app, ui)
  local model = app.model
  ui:row(3, function()
    for _, tool in ipairs(model.toolbox.tools) do
      if ui:button(titled(tool.name), { selected = tool == model.tool }) then
        model:choose_tool(tool)
        app:dismiss()
      end
    end
  end)
end

local function show_selection_buttons(app, ui)
  ui:row(2, function()
    if ui:button("Duplicate") then app:attempt(commands.perform, app, "duplicate") end
    if ui:button("Delete") then app:attempt(commands.perform, app, "erase_selection") end
  end)
end

---@param app luar.Editor
---@param ui luar.Ui
return function(app, ui)
  local model = app.model
  ui:panel("editor", { dock = "left", width = WIDTH }, function()
    ui:row(3, function()
      for _, name in ipairs(BUTTONS) do
        if ui:button(titled(name)) then app:attempt(commands.perform, app, name) end
      end
    end)
    ui:separator()
    show_tools(app, ui)
    if model.tool.settings[1] then ui:separator() end
    for _, key in ipairs(model.tool.settings) do show_setting(model, ui, key) end
    properties.selection(app, ui)
    if model.selection then show_selection_buttons(app, ui) end
    ui:separator()
    for _, key in ipairs(VIEW_SETTINGS) do show_setting(model, ui, key) end
    ui:section("Sky and fog", { open = false }, function() properties.world(app, ui) end)
  end)
  if not ui:is_held() then app.held_revision = nil end
end
