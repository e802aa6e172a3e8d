--- Keeps the survey of each scene's sky (its mean and its sampling table) until the sky changes.
local core = require "luar.core"
local program = require "luar.program"

--- By world: the tape that was last drawn, and its survey for each mode, since apps alternate between two.
local kept = setmetatable({}, { __mode = "k" })

---@param one luar.TapeCode
---@param other luar.TapeCode
local function is_same_tape(one, other)
  if one.code ~= other.code or one.constants ~= other.constants or one.outputs ~= other.outputs then
    return false
  end
  for i, resource in ipairs(one.resources) do
    if not rawequal(resource, other.resources[i]) then return false end
  end
  return true
end

--- The core fills the survey in when it first needs it, and again if the sky reads a time that has changed.
---@param world luar.World
---@param sky luar.Program
---@param mode string
---@return userdata survey
return function(world, sky, mode)
  local tape, last = program.sky_tape(sky), kept[world]
  local surveys = last and is_same_tape(last.tape, tape) and last.surveys or {}
  kept[world] = { tape = tape, surveys = surveys }
  surveys[mode] = surveys[mode] or core.sky_survey()
  return surveys[mode]
end
