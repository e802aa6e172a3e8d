--- `luar test`: busted, in a Lua that has the library built in.
local command = {
  summary = "Run a project's specs with busted.",
  own_word_count = 1, -- the rest are busted's
}

function command.declare(parser)
  parser:argument("arg", "Spec files, folders and options, for busted. Left out, the folder spec."):args("*")
  parser:epilog("busted's own help lists its options.")
end

---@param host luar.Host
function command.run(_, host)
  if not package.searchpath("busted.runner", package.path) then
    error("this needs busted for Lua 5.4: on Debian or Ubuntu, install lua-busted", 0)
  end
  _G.arg = table.move(host.words, 0, #host.words, -command.own_word_count, {})
  -- busted calls itself by the name of the chunk that starts it.
  assert(load('require("busted.runner"){ standalone = false }', "@luar test"))()
end

return command
