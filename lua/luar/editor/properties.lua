--- The panel's part for what is selected, and for the sky and air of the level itself.
local Form = require "luar.editor.form"
local flags = require "luar.level.flags"
local settings = require "luar.editor.settings"

local XYZ, SIZES = { "X", "Y", "Z" }, { "Size X", "Size Y", "Size Z" }
local PLACE, DIRECTION, AMOUNT = { step = 0.25 }, { step = 0.1 }, { step = 0.1, min = 0 }
local SIZE, DISTANCE = { step = 0.25, min = 0.01, scale = 2 }, { step = 2, min = 0 }
local TURN = { step = 15, min = -360, max = 360, scale = math.deg(1) }
local MOON = { moon = { 0.35, 0.4, 1 }, moon_color = "#dfe4ff", moon_radius = 0.05 }
local NO_MOON = { moon = false, moon_color = false, moon_radius = false }

local TITLES = { blocks = "Block", lights = "Lamp", water = "Pool", spouts = "Spout" }

--- By the level's key.
---@type table<string, fun(form: luar.editor.Form)>
local FORMS = {}

function FORMS.blocks(form)
  local block = form.entry
  form:numbers(XYZ, "position", PLACE)
  if block.shape == "plane" then
    form:numbers({ "Normal X", "Normal Y", "Normal Z" }, "axis", DIRECTION)
  else
    form:numbers(block.shape == "sphere" and { "Size" } or SIZES, "half", SIZE)
    form:number("Turn", "yaw", TURN)
  end
  form:color()
  local material, changed = form.ui:choice("Material", flags.material_of(block.flags), settings.MATERIALS)
  if changed then form.fields.flags = flags.BY_MATERIAL[material] end
  form:choice("Shape", "shape", { "box", "sphere", "plane", "mesh" })
end

function FORMS.lights(form)
  form:numbers(XYZ, "position", form.entry.kind == "sun" and DIRECTION or PLACE)
  form:number("Power", "intensity", AMOUNT)
  form:color()
  form:choice("Kind", "kind", { "point", "sun" })
end

function FORMS.water(form)
  for _, key in ipairs{ "x0", "z0", "x1", "z1" } do form:number(key:upper(), key, PLACE) end
  form:number("Level", "level", { step = 0.05 })
  form:number("Ripples", "spacing", { step = 0.05, min = 0.05 })
  form:number("Heat", "heat", AMOUNT)
end

function FORMS.spouts(form)
  form:numbers(XYZ, "position", PLACE)
  form:number("Rate", "rate", AMOUNT)
end

function FORMS.sky(form)
  form:tint("Sky", "top")
  form:tint("Horizon", "horizon")
  local has_moon, changed = form.ui:checkbox("Moon", form.entry.moon ~= nil)
  if changed then form.fields = has_moon and MOON or NO_MOON end
  if changed or not has_moon then return end
  form:numbers({ "Moon X", "Moon Y", "Moon Z" }, "moon", DIRECTION)
  form:number("Moon size", "moon_radius", { step = 0.5, min = 0, max = 90, scale = math.deg(2) })
  form:tint("Moonlight", "moon_color")
end

function FORMS.fog(form)
  form:tint("Fog", "color")
  form:number("Fog start", "start", DISTANCE)
  form:number("Fog range", "range", DISTANCE)
end

--- All that one drag or one held button changes is one step to undo.
local function alter(app, ui, thing, fields)
  local model = app.model
  local joins = app.held_revision == model.revision
  local function build(draft) draft:alter(thing, fields) end
  local done = app:attempt(model.change, model, "a property", build, joins)
  if done and ui:is_held() then app.held_revision = model.revision end
end

local function show_form(app, ui, thing)
  local form = Form.new(ui, thing.entry)
  ui:group(thing.key, function() FORMS[thing.key](form) end)
  if next(form.fields) then alter(app, ui, thing, form.fields) end
end

local function add_spout(draft)
  local pool = draft.level.water
  local mouth = { (pool.x0 + pool.x1) / 2, pool.level + 2, (pool.z0 + pool.z1) / 2 }
  draft:add("spouts", { position = mouth, rate = 0.8 })
end

local properties = {}

---@param app luar.Editor
---@param ui luar.Ui
function properties.selection(app, ui)
  local thing = app.model.selection
  if not thing or not TITLES[thing.key] then return end
  if app.model.selected[2] then return ui:heading(#app.model.selected .. " selected") end
  ui:heading(TITLES[thing.key])
  show_form(app, ui, thing)
  if thing.key == "water" and ui:button("Add a spout") then app.model:change("spout", add_spout) end
end

---@param app luar.Editor
---@param ui luar.Ui
function properties.world(app, ui)
  local level = app.model.document.level
  local ambient = Form.swatch(ui, "Ambient", level.ambient)
  if ambient ~= level.ambient then alter(app, ui, { key = "ambient", entry = level.ambient }, ambient) end
  show_form(app, ui, { key = "sky", entry = level.sky })
  show_form(app, ui, { key = "fog", entry = level.fog })
end

return properties
