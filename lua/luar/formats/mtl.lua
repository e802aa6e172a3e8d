--- Wavefront material libraries, with the physically based extensions that Blender and others write.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local mtl_surface = require "luar.formats.mtl_surface"
local reading = require "luar.reading"
local vec3 = require "luar.vec3"

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

local COLORS, NUMBERS = set_of "ka kd ks ke kt tf", set_of "ns ni d tr illum pr pm ps pc pcr aniso anisor"
local MAPS = {
  map_kd = "color", map_ke = "emission", map_d = "opacity", map_pr = "roughness", map_pm = "metallic",
  bump = "bump", map_bump = "bump", norm = "normal", map_kn = "normal",
  map_ks = "specular", map_ns = "shininess", map_ka = "ambient", refl = "reflection", map_refl = "reflection",
}
--- How many words may follow each option of a map. Those with three take one, two or three numbers.
local OPTIONS = {
  ["-blendu"] = 1, ["-blendv"] = 1, ["-bm"] = 1, ["-boost"] = 1, ["-cc"] = 1, ["-clamp"] = 1,
  ["-colorspace"] = 1, ["-imfchan"] = 1, ["-texres"] = 1, ["-type"] = 1, ["-mm"] = 2, ["-o"] = 3, ["-s"] = 3,
  ["-t"] = 3,
}
local CHANNELS = { r = 1, g = 2, b = 3, m = 4 }

local mtl = {}

--- A comment needs a space on both sides of its `#`, since names such as "Material #25" are common.
---@param text string
---@return string
function mtl.without_comment(text)
  local start = (text .. " "):find("%s#%s")
  return start and (text:sub(1, start):match("^.*%S") or "") or text
end

local function words_of(text)
  local words = {}
  for start, word, stop in text:gmatch("()(%S+)()") do
    words[#words + 1] = { text = word, start = start, stop = stop - 1, number = reading.number(word) }
  end
  return words
end

--- Exporters write the keyword alone, or NaN or infinity in their system's spelling, for what they lack.
local function lacks_value(rest)
  local values = " " .. rest:lower():gsub("1%.#[iqs]", "nan"):gsub("#.*", "")
  return not values:find("%S") or values:find("%s[+-]?nan") or values:find("%s[+-]?inf")
end

local function read_numbers(where, keyword, rest, most)
  local numbers = {}
  for word in rest:gsub("#.*", ""):gsub("^%-halo", ""):gmatch("%S+") do
    numbers[#numbers + 1] = reading.number(word)
      or check.raise("%s: expected a number after %s, but found '%s'", where, keyword, word:sub(1, 40))
  end
  if #numbers == 1 or (most == 3 and (#numbers == 3 or #numbers == 4)) then return numbers end
  local wanted = most == 3 and "1 or 3 numbers" or "1 number"
  check.raise("%s: %s takes %s, not %d", where, keyword, wanted, #numbers)
end

local function read_color(where, keyword, rest)
  local n = read_numbers(where, keyword, rest, 3)
  return vec3(math.max(n[1], 0), math.max(n[2] or n[1], 0), math.max(n[3] or n[1], 0))
end

--- Options may come before or after the file's name, which may have spaces in it.
local function split_options(text)
  local words, options, first, last = words_of(text), {}, nil, nil
  local i = 1
  while words[i] do
    local option = words[i].text:lower()
    if OPTIONS[option] then
      local values = {}
      while #values < OPTIONS[option] and words[i + 1] and (OPTIONS[option] == 1 or words[i + 1].number) do
        i, values[#values + 1] = i + 1, words[i + 1].number or words[i + 1].text:lower()
      end
      options[option] = values
    else
      first, last = first or words[i].start, words[i].stop
    end
    i = i + 1
  end
  return first and text:sub(first, last), options
end

---@return luar.Map?
local function read_map(where, folder, rest)
  local name, options = split_options(mtl.without_comment(rest))
  if not name then return nil end -- exporters write the keyword alone for an empty slot
  local function option(key, index, default) return tonumber((options[key] or {})[index]) or default end
  local wrap = (options["-clamp"] or {})[1] == "on" and "clamp" or nil
  return {
    name = name, folder = folder, where = where,
    u = { option("-s", 1, 1), 0, option("-o", 1, 0) },
    v = { 0, option("-s", 2, 1), option("-o", 2, 0) },
    wrap_u = wrap, wrap_v = wrap,
    channel = CHANNELS[(options["-imfchan"] or {})[1]],
    strength = option("-bm", 1, 1),
  }
end

--- Gives what to tell the user, if the statement is left out.
local function read_statement(fields, where, folder, keyword, rest)
  local key = keyword:lower()
  if MAPS[key] then
    fields.maps[MAPS[key]] = read_map(where, folder, rest)
  elseif not (COLORS[key] or NUMBERS[key]) then
    return keyword:sub(1, 40)
  elseif lacks_value(rest) then
    return keyword .. " with no finite value"
  elseif rest:find("^spectral") or rest:find("^xyz") then
    return keyword .. " that is not red, green and blue"
  else
    fields[key] = COLORS[key] and read_color(where, keyword, rest) or read_numbers(where, keyword, rest, 1)[1]
  end
end

--- One warning lists the statements that luar has no use for: every exporter has some of its own.
---@param path string
---@return table<string, luar.Surface>
function mtl.read(path)
  local folder, materials, left_out, is_from_blender = files.folder_of(path), {}, {}, false
  for number, line in reading.lines(core.read_text(path)) do
    local keyword, rest = line:match("^(%S*)%s*(.*)")
    local where, key, fields = ("%s:%d"):format(path, number), keyword:lower(), materials[#materials]
    if key == "newmtl" then
      materials[#materials + 1] = { name = rest, maps = {}, is_from_blender = is_from_blender }
    elseif key:find("^%a") and fields then
      left_out[#left_out + 1] = read_statement(fields, where, folder, keyword, rest)
    elseif COLORS[key] or NUMBERS[key] or MAPS[key] then
      check.raise("%s: %s comes before any newmtl", where, keyword)
    else
      is_from_blender = is_from_blender or line:find("^# Blender .*MTL File") ~= nil
    end
  end
  local surfaces = {}
  for _, fields in ipairs(materials) do
    local described, unused = mtl_surface(fields)
    surfaces[fields.name], surfaces[mtl.without_comment(fields.name)] = described, described
    table.move(unused, 1, #unused, #left_out + 1, left_out)
  end
  reading.warn_of_omissions(path, left_out)
  return surfaces
end

return mtl
