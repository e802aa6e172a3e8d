--- The directives of a level: what each word of a line means.
local reading = require "luar.reading"

local FARTHEST = 1e6

--- How one word is read and written.
---@class luar.level.Word
---@field expected string
---@field read fun(word: string): any nil when the word is something else
---@field write fun(value: any): string

--- The fewest digits that read back as the same number, ignoring the rounding noise of sums such as 0.1 +
--- 0.2.
local function write_number(value)
  if not math.type(value) then return tostring(value) end
  return (("%.12g"):format(math.abs(value) < 1e-12 and 0 or value):gsub(",", "."))
end

local function number(expected, least, most, whole)
  local function read(word)
    local value = reading.number(word)
    if not value or value < least or value > most then return nil end
    if whole then return math.tointeger(value) end
    return value
  end
  return { expected = expected, read = read, write = write_number }
end

local function one_of(...)
  local known = {}
  for _, name in ipairs{ ... } do known[name] = name end
  local function read(word) return known[word:lower()] end
  return { expected = "one of " .. table.concat({ ... }, ", "), read = read, write = tostring }
end

local NUMBER = number("a number from -1e6 to 1e6", -FARTHEST, FARTHEST)
local AMOUNT = number("a number from 0 to 1e6", 0, FARTHEST)
local FLAGS = number("a whole number: the sum of mirror 1, tile 2, shoji 4 and glass 8", 0, 2 ^ 32, true)
local INDEX = number("a whole number from -1", -1, FARTHEST, true)
local HEX = {
  expected = "a colour of six hex digits",
  read = function(word) return word:find("^%x%x%x%x%x%x$") and "#" .. word:lower() or nil end,
  write = function(color) return (tostring(color):gsub("^#", "")) end,
}
local TEXT = { expected = "a path", read = function(word) return word end, write = tostring }

--- One word of a line, and where its value is kept: in `entry[key]`, or `entry[key][index]`.
---@class luar.level.Field
---@field name string as messages give it
---@field word luar.level.Word
---@field key string
---@field index? integer
---@field default? any for a word that may be left off the end

local function field(name, word, key, default)
  return { { name = name, word = word, key = key or name, default = default } }
end

local function triple(names, word, key)
  local fields = {}
  for name in names:gmatch("%S+") do
    fields[#fields + 1] = { name = name, word = word, key = key, index = #fields + 1 }
  end
  return fields
end

---@class luar.level.Directive
---@field name string
---@field key string the field of a level that holds it
---@field fields luar.level.Field[]
---@field counts integer[] how many words it may have
---@field many? boolean the field is a list
---@field bare? boolean the field is the one value, and not a table around it
---@field default? string the words that hold when a level has no such line

local function directive(settings, ...)
  settings.key, settings.fields = settings.key or settings.name, {}
  for _, fields in ipairs{ ... } do table.move(fields, 1, #fields, #settings.fields + 1, settings.fields) end
  settings.counts = settings.counts or { #settings.fields }
  return settings
end

--- In the order of a new file, and by name.
---@type table<integer|string, luar.level.Directive>
local grammar = {
  directive({ name = "spawn", bare = true, default = "0 0 0" }, triple("x y z", NUMBER, "value")),
  directive({ name = "ambient", bare = true, default = "2e3444" }, field("colour", HEX, "value")),
  directive({ name = "fog", default = "06080e 8 40" },
    field("colour", HEX, "color"), field("start", NUMBER), field("range", AMOUNT)),
  directive({ name = "sky", counts = { 2, 7 }, default = "060916 384876" },
    field("top", HEX), field("horizon", HEX), triple("moon_x moon_y moon_z", NUMBER, "moon"),
    field("moon_colour", HEX, "moon_color"), field("moon_radius", AMOUNT)),
  directive({ name = "water", counts = { 6, 7 } },
    field("x0", NUMBER), field("z0", NUMBER), field("x1", NUMBER), field("z1", NUMBER),
    field("level", NUMBER), field("spacing", AMOUNT), field("heat", NUMBER, "heat", 0)),
  directive({ name = "spout", key = "spouts", many = true },
    triple("x y z", NUMBER, "position"), field("rate", AMOUNT)),
  directive({ name = "mesh", key = "meshes", many = true }, field("path", TEXT)),
  directive({ name = "obj", key = "blocks", many = true, counts = { 12, 13, 14 } },
    field("shape", one_of("box", "sphere", "plane", "mesh")), triple("x y z", NUMBER, "position"),
    triple("hx hy hz", AMOUNT, "half"), triple("ax ay az", NUMBER, "axis"), field("colour", HEX, "color"),
    field("flags", FLAGS), field("mesh", INDEX, "mesh", -1), field("yaw", NUMBER, "yaw", 0)),
  directive({ name = "light", key = "lights", many = true },
    field("kind", one_of("point", "sun")), triple("x y z", NUMBER, "position"),
    triple("r g b", AMOUNT, "color"), field("intensity", AMOUNT)),
}
for _, each in ipairs(grammar) do grammar[each.name] = each end

return grammar
