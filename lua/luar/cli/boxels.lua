--- `luar boxels`: turns a sculpture of boxes.
local options = require "luar.cli.options"

local command = { summary = "Turn a boxel sculpture with the cursor keys." }

function command.declare(parser)
  parser:argument("file", "Boxels, a box a line, or a MagicaVoxel .vox. Left out, a bundled model."):args("?")
  options.declare_screen(parser)
  parser:epilog("Press H for the keys.")
end

---@param arguments { file: string?, size: integer[]?, terminal: boolean? }
function command.run(arguments)
  options.show(require("luar.viewers.boxels")(arguments.file), arguments)
end

return command
