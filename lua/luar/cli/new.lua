--- `luar new`: starts a project.
local command = { summary = "Start a project, with a scene, a piece, a material and their specs." }

function command.declare(parser)
  parser:argument("name", "A folder, which must be new or empty.")
end

---@param arguments { name: string }
function command.run(arguments)
  require("luar.cli.project").create(arguments.name)
end

return command
