--- `luar.text`: checks the encoding, notes the font as an input, and groups the letters of a long text.
local check = require "luar.check"
local core = require "luar.core"
local sources = require "luar.sources"

---@param fields luar.TextFields
---@return luar.Shape
return function(fields, ...)
  if type(fields) == "table" then
    local text, font = fields.text, fields.font
    local bad_byte = type(text) == "string" and select(2, utf8.len(text))
    if bad_byte then
      check.raise("luar.text: text is not UTF-8 at byte %d: save the file as UTF-8", bad_byte)
    end
    if type(font) == "string" then
      local path = core.resolve(font, "luar.text")
      sources.note(path)
      sources.refuse_folder(path)
    end
  end
  local made = core.text(fields, ...)
  if type(made) ~= "table" then return made end
  local letters = { material = fields.material }
  for i = 1, #made, 3 do table.insert(letters, made[i]:translate(made[i + 1], made[i + 2], 0)) end
  return core.group(letters)
end
