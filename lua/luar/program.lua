--- Programs: users' functions as the core runs them, compiled afresh whenever what they read has changed.
local check = require "luar.check"
local core = require "luar.core"

local program = {}

--- By role and then by function, so that a thousand materials with one function compile it once.
local known = {}

local function refresher(fn, role)
  local watch, compile
  return function(self)
    if watch and not watch:changed() then return end
    compile = compile or require("luar.compiler.families").join(fn, role)
    local tape, new_watch = compile()
    self:load(tape.code, tape.constants, tape.outputs, tape.details)
    watch = new_watch
  end
end

--- Nothing is compiled until the first refresh, so the function may use what is defined after it.
---@param fn function
---@param role "color"|"number"|"bump"|"shade"|"sky"|"distance"|"gradient"|"camera"|"filter"
---@return luar.Program
function program.new(fn, role)
  check.called(fn)
  known[role] = known[role] or setmetatable({}, { __mode = "k" })
  known[role][fn] = known[role][fn] or core.program(refresher(fn, role))
  return known[role][fn]
end

core.set_program_maker(program.new)

return program
