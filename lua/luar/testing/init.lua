--- Requiring this adds `near_vector`, `hits`, `misses` and `same_picture` to busted's `assert`.
local core = require "luar.core"
local luassert = require "luassert"
local rays = require "luar.testing.rays"

--- Says whether something holds, and what to report if the spec wanted otherwise. `wanted` is false after
--- `is_not`. What can be neither true nor false, such as a wrong argument, is raised.
---@alias luar.testing.Judge fun(wanted: boolean, ...: any): boolean, string?

--- Each takes so many arguments, and then a note of the spec's own, as luassert's assertions do.
local ASSERTIONS = {
  near_vector = { judge = require("luar.testing.vectors").near, arguments = 3 },
  hits = { judge = rays.hits, arguments = 4 },
  misses = { judge = rays.misses, arguments = 3 },
  same_picture = { judge = require("luar.testing.pictures").same, arguments = 3 },
}

--- The library blames its caller, which here is luassert and not the spec.
local function without_line(message)
  local line = core.users_line()
  return message:sub(1, #line) == line and message:sub(#line + 1) or message
end

local function register(name, assertion)
  luassert:register("assertion", name, function(state, arguments, level)
    local finished, holds, report = pcall(assertion.judge, state.mod, table.unpack(arguments, 1, arguments.n))
    if not finished then error(without_line(holds), level + 1) end
    local note = arguments[assertion.arguments + 1] or rawget(state, "failure_message")
    state.failure_message = note and ("%s\n%s"):format(note, report) or report
    return holds
  end)
end

for name, assertion in pairs(ASSERTIONS) do register(name, assertion) end

return luassert
