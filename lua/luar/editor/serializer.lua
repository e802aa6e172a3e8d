--- Serialises plain values exactly. Reading them back runs no code.
local serializer = {}

local FORMATS = { integer = "j", float = "n", string = "s4" }
local TAGS = { j = "<j", n = "<n", s = "<s4" }

local function write(pieces, value)
  local format = FORMATS[math.type(value) or type(value)]
  if format then
    pieces[#pieces + 1] = format:sub(1, 1) .. string.pack("<" .. format, value)
  elseif type(value) == "table" then
    pieces[#pieces + 1] = "{"
    for key, item in pairs(value) do write(write(pieces, key), item) end
    pieces[#pieces + 1] = "}"
  else
    pieces[#pieces + 1] = value and "T" or "F"
  end
  return pieces
end

---@param value table
---@return string
function serializer.pack(value)
  return table.concat(write({}, value))
end

local function read(bytes, at)
  local tag = bytes:sub(at, at)
  if tag == "T" or tag == "F" then return tag == "T", at + 1 end
  if tag ~= "{" then return string.unpack(TAGS[tag], bytes, at + 1) end
  local fields = {}
  at = at + 1
  while bytes:sub(at, at) ~= "}" do
    local key, value_at = read(bytes, at)
    fields[key], at = read(bytes, value_at)
  end
  return fields, at + 1
end

--- The tables that were packed one after another, as far as they are whole.
---@param bytes string
---@return table[]
function serializer.unpack_all(bytes)
  local values, at = {}, 1
  while true do
    local whole, value, after = pcall(read, bytes, at)
    if not whole or type(value) ~= "table" then return values end
    values[#values + 1], at = value, after
  end
end

return serializer
