--- Scenes may have a closure for each of thousands of shapes. The closures of one function are a family, and
--- those of a large family are served by a few templates, in place of a compilation each.
local Template = require "luar.compiler.template"
local bytecode = require "luar.compiler.bytecode"
local compiler = require "luar.compiler"
local finally = require "luar.finally"

local LARGE_FAMILY, MOST_TEMPLATES = 16, 8

local families = {}

--- By prototype and then by role.
local known = setmetatable({}, { __mode = "k" })

local holds = 0

local function family_of(fn, role)
  local prototype = bytecode.of(fn)
  local roles = known[prototype] or {}
  known[prototype], roles[role] = roles, roles[role] or { size = 0, templates = {}, failures = 0 }
  return roles[role]
end

--- Puts in a template's place one with the blanks that a closure needs.
local function widen(family, place, fn, role, blank)
  if family.failures >= MOST_TEMPLATES then return nil end
  local tape, watch = compiler.try(fn, role, blank)
  if not tape then
    family.failures = family.failures + 1
    return nil
  end
  family.templates[place] = Template.new(fn, blank, tape, watch --[[@as luar.Watch]])
  return tape, watch
end

local function compile_by_template(family, fn, role)
  local templates = family.templates
  for place = #templates, 1, -1 do
    local template = templates[place]
    local is_stale = template.watch:changed()
    if is_stale then table.remove(templates, place) end
    local likeness = not is_stale and template:liken(fn)
    if likeness and not likeness.fits then
      return widen(family, place, fn, role, Template.blank_for(likeness))
    end
    local tape = likeness and template:fill(likeness)
    if likeness and tape then return tape, likeness.watch end
  end
  if #templates == MOST_TEMPLATES then return nil end
  local template = Template.new(fn, {}, compiler.compile(fn, role))
  templates[#templates + 1] = template
  return template.tape, template.watch
end

--- A template's rounding depends on which closures came before it, and an animation's frames must not. Until
--- the result is closed, a closure keeps the tape that it had while that fits, and else is compiled alone.
---@return table
function families.hold()
  holds = holds + 1
  return finally(function() holds = holds - 1 end)
end

--- Gives the function that compiles a closure, each time that it is called, as `compiler.compile` does.
---@param fn function
---@param role string
---@return fun(): luar.TapeCode, luar.Watch
function families.join(fn, role)
  local family = bytecode.find(fn) and family_of(fn, role) or { size = 0 }
  family.size = family.size + 1
  local is_late = family.size > LARGE_FAMILY
  local kept_tape, kept_watch
  return function()
    local tape, watch
    if is_late and holds == 0 then
      tape, watch = compile_by_template(family, fn, role)
      kept_tape, kept_watch = tape, watch
    elseif kept_tape and not kept_watch:changed() then
      return kept_tape, kept_watch
    end
    if not tape then tape, watch = compiler.compile(fn, role) end
    ---@cast watch luar.Watch
    watch:close()
    return tape, watch
  end
end

return families
