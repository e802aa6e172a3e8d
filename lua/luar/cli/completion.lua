--- `luar completion`: prints a shell's completion script, which argparse writes.
local schema = require("luar.render.options").schema

local command = { summary = "Print a script that completes luar's commands and options in a shell." }

function command.declare(parser)
  parser:argument("shell", "bash, zsh or fish."):choices{ "bash", "zsh", "fish" }
end

--- A render option that takes one of a few words lists them when it is given none.
local function offer_words(option)
  local read = schema[option:_get_default_target()]
  local words = read and select(2, read()):match("^one of (.*)")
  if not words then return end
  local choices = {}
  for word in words:gmatch("[^, ]+") do choices[#choices + 1] = word end
  option:choices(choices)
end

---@param arguments { shell: string }
function command.run(arguments)
  local parser = require("luar.cli.parser")()
  for _, subcommand in ipairs(parser._commands) do
    for _, option in ipairs(subcommand._options) do offer_words(option) end
  end
  io.write(parser["get_" .. arguments.shell .. "_complete"](parser))
end

return command
