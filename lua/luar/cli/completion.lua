--- `luar completion`: prints a shell's completion script, which argparse writes.
local schema = require("luar.render.options").schema

local command = { summary = "Print a script that completes luar's commands and options in a shell." }

function command.declare(parser)
  parser:argument("shell", "bash, zsh or fish."):choices{ "bash", "zsh", "fish" }
end

local TAKES_A_FILE = { output = true, tools = true }
local WORDS = { passes = "depth normal albedo object", up = "x y z -x -y -z", frames = "all" }

--- A render option that takes one of a few words lists them when it is given none. An empty list keeps a
--- shell from offering files for a number.
local function offer_words(option)
  local name = option:_get_default_target()
  if option._maxargs == 0 or TAKES_A_FILE[name] then return end
  local words = WORDS[name] or schema[name] and select(2, schema[name]()):match("^one of (.*)") or ""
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
