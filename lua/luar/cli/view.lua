--- `luar view`: shows a scene live, and again whenever it is saved.
local options = require "luar.cli.options"

local command = { summary = "Look around a scene, which reloads when it is saved." }

function command.declare(parser)
  parser:argument("file", "Anything that `luar render` opens.")
  options.declare_set(parser)
  options.declare_screen(parser)
  parser:epilog("Press H for the keys.")
end

---@param arguments { file: string, set: table<string, string>, size: integer[]?, terminal: boolean? }
function command.run(arguments)
  options.show(require("luar.viewers.scene")(arguments.file, arguments.set), arguments)
end

return command
