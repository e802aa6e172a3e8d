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
  local viewer = require("luar.viewers.scene")(arguments.file, arguments.set)
  options.show(viewer, arguments)
  local line = viewer.document and require("luar.viewers.scene.tuned").as_command(viewer)
  if line then print(line) end
end

return command
