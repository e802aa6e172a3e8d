--- What `luar view` lays over the picture: the parameters, what was clicked, and what went wrong.
local problem_panel = require "luar.viewers.problem_panel"

local PARAMS_WIDTH = 272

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

local function list_params(app, ui)
  local param_set = app.param_set
  for _, declared in ipairs(param_set.declared) do
    local value, changed = WIDGETS[declared.kind](ui, declared, declared.value)
    if changed then declared.value, param_set.chosen[declared.name], app.needs_reload = value, value, true end
  end
  if (next(param_set.chosen) or next(param_set.typed)) and ui:button("Reset") then
    param_set.chosen, param_set.typed, app.needs_reload = {}, {}, true
  end
end

--- To about a thousandth of `size`, and never as "-0".
local function written(vector, size)
  local format, words = "%." .. math.max(0, math.min(3 - math.floor(math.log(size, 10)), 12)) .. "f", {}
  for i, number in ipairs{ vector:unpack() } do words[i] = format:format(number):gsub("^%-([0.]+)$", "%1") end
  return table.concat(words, ", ")
end

local function describe_hit(app, ui)
  local hit, viewport = app.hit, app:viewport()
  local size = math.max(hit.distance, 1e-12)
  ui:pair("Position", written(hit.position, size))
  ui:pair("Normal", written(hit.normal, 1))
  ui:pair("Distance", ("%.4g"):format(hit.distance))
  ui:separator()
  ui:pair("Eye", written(viewport.position, size))
  ui:pair("Target", written(viewport.target, size))
end

---@param app luar.Viewer
return function(app, ui)
  local shows_params = app.param_set.declared[1] and not app.hides_params
  if shows_params then
    ui:panel("params", { title = "Parameters", anchor = "top_right", width = PARAMS_WIDTH }, function()
      list_params(app, ui)
    end)
  end
  if app.hit then
    ui:panel("hit", { title = "Node " .. app.hit_node, anchor = "bottom_left", width = 296 }, function()
      describe_hit(app, ui)
    end)
  end
  problem_panel(ui, app.problem, shows_params and PARAMS_WIDTH or nil)
end
