--- What the user has tuned in the viewer, as Lua for the file and as a command.
local Studio = require "luar.studio"
local files = require "luar.files"

local tuned = {}

--- To about a thousandth of `size`, with no needless zeros.
---@param number number
---@param size? number
---@return string
function tuned.number(number, size)
  local places = math.max(0, math.min(3 - math.floor(math.log(size or math.abs(number) + 1e-12, 10)), 12))
  local text = ("%." .. places .. "f"):format(number)
  if places > 0 then text = text:gsub("%.?0+$", "") end
  return text == "-0" and "0" or text
end

---@param vector luar.Vec3
---@param size number
---@param separator? string
---@return string
function tuned.vector(vector, size, separator)
  local texts = {}
  for i, number in ipairs{ vector:unpack() } do texts[i] = tuned.number(number, size) end
  return table.concat(texts, separator or ", ")
end

--- The fields of a camera that can be moved, as pairs of a name and its text.
local function camera_fields(camera, separator)
  local size = math.min((camera.eye - camera.target):length(), camera.height or math.huge) / 10
  local fields = {
    { "eye", tuned.vector(camera.eye, size, separator) },
    { "target", tuned.vector(camera.target, size, separator) },
  }
  for _, name in ipairs(camera.orthographic and { "height" } or { "fov", "focus" }) do
    fields[#fields + 1] = camera[name] and { name, tuned.number(camera[name]) }
  end
  return fields
end

local function value_text(declared, separator)
  if declared.kind == "color" then return tuned.vector(declared.value, 0.1, separator) end
  return declared.kind == "number" and ("%.10g"):format(declared.value) or tostring(declared.value)
end

local function param_as_lua(declared)
  local value = value_text(declared)
  if declared.kind == "color" then value = "{ " .. value .. " }" end
  if declared.kind == "choice" then value = ("%q"):format(value) end
  local range = declared.range and ("{ %.10g, %.10g }"):format(table.unpack(declared.range))
  if not (declared.step or declared.choices) then
    return ("luar.param(%q, %s%s)"):format(declared.name, value, range and ", " .. range or "")
  end
  local fields, choices = { ("name = %q"):format(declared.name), "default = " .. value }, {}
  fields[#fields + 1] = range and "range = " .. range
  fields[#fields + 1] = declared.step and ("step = %.10g"):format(declared.step)
  for i, choice in ipairs(declared.choices or {}) do choices[i] = ("%q"):format(choice) end
  fields[#fields + 1] = choices[1] and "choices = { " .. table.concat(choices, ", ") .. " }"
  return "luar.param{ " .. table.concat(fields, ", ") .. " }"
end

local function changed_params(app)
  local changed = {}
  for _, declared in ipairs(app.document.param_set.declared) do
    if declared.value ~= declared.default then changed[#changed + 1] = declared end
  end
  return changed
end

--- The camera, and a declaration of each parameter that has been changed, with its value as the default.
---@param app luar.Viewer
---@param camera luar.Camera
---@return string
function tuned.as_lua(app, camera)
  local fields = {}
  for i, field in ipairs(camera_fields(camera)) do
    fields[i] = (field[2]:find(",") and "%s = { %s }" or "%s = %s"):format(field[1], field[2])
  end
  if camera.up.y ~= 1 then fields[#fields + 1] = ("up = { %s }"):format(tuned.vector(camera.up, 1)) end
  fields[#fields + 1] = camera.aperture and "aperture = " .. tuned.number(camera.aperture)
  fields[#fields + 1] = camera.orthographic and "orthographic = true" or nil
  local lines = { "scene.camera = luar.camera{ " .. table.concat(fields, ", ") .. " }" }
  for _, declared in ipairs(changed_params(app)) do lines[#lines + 1] = param_as_lua(declared) end
  return table.concat(lines, "\n") .. "\n"
end

--- The `luar render` line for what is on the screen, or nil if nothing has been tuned.
---@param app luar.Viewer
---@return string?
function tuned.as_command(app)
  local document, settings, words = app.document, app.settings, {}
  local function add(flag, value)
    words[#words + 1] = flag .. (value:find("^%-") and "=" or " ") .. files.quote(value)
  end
  for _, declared in ipairs(changed_params(app)) do
    add("--set", declared.name .. "=" .. value_text(declared, ","))
  end
  for _, field in ipairs(app.orbit and camera_fields(app.orbit.camera, ",") or {}) do
    add(field[1] == "height" and "--orthographic" or "--" .. field[1], field[2])
  end
  if settings.exposure ~= 0 then
    add("--exposure", tuned.number((document.options.exposure or 0) + settings.exposure, 1))
  end
  if app.chosen_mode and not app.refine then add("--mode", app.mode) end
  if app.paused and document.player and not app.problem then add("--frames", tostring((document:frame()))) end
  if app.display.studio and settings.light ~= 0 then add("--light", tuned.number(settings.light, 1000)) end
  if not (words[1] or app.chosen_studio) then return nil end
  if settings.studio ~= Studio.default_for(document.scene) then add("--studio", settings.studio) end
  local path = app.path:gsub("^%-", "./-")
  return table.concat({ "luar render", files.quote(path), table.unpack(words) }, " ")
end

return tuned
