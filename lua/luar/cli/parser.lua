--- Makes the parser of the command line, from which the manual page and shell completion come too.
local argparse = require "argparse"
local core = require "luar.core"

--- Each is a module in this folder, with `summary`, `declare(parser)` and `run(arguments, host)`.
local COMMANDS = {
  "render", "export", "merge", "farm", "view", "boxels", "walk", "edit", "tictactoe", "run",
  "new", "test", "completion",
}

--- With a command's name, the parser knows only that command, and the others are never loaded.
--- With --version, it knows none.
---@param wanted? string
return function(wanted)
  local parser = argparse("luar", "A ray tracer driven by Lua.")
    :epilog("Exit status: 0 done, 1 failed, 2 wrong usage, 130 interrupted.")
    :command_target("command"):help_max_width(100):usage_max_width(100)
  parser:flag("--version", "Show the version."):action(function()
    print("luar " .. core.version)
    os.exit(true)
  end)
  local names = wanted == "--version" and {} or COMMANDS
  for _, name in ipairs(COMMANDS) do names = name == wanted and { name } or names end
  for _, name in ipairs(names) do
    local command = require("luar.cli." .. name)
    command.declare(parser:command(name, command.summary))
  end
  return parser
end
