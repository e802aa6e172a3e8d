--- Boxel sculptures: a box a line, as its centre, its size and its colour on screen.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local linear = require("luar.srgb").to_linear
local material = require "luar.material"
local reading = require "luar.reading"
local sources = require "luar.sources"
local vec3 = require "luar.vec3"

---@class luar.Boxel
---@field center number[]
---@field size number[]
---@field color? number[] sRGB from 0 to 1, as in the file

local EXPECTED = "x y z, width height depth and, if there is colour, red green blue"

local boxels = {}

--- Numbers may be separated by spaces, commas or semicolons. Where commas are not needed for that, they are
--- the decimal mark.
local function split(line)
  line = line:sub(1, (line:find("[#`]") or line:find("//") or 0) - 1):gsub('"', " ")
  local parts_by_commas = not (line:find(";") or line:find("%d%s+[%d.+-]")) or line:find(",%s")
    or line:find(",[%d.+-]+,")
  local words = {}
  for word in line:gmatch(parts_by_commas and "[^%s,;]+" or "[^%s;]+") do words[#words + 1] = word end
  return words
end

local function number_in(word)
  return reading.number((word:gsub(",", ".")))
end

--- Whether a line is a title, and not a line of numbers with a typo.
local function is_title(words)
  local numbers = 0
  for _, word in ipairs(words) do numbers = numbers + (number_in(word) and 1 or 0) end
  return numbers < 5 and not number_in(words[1])
end

--- Returns why a box cannot be drawn, or nil.
local function fault_of(box)
  local width, height, depth = table.unpack(box.size)
  if math.min(width, height, depth) < 0 then return "a box's size cannot be negative" end
  if width * height + height * depth + depth * width == 0 then return "this box has no area" end
  for _, level in ipairs(box.color or {}) do
    if level < 0 or level > 1 then return ("colours run from 0 to 1, and this has %g"):format(level) end
  end
end

local function box_of(words, first)
  local n = {}
  for i, word in ipairs(words) do
    n[i] = number_in(word)
    if not n[i] then return nil, ("expected a number, but found '%s'"):format(word:sub(1, 40)) end
  end
  if #n ~= 6 and #n ~= 9 then
    return nil, ("expected 9 numbers or 6 (%s), but found %d"):format(EXPECTED, #n)
  end
  if first and (first.color and 9 or 6) ~= #n then
    return nil, ("this box has %d numbers, but those before it have %d"):format(#n, 15 - #n)
  end
  local box = { center = { n[1], n[2], n[3] }, size = { n[4], n[5], n[6] } }
  box.color = n[7] and { n[7], n[8], n[9] }
  local fault = fault_of(box)
  return not fault and box or nil, fault
end

--- Returns the boxes, or nil and "name:line: cause".
---@param text string
---@param name? string for messages
---@return luar.Boxel[]?, string?
function boxels.parse(text, name)
  check.value("boxels.parse", "the text", check.string, text)
  local boxes = {}
  for number, line in reading.lines(text) do
    local words = split(line)
    if #words > 0 and (#boxes > 0 or not is_title(words)) then
      local box, fault = box_of(words, boxes[1])
      if not box then return nil, ("%s:%d: %s"):format(name or "boxels", number, fault) end
      boxes[#boxes + 1] = box
    end
  end
  if #boxes > 0 then return boxes end
  return nil, ("%s:1: there are no boxes: each is a line of %s"):format(name or "boxels", EXPECTED)
end

--- Whether the first numbers in the start of a file come early, and are as many as a box has.
---@param start string
---@return boolean
function boxels.begins(start)
  local titles = 0
  for _, line in reading.lines((start:gsub("^\xFF\xFE", ""):gsub("\0", ""))) do
    local words = split(line)
    if #words > 0 and not is_title(words) then
      return titles <= 2 and #words >= 5 and number_in(words[1]) ~= nil
    end
    if #words > 0 then titles = titles + 1 end
  end
  return false
end

local function triple(value)
  local vector, expected = check.vector(value)
  return vector and { vector.x, vector.y, vector.z }, expected
end

local SCHEMA = { center = triple, size = triple, color = triple }

--- Checks boxes that a script has made.
local function checked(what, boxes)
  local list = {}
  for i, given in ipairs(check.value(what, "the boxes", check.table, boxes)) do
    local box = check.fields(what, given, SCHEMA)
    box.center, box.size = box.center or { 0, 0, 0 }, box.size or { 1, 1, 1 }
    local fault = fault_of(box)
    if i > 1 and not box.color ~= not list[1].color then fault = "all boxes must have a colour, or none" end
    if fault then check.raise("%s: box %d: %s", what, i, fault) end
    list[i] = box
  end
  return list
end

--- The fewest digits that read back as the same number.
local function written(numbers)
  local words = {}
  for i, number in ipairs(numbers) do
    for digits = 15, 17 do
      words[i] = ("%." .. digits .. "g"):format(number):gsub(",", ".")
      if tonumber(words[i]) == number then break end
    end
  end
  return table.concat(words, " ")
end

---@param boxes luar.Boxel[]
---@return string
function boxels.format(boxes)
  local lines = {}
  for i, box in ipairs(checked("boxels.format", boxes)) do
    lines[i] = written(box.center) .. "   " .. written(box.size)
    if box.color then lines[i] = lines[i] .. "   " .. written(box.color) end
  end
  return table.concat(lines, "\n") .. "\n"
end

--- A MagicaVoxel file will do too.
---@param path string
---@return luar.Boxel[]
function boxels.read(path)
  path = core.resolve(path, "boxels.read")
  sources.note(path)
  sources.refuse_folder(path)
  if files.extension_of(path) == "vox" then return require("luar.formats.vox").boxels(path) end
  local boxes, message = boxels.parse(core.read_text(path), path)
  if not boxes then check.raise("%s", message) end
  return boxes --[=[@as luar.Boxel[]]=]
end

---@param path string
---@param boxes luar.Boxel[]
function boxels.write(path, boxes)
  path = core.resolve(path, "boxels.write")
  if files.extension_of(path) == "vox" then check.raise("boxels.write: .vox is only read: use .boxels") end
  core.write_file(path, boxels.format(boxes))
end

--- A box with no thickness is a rectangle.
local function solid_or_flat(box, paint)
  local width, height, depth = table.unpack(box.size)
  if width * height * depth > 0 then
    return core.box{ center = box.center, size = box.size, material = paint }
  end
  return core.quad{
    corner = vec3(box.center) - vec3(box.size) / 2,
    u = width > 0 and { width, 0, 0 } or { 0, height, 0 },
    v = depth > 0 and { 0, 0, depth } or { 0, height, 0 },
    material = paint,
  }
end

local function group_of(boxes)
  local members, paints = {}, {}
  for i, box in ipairs(boxes) do
    local color = box.color
    local key = color and string.pack("nnn", table.unpack(color))
    if color and not paints[key] then
      paints[key] = material.matte{ color = { linear(color[1]), linear(color[2]), linear(color[3]) } }
    end
    members[i] = solid_or_flat(box, paints[key])
  end
  return core.group(members)
end

--- Boxes, or the file that lists them, as one shape.
---@param boxes luar.Boxel[]|string
---@return luar.Shape
function boxels.shape(boxes)
  return group_of(type(boxes) == "string" and boxels.read(boxes) or checked("boxels.shape", boxes))
end

return check.publish(boxels)
