--- Avoids compiling where an existing tape will do: when only numbers have changed since the last render, and
--- when a scene has thousands of closures of one function. Each function keeps a few templates for that.
local bytecode = require "luar.compiler.interpreter.bytecode"
local compiler = require "luar.compiler"
local finally = require "luar.finally"

local UNSHARED_CLOSURES, MAX_TEMPLATES = 16, 8

local cache = {}

--- The templates that closures share, by prototype and then by role.
local shared = setmetatable({}, { __mode = "k" })

local reproducible_scopes = 0

--- An animation's frames must not depend on which others were drawn. Until the result is closed, the few
--- tapes whose rounding could are compiled afresh after each change.
---@return table
function cache.require_reproducible()
  reproducible_scopes = reproducible_scopes + 1
  return finally(function() reproducible_scopes = reproducible_scopes - 1 end)
end

local function is_usable(template)
  return reproducible_scopes == 0 or not template.depends_on_history
end

--- The first closures of a function each have templates of their own, whose tapes may be a little shorter.
local function templates_for(fn, role)
  local prototype = bytecode.find(fn)
  if not prototype then return {} end
  local roles = shared[prototype] or {}
  local templates = roles[role] or { closure_count = 0 }
  shared[prototype], roles[role], templates.closure_count = roles, templates, templates.closure_count + 1
  return templates.closure_count > UNSHARED_CLOSURES and templates or {}
end

--- Returns the tape, what it depends on, and the template that it came from.
local function find_or_compile(templates, fn, role, pass)
  local wanted
  for place = #templates, 1, -1 do
    local template = templates[place]
    local is_current = is_usable(template) and template:update(pass)
    local match = is_current and template:match(fn)
    local tape = match and not match.needs_compiling and template:bind(match)
    if match and tape then return tape, match.dependencies:copy(), template end
    wanted = wanted or match and template:wanted_parameters(match)
    if not is_current or match and match.needs_compiling then table.remove(templates, place) end
  end
  local template = compiler.compile(fn, role, wanted)
  if wanted and not is_usable(template) then template = compiler.compile(fn, role) end
  if #templates == MAX_TEMPLATES then table.remove(templates) end
  templates[#templates + 1] = template
  return template:bind(), template.dependencies, template
end

--- Makes a function that gives a closure's tape when it needs a new one, and otherwise nothing. That raises
--- "file:line: cause" if the closure cannot be compiled.
---@param fn function
---@param role string
---@return fun(pass?: table): luar.TapeCode? as for Dependencies:changed
function cache.updater(fn, role)
  local templates = templates_for(fn, role)
  local dependencies, is_reproducible
  return function(pass)
    local may_keep = is_reproducible or reproducible_scopes == 0
    if may_keep and dependencies and not dependencies:changed(pass) then return nil end
    local tape, template
    tape, dependencies, template = find_or_compile(templates, fn, role, pass)
    is_reproducible = reproducible_scopes > 0 or not template.depends_on_history
    return tape
  end
end

return cache
