--- An error over the last good picture: where it is, why, and the line itself.
local files = require "luar.files"
local source_line = require "luar.viewers.source_line"

local LONGEST_MESSAGE = 2000
local MARGIN, NARROWEST, WIDEST = 16, 240, 560

local latest = {}

local function parse_message(message)
  local path, number, cause = message:match("^([^\n]-):(%d+): (.*)$")
  if not path then return { message = message, place = "Error", cause = message:sub(1, LONGEST_MESSAGE) } end
  return {
    message = message, place = files.name_of(path) .. ":" .. number, cause = cause:sub(1, LONGEST_MESSAGE),
    line = source_line(path, math.tointeger(number) or 0),
  }
end

---@param message? string
---@param taken? number the width of what shows at the top right
return function(ui, message, taken)
  if message ~= latest.message then latest = message and parse_message(message) or {} end
  if not message then return end
  local room = ui.width - 2 * MARGIN
  local beside = taken and room - taken - MARGIN or room
  local placing = { anchor = "top_left", width = math.min(WIDEST, beside) }
  if beside < NARROWEST then placing = { anchor = "bottom_left", width = math.max(room, MARGIN) } end
  ui:panel("problem", placing, function()
    ui:label(latest.place, { tone = "error", bold = true })
    ui:text(latest.cause)
    if latest.line then ui:text(latest.line, { tone = "dim" }) end
  end)
end
