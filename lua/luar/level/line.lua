--- One line of a level, to and from the entry that it describes.
local grammar = require "luar.level.grammar"

local line = {}

--- A word of a user's file, safe to show in a terminal.
---@param word string
---@return string
function line.quoted(word)
  return "'" .. word:sub(1, 40):gsub("[^\32-\126]", "?") .. "'"
end

--- Splits a line into its directive's name, the words after that, and its comment with the blanks before it.
---@param text string
---@return string? name, string[] words, string comment
function line.split(text)
  local comment_at = text:find("#", 1, true) and text:find("%f[^%s\0]#") or #text + 1
  local name, rest = text:sub(1, comment_at - 1):match("(%S+)(.*)")
  if not name then return nil, {}, text end
  local words, used = {}, #rest - #rest:reverse():match("^%s*")
  name = name:lower()
  if name == "mesh" then
    words[1] = rest:sub(1, used):match("%S.*")
  else
    for word in rest:gmatch("%S+") do words[#words + 1] = word end
  end
  return name, words, rest:sub(used + 1) .. text:sub(comment_at)
end

--- A light's colour may be one hex word. Returns the words with three numbers in its place.
local function expand_hex_color(directive, words)
  if directive ~= grammar.light or #words ~= 6 or not words[5]:find("^%x%x%x%x%x%x$") then return words end
  local write = directive.fields[5].word.write
  local function level(at) return write(tonumber(words[5]:sub(at, at + 1), 16) / 255) end
  return { words[1], words[2], words[3], words[4], level(1), level(3), level(5), words[6] }
end

local function wrong_count(directive, found)
  local names, counts = {}, directive.counts
  for i, field in ipairs(directive.fields) do names[i] = (i == counts[1] + 1 and "[" or "") .. field.name end
  local usage = table.concat(names, " ") .. (#counts > 1 and "]" or "")
  local allowed = table.concat(counts, ", "):gsub(", (%d+)$", " or %1")
  return ("%s takes %s %s (%s), but this has %d")
    :format(directive.name, allowed, #names == 1 and "field" or "fields", usage, found)
end

local function fault_of(directive, entry)
  local function is_zero(v) return v and v[1] == 0 and v[2] == 0 and v[3] == 0 end
  if entry.shape == "plane" and is_zero(entry.axis) then
    return "a plane's axis is its normal, and cannot be 0 0 0"
  end
  if directive == grammar.light and entry.kind == "sun" and is_zero(entry.position) then
    return "a sun's x y z points towards it, and cannot be 0 0 0"
  end
end

--- Returns the entry, or nil and the cause.
---@param directive luar.level.Directive
---@param words string[]
---@return any, string?
function line.read(directive, words)
  words = expand_hex_color(directive, words)
  local fits = false
  for _, count in ipairs(directive.counts) do fits = fits or count == #words end
  if not fits then return nil, wrong_count(directive, #words) end
  local entry = {}
  for i, field in ipairs(directive.fields) do
    local word, value = words[i], field.default
    if word then value = field.word.read(word) end
    if word and not value then
      return nil, ("%s: %s must be %s, not %s")
        :format(directive.name, field.name, field.word.expected, line.quoted(word))
    end
    if not field.index then
      entry[field.key] = value
    elseif value then
      entry[field.key] = entry[field.key] or {}
      entry[field.key][field.index] = value
    end
  end
  local fault = fault_of(directive, entry)
  if fault then return nil, fault end
  return directive.bare and entry.value or entry
end

local function value_of(entry, field)
  local value = entry[field.key]
  if not field.index or type(value) ~= "table" then return value or field.default end
  return value[field.index] or value[("xyz"):sub(field.index, field.index)]
end

--- The words for an entry, and whether any differs from the old ones. The others keep their spelling.
local function words_for(directive, entry, old_words)
  local words, changed, needed = {}, false, old_words and 0 or #directive.fields
  for i, field in ipairs(directive.fields) do
    local value, old = value_of(entry, field), old_words and old_words[i]
    if value == nil and i == directive.counts[1] + 1 then return words, changed or old ~= nil end
    local kept = old and (field.word.read(old) == value) or not old and value == field.default
    words[i] = kept and old or field.word.write(value)
    changed = changed or not kept
    if old or not kept then needed = math.max(needed, i) end
  end
  return table.move(words, 1, needed, 1, {}), changed
end

--- Returns the text of an entry, or nil and why it could not be read back.
---@param directive luar.level.Directive
---@param entry any
---@param old_text? string the line that it came from, which is given back if nothing has changed
---@return string?, string?
function line.write(directive, entry, old_text)
  if not (directive.bare or type(entry) == "table") then return nil, "not a table, but a " .. type(entry) end
  local _, old_words, comment = line.split(old_text or "")
  local old = old_text and expand_hex_color(directive, old_words)
  local words, changed = words_for(directive, directive.bare and { value = entry } or entry, old)
  if old_text and not changed then return old_text end
  if old ~= old_words and old and table.concat(words, " ", 5, 7) == table.concat(old, " ", 5, 7) then
    words = { words[1], words[2], words[3], words[4], old_words[5], words[8] }
  end
  local text = directive.name .. " " .. table.concat(words, " ")
  local _, read_back, stray = line.split(text)
  if stray ~= "" or text:find("[\r\n]") then return nil, line.quoted(text) .. " would not read back" end
  local entry_again, fault = line.read(directive, read_back)
  return entry_again and (old_text or ""):match("^%s*") .. text .. comment, fault
end

--- Returns the first block that names a mesh which the level lacks, and the cause.
---@param level luar.Level
---@return luar.level.Block?, string?
function line.missing_mesh(level)
  local count = #(level.meshes or {})
  for _, block in ipairs(level.blocks or {}) do
    if block.shape == "mesh" and (block.mesh or 0) > count then
      return block, ("there is no mesh %d: 0 is the gem, and %d 'mesh PATH' lines follow it")
        :format(block.mesh, count)
    end
  end
end

return line
