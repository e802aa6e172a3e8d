--- Programs: users' functions as the core runs them, brought up to date whenever what they read has changed.
local check = require "luar.check"
local core = require "luar.core"
local image_maps = require "luar.image_maps"

local program = {}

--- By role and then by function, so that a thousand materials with one function compile it once.
local known = {}

--- What each sky's program was last loaded with.
local sky_tapes = setmetatable({}, { __mode = "k" })

local IS_FIELD, clock = { distance = true, gradient = true }, core.field_clock

--- Rays carry no time, so a distance function reads it as it would any number from outside. One that does not
--- take it is then never out of date on that account.
local function with_time(fn, role)
  local info = IS_FIELD[role] and debug.getinfo(fn, "u")
  if not info or info.nparams < 2 and not info.isvararg then return fn end
  return function(p) return fn(p, clock.time) end
end

local function refresher(fn, role)
  local update, pending
  return function(self, pass)
    update = update or require("luar.compiler.cache").updater(with_time(fn, role), role)
    pending = update(pass) or pending -- still there if loading it ran out of memory
    if pending then self:load(pending.code, pending.constants, pending.outputs, pending.resources) end
    if pending and role == "sky" then sky_tapes[self] = pending end
    pending = nil
  end
end

--- Nothing is compiled until the first refresh, so the function may use what is defined after it.
---@param fn function|luar.Image an image stands for a function that samples it
---@param role string a key of luar.compiler.roles
---@return luar.Program
function program.new(fn, role)
  check.called(fn --[[@as function]])
  known[role] = known[role] or setmetatable({}, { __mode = "k" })
  known[role][fn] = known[role][fn] or core.program(refresher(image_maps.function_of(fn, role), role))
  return known[role][fn]
end

--- Brings a sky's program up to date, and gives its tape.
---@param sky luar.Program
---@return luar.TapeCode
function program.sky_tape(sky)
  sky:refresh()
  return sky_tapes[sky]
end

core.set_program_maker(program.new)

return program
