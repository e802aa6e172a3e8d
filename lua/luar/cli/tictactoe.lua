--- `luar tictactoe`: the game on water.
local core = require "luar.core"
local options = require "luar.cli.options"

local SETTINGS = "tictactoe.ini"

local command = { summary = "Play tic-tac-toe on rippling water." }

function command.declare(parser)
  parser:argument("settings", "A settings file (tictactoe.ini, if there is one here)."):args("?")
  parser:flag("--defaults", "Print a settings file with every default, to save and change.")
  options.declare_screen(parser)
  parser:epilog("Right click for the menu. Press H for the keys.")
end

---@param arguments { settings: string?, defaults: boolean?, size: integer[]?, terminal: boolean? }
function command.run(arguments)
  if arguments.defaults then return assert(io.stdout:write(require("luar.assets").read(SETTINGS))) end
  local path = arguments.settings or core.real_path(SETTINGS) and SETTINGS
  local settings = require("luar.tictactoe.settings").read(path)
  math.randomseed() -- or the computer would play the same games every time
  options.show(require("luar.tictactoe.app")(settings), arguments)
end

return command
