--- `luar completion`: prints a shell's completion script, which argparse writes.
local schema = require("luar.render.options").schema

local command = { summary = "Print a script that completes luar's commands and options in a shell." }

function command.declare(parser)
  local shell = parser:argument("shell", "bash, zsh or fish.")
  if shell.choices then shell:choices{ "bash", "zsh", "fish" } end -- argparse 0.6 has none
end

local TAKES_A_FILE = { output = true, tools = true }
local WORDS = { passes = "depth normal albedo object element", up = "x y z -x -y -z", frames = "all" }

--- A render option that takes one of a few words lists them when it is given none. An empty list keeps a
--- shell from offering files for a number.
local function offer_words(option)
  local name = option:_get_default_target()
  if option._maxargs == 0 or TAKES_A_FILE[name] or option._choices then return end
  local words = WORDS[name] or schema[name] and select(2, schema[name]()):match("^one of (.*)") or ""
  local choices = {}
  for word in words:gmatch("[^, ]+") do choices[#choices + 1] = word end
  option:choices(choices)
end

---@param arguments { shell: string }
function command.run(arguments)
  local parser = require("luar.cli.parser")()
  local write_script = parser["get_" .. arguments.shell .. "_complete"]
  if not write_script then error("completion needs argparse 0.7, and luar was built with an older one", 0) end
  for _, subcommand in ipairs(parser._commands) do
    for _, option in ipairs(subcommand._options) do offer_words(option) end
  end
  io.write(write_script(parser))
end

return command
