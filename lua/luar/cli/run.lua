--- `luar run`: a Lua interpreter that has the library built in.
local check = require "luar.check"
local script = require "luar.script"
local tables = require "luar.tables"

local command = {
  summary = "Run a Lua script that can require \"luar\", and any app that it returns.",
  own_word_count = 2, -- the rest are the script's, options and all
}

function command.declare(parser)
  parser:argument("script", "The file to run. Modules are looked for beside it.")
  parser:argument("arg", "Passed to the script, in `arg` and `...`."):args("*")
end

---@param arguments { script: string }
---@param host luar.Host
function command.run(arguments, host)
  local chunk, folder = script.load(arguments.script)
  table.insert(package.searchers, 2, function(name) return script.search(folder, name) end)
  _G.arg = table.move(host.words, 0, #host.words, -command.own_word_count, {})
  local terminal = tables.index_of(_G.arg, "--terminal") ~= nil
  local result = chunk(table.unpack(_G.arg))
  if check.is_app(result) and not result.has_run then result:run{ terminal = terminal } end
end

return command
