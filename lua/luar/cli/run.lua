--- `luar run`: a Lua interpreter that has the library built in.
local script = require "luar.script"

local command = {
  summary = "Run a Lua script that can require \"luar\".",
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
  chunk(table.unpack(_G.arg))
end

return command
