--- Reads the text of a level.
local grammar = require "luar.level.grammar"
local line = require "luar.level.line"

local BYTE_ORDER_MARK = "\xEF\xBB\xBF"
local MAX_BYTES = 256 << 20

--- The text that a level came from, line by line. It never changes, so copies of a level may share it.
---@class luar.level.Source
---@field texts string[]
---@field endings string[]
---@field names table<integer, string> of the directive on each line that has one
---@field last table<string, integer> the last line of each directive
---@field mark string its byte-order mark, if it has one

---@return luar.level.Source
local function split_lines(text)
  local source = { texts = {}, endings = {}, names = {}, last = {} }
  source.mark = text:match("^" .. BYTE_ORDER_MARK) or ""
  local at, count = #source.mark + 1, 0
  while at <= #text do
    local body, ending = text:match("([^\r\n]*)(\r?\n?)", at)
    at, count = at + #body + #ending, count + 1
    source.texts[count], source.endings[count] = body, ending
  end
  return source
end

local function blank_level(source)
  local level = { source = source, notes = {} }
  for _, directive in ipairs(grammar) do
    local default = directive.default and select(2, line.split(directive.name .. " " .. directive.default))
    level[directive.key] = directive.many and {} or default and line.read(directive, default)
  end
  return level
end

--- Takes in one line. Returns a fault, or else nil and perhaps a note.
local function take(level, number, name, words)
  local directive, source = grammar[name], level.source
  if name == "iota" then
    source.last.iota = number
    if #words == 1 and tonumber(words[1]) == 1 then return nil end
    return "this is not version 1 of the format: expected 'iota 1'"
  end
  if not directive then return nil, line.quoted(name) .. " is not a directive, so this line has no effect" end
  local entry, fault = line.read(directive, words)
  if not entry then return fault end
  local earlier = source.last[name]
  source.names[number], source.last[name] = name, number
  if directive.many then
    entry.line = number
    table.insert(level[directive.key], entry)
    return nil
  end
  level[directive.key] = entry
  return nil, earlier and ("a level has one %s, so this replaces that of line %d"):format(name, earlier)
end

---@param text string
---@param file string for messages
---@return luar.Level?, string?
return function(text, file)
  local function at(number, message) return ("%s:%d: %s"):format(file, number, message) end
  if #text > MAX_BYTES then return nil, at(1, "a level may be 256 MB at most") end
  local level = blank_level(split_lines(text))
  level.name = file
  for number, each in ipairs(level.source.texts) do
    local name, words, comment = line.split(each)
    if name then
      local fault, note = take(level, number, name, words)
      if fault and comment:find("^%s*#%x%x%x%x%x%x") then fault = fault .. "; '#' starts a comment" end
      if fault then return nil, at(number, fault) end
      level.notes[#level.notes + 1] = note and at(number, note)
    end
  end
  if not next(level.source.last) then return nil, at(1, "this is not a level: one begins with 'iota 1'") end
  local block, fault = line.missing_mesh(level)
  if block then return nil, at(block.line, fault) end
  return level
end
