--- Options that several commands share.
local read_size = require("luar.render.options").schema.size

local options = {}

---@param text string such as "640x360"
---@return number[]
function options.parse_size(text)
  local width, height = text:match("^(%d+)[xX](%d+)$")
  return { tonumber(width), tonumber(height) }
end

--- An option whose text is parsed, by default as a number, and then has to suit a reader.
---@param read luar.Reader
---@param parse? fun(text: string): any
function options.declare_checked(parser, flag, placeholder, help, read, parse)
  return parser:option(flag, help):argname(placeholder):convert(function(text)
    local value, expected = read((parse or tonumber)(text))
    if value then return value end
    return nil, ("%s %s must be %s, got '%s'"):format(flag, placeholder, expected, text)
  end)
end

--- For every command that opens a scene. Leaves the texts by name in `arguments.set`. `arguments.trust` is
--- false unless it is given, which makes luar.cli restrict the scene.
function options.declare_parameters(parser)
  parser:flag("--trust", "Let the scene write files, run programs and load native code."):default(false)
  parser:option("--set", "Give a value to a parameter that the scene declares with luar.param.")
    :argname("NAME=VALUE"):count("*"):init{}
    :convert(function(text)
      if text:find("^[^=]+=") then return text end
      return nil, ("--set takes NAME=VALUE, got '%s'"):format(text)
    end)
    :action(function(arguments, _, text)
      local name, value = text:match("^%s*([^=]-)%s*=%s*(.-)%s*$")
      arguments.set[name] = value
    end)
end

--- Those, and the options that choose how a model is seen.
function options.declare_set(parser)
  options.declare_parameters(parser)
  parser:option("--up", "Which of a model's axes is up: y (the default), z as in most STL files, x, -y...")
    :argname("AXIS"):action(function(arguments, _, text) arguments.set.up = text:lower():gsub("^%+", "") end)
  parser:option("--camera", "Which of a glTF file's cameras to look through, or 'none' to frame the model.")
    :argname("NAME"):action(function(arguments, _, name) arguments.set.camera = name end)
end

--- For every interactive command.
function options.declare_screen(parser)
  options.declare_checked(parser, "--size", "WxH", "The window's size.", read_size, options.parse_size)
  parser:flag("--terminal", "Draw in the terminal, as happens anyway when there is no display.")
end

--- Runs an app on the screen that those options ask for.
---@param app luar.App
---@param arguments table
function options.show(app, arguments)
  app.size = arguments.size or app.size
  app:run{ terminal = arguments.terminal }
end

return options
