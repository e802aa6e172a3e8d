--- `luar walk`: walks through a level.
local options = require "luar.cli.options"

local command = { summary = "Walk through a level." }

function command.declare(parser)
  parser:argument("level", "A .lvl file. Left out, the built-in range."):args("?")
  options.declare_screen(parser)
  parser:epilog("Press H for the keys.")
end

---@param arguments { level: string?, size: integer[]?, terminal: boolean? }
function command.run(arguments)
  options.show(require("luar.viewers.level")(arguments.level), arguments)
end

return command
