--- Writes a level as text, around the lines of the text that it came from.
local check = require "luar.check"
local grammar = require "luar.level.grammar"
local line = require "luar.level.line"

local EMPTY_SOURCE = { texts = { "iota 1" }, endings = { "\n" }, names = {}, last = {}, mark = "" }

local function written(directive, entry, old_text, index)
  local text, fault = line.write(directive, entry, old_text)
  if text then return text end
  check.raise("level.format: %s%s: %s", directive.key, index and "[" .. index .. "]" or "", fault)
end

--- The output is a set of changes to its `source`: `kept[n]` stands in place of line n, and `added[n]` lists
--- lines to follow it.
local function add(output, after, text)
  output.added[after] = output.added[after] or {}
  table.insert(output.added[after], text)
end

--- Of several lines that set one thing, the last holds, and those before it stay as they are.
local function put_single(output, directive, entry)
  local source = output.source
  local last = source.last[directive.name]
  if not last then
    local text = written(directive, entry)
    local is_implied = source ~= EMPTY_SOURCE and text == ("%s %s"):format(directive.name, directive.default)
    return is_implied or add(output, #source.texts, text)
  end
  for number, name in pairs(source.names) do
    if name == directive.name then output.kept[number] = source.texts[number] end
  end
  output.kept[last] = written(directive, entry, source.texts[last])
end

--- Entries stay on their lines while that keeps them in order. The others follow the entry before them.
local function put_list(output, directive, entries)
  local source = output.source
  check.value("level.format", directive.key, check.list_of(check.table, "tables"), entries)
  local function own_line(entry) return source.names[entry.line] == directive.name and entry.line end
  local previous = source.last[directive.name] or #source.texts
  for i = #entries, 1, -1 do previous = own_line(entries[i]) and entries[i].line - 1 or previous end
  for i, entry in ipairs(entries) do
    local number = own_line(entry)
    local text = written(directive, entry, number and source.texts[number] or nil, i)
    if number and number > previous then
      output.kept[number], previous = text, number
    else
      add(output, previous, text)
    end
  end
end

local function joined(output)
  local source, pieces, missing_ending = output.source, { output.source.mark }, ""
  local usual_ending = source.endings[1] ~= "" and source.endings[1] or "\n"
  local function put(text, ending)
    pieces[#pieces + 1] = missing_ending .. text .. ending
    missing_ending = ending == "" and usual_ending or ""
  end
  for number = 0, #source.texts do
    local text = output.kept[number] or not source.names[number] and source.texts[number]
    if text then put(text, source.endings[number]) end
    for _, new_text in ipairs(output.added[number] or {}) do put(new_text, usual_ending) end
  end
  return table.concat(pieces)
end

---@param level luar.Level
---@return string
return function(level)
  local output = { source = level.source or EMPTY_SOURCE, kept = {}, added = {} }
  for _, directive in ipairs(grammar) do
    local value = level[directive.key]
    if value then (directive.many and put_list or put_single)(output, directive, value) end
  end
  local _, fault = line.missing_mesh(level)
  if fault then check.raise("level.format: %s", fault) end
  return joined(output)
end
