--- `luar edit`: lays out a level.
local core = require "luar.core"
local options = require "luar.cli.options"

local command = { summary = "Lay out a level." }

function command.declare(parser)
  parser:argument("level", "A .lvl file, which need not exist yet."):args("?")
  parser:option("--tools", "A folder of your own tools, one Lua file each."):argname("FOLDER"):count("*")
    :convert(core.real_path)
  options.declare_screen(parser)
  parser:epilog("Press H for the keys.")
end

---@param arguments { level: string?, tools: string[], size: integer[]?, terminal: boolean? }
function command.run(arguments)
  local app = require("luar.editor"){ path = arguments.level, tools = arguments.tools }
  options.show(app, arguments)
end

return command
