--- What `luar view` lays over the picture: its menus, the parameters, the chosen part, the time, and errors.
local commands = require "luar.viewers.scene.commands"
local draw_guides = require "luar.viewers.scene.guides"
local navigation = require "luar.viewers.scene.navigation"
local origins = require "luar.viewers.scene.origins"
local problem_panel = require "luar.viewers.problem_panel"
local tuned = require "luar.viewers.scene.tuned"

local PARAMS_WIDTH, MENUS_WIDTH, PART_WIDTH = 272, 296, 320
local MAX_LEVELS_SHOWN = 4
local OPEN_ENDED_FRAMES = 300 -- the scrubber of an animation with no length grows by this many

local WIDGETS = {}

function WIDGETS.number(ui, declared, value)
  local range = declared.range
  if range then
    return ui:slider(declared.name, value, { min = range[1], max = range[2], step = declared.step })
  end
  local magnitude = declared.default == 0 and 0 or math.floor(math.log(math.abs(declared.default), 10))
  return ui:stepper(declared.name, value, { step = declared.step or (10.0 ^ (magnitude - 1)) })
end

function WIDGETS.toggle(ui, declared, value)
  return ui:checkbox(declared.name, value)
end

function WIDGETS.color(ui, declared, value)
  return ui:swatch(declared.name, value)
end

function WIDGETS.choice(ui, declared, value)
  return ui:choice(declared.name, value, declared.choices)
end

--- A camera that frames the scene would jump with each change, so the user takes it as it is.
local function apply_params(app)
  if not app.document.camera.eye then navigation.take_camera(app) end
  app.needs_reload = true
end

local function list_params(app, ui)
  local values = app.values
  for _, declared in ipairs(app.document.param_set.declared) do
    local value, changed = WIDGETS[declared.kind](ui, declared, declared.value)
    if changed then
      declared.value, values.chosen[declared.name] = value, value
      apply_params(app)
    end
  end
  if (next(values.chosen) or next(values.typed)) and ui:button("Reset") then
    values.chosen, values.typed = {}, {}
    apply_params(app)
  end
end

local function show_command(app, ui, command)
  if not command.get then
    return ui:button(command.label, { shortcut = command.key:upper() }) and command.run(app)
  end
  local label, state = ("%s (%s)"):format(command.label, command.key:upper()), command.get(app)
  local value, changed
  if command.choices then
    value, changed = ui:choice(label, state, command.choices)
  elseif command.slider then
    value, changed = ui:slider(label, state, command.slider)
  else
    value, changed = ui:checkbox(label, state or false)
  end
  if changed then command.run(app, value) end
end

local function show_menus(app, ui)
  ui:row(#commands.MENUS, function()
    for _, menu in ipairs(commands.MENUS) do
      ui:menu(menu, function()
        for _, command in ipairs(commands.list) do
          if command.menu == menu then show_command(app, ui, command) end
        end
      end)
    end
  end)
  local settings = app.settings
  if settings.shows_grid and app.display.extent.min then
    ui:pair("Grid", tuned.number(app.display.extent.spacing))
  end
  if settings.section == "off" then return end
  local share, changed = ui:slider("Section " .. settings.section, settings.section_at, { step = 0.01 })
  if not changed then return end
  settings.section_at = share
  app.display:move_section()
  app:redraw()
end

--- By selection: its texts, which are read from the script's files.
local descriptions = setmetatable({}, { __mode = "k" })

local function describe(selection)
  local part = selection.part
  local min, max = part:shape():bounds()
  local size, origin = (max - min):length(), part:nearest_origin()
  local material, material_place = origins.describe_material(selection.material)
  local names = {}
  for i, level in ipairs(selection.parts) do names[i] = level:name() end
  local rows = { { "Kind", part:noun() .. (part.is_cutter and ", as a cutter" or "") } }
  rows[#rows + 1] = origin and { "Made at", origins.place(origin) }
  rows[#rows + 1] = { "Material", material }
  rows[#rows + 1] = material_place and { "", material_place }
  rows[#rows + 1] = { "Size", size < math.huge and tuned.vector(max - min, size + 1e-12, " × ") or "endless" }
  return { part = part, title = part:name(), names = names, rows = rows }
end

local function show_part(app, ui, selection, description)
  for _, row in ipairs(description.rows) do ui:pair(row[1], row[2]) end
  local hit = selection.hit
  ui:separator()
  ui:pair("Position", tuned.vector(hit.position, math.max(hit.distance, 1e-12)))
  ui:pair("Normal", tuned.vector(hit.normal, 1))
  ui:pair("Distance", ("%.4g"):format(hit.distance))
  ui:separator()
  local first = math.max(#selection.parts - MAX_LEVELS_SHOWN, 0) + 1
  ui:row(2, function()
    for i = first, #selection.parts > 1 and #selection.parts or 0 do
      local part = selection.parts[i]
      if ui:button(description.names[i], { selected = part == selection.part }) then selection.part = part end
    end
  end)
  ui:row(2, function()
    for _, command in ipairs{ commands.keys.z, commands.keys.i } do
      local is_on = command.get and command.get(app)
      if ui:button(command.label, { selected = is_on }) then commands.press(app, command) end
    end
  end)
end

local function show_time(app, ui)
  local frame, count = app.document:frame()
  local last = count or (frame // OPEN_ENDED_FRAMES + 1) * OPEN_ENDED_FRAMES
  ui:row({ 72, 40, 40, "fill" }, function()
    if ui:button(app.paused and "Play" or "Pause") then commands.keys.space.run(app, not app.paused) end
    if ui:button("<") then commands.keys[","].run(app) end
    if ui:button(">") then commands.keys["."].run(app) end
    local wanted, changed = ui:slider("", frame, { min = 1, max = math.max(last, 2), integer = true })
    if changed then app:show_frame(math.min(wanted, last)) end
  end)
end

---@param app luar.Viewer
---@param ui luar.Ui
return function(app, ui)
  if app.scene and not app.problem then draw_guides(app, ui) end
  local is_shown = app.scene and not app.hides_panels
  local shows_params = is_shown and app.document.param_set.declared[1]
  if is_shown and app.document.player then
    ui:panel("time", { dock = "bottom" }, function() show_time(app, ui) end)
  end
  if shows_params then
    ui:panel("params", { title = "Parameters", anchor = "top_right", width = PARAMS_WIDTH }, function()
      list_params(app, ui)
    end)
  end
  if is_shown and not app.problem and ui.width > MENUS_WIDTH + (shows_params and PARAMS_WIDTH or 0) + 48 then
    ui:panel("menus", { anchor = "top_left", width = MENUS_WIDTH }, function() show_menus(app, ui) end)
  end
  local selection = is_shown and not app.problem and app.selection
  if selection then
    local known = descriptions[selection]
    local description = known and known.part == selection.part and known or describe(selection)
    descriptions[selection] = description
    ui:panel("part", { title = description.title, anchor = "bottom_left", width = PART_WIDTH }, function()
      show_part(app, ui, selection, description)
    end)
  end
  problem_panel(ui, app.problem, shows_params and PARAMS_WIDTH or nil)
end
