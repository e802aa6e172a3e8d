--- Wavefront material libraries, with the physically based extensions that Blender and others write.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local reading = require "luar.reading"
local surface = require "luar.formats.surface"
local vec3 = require "luar.vec3"

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

local COLORS, NUMBERS = set_of "kd ks ke kt tf", set_of "ns ni d tr illum pr pm"
local MAPS = {
  map_kd = "color", map_ke = "emission", map_d = "opacity", map_pr = "roughness", map_pm = "metallic",
  bump = "bump", map_bump = "bump", norm = "normal", map_kn = "normal",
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
  if rest:find("^spectral") or rest:find("^xyz") then
    return warn(("%s: only red, green and blue are read, so this colour is left out"):format(where))
  end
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

local function is_black(color)
  return not color or color:length() < 0.05
end

--- Maya gives `illum 4` and `Tf 1 1 1` to every material, and Blender gives each an `Ni`: neither indicates
--- glass.
local function glass_tint(fields, opacity)
  local filter = not is_black(fields.kt) and fields.kt or not is_black(fields.tf) and fields.tf
  if fields.illum == 6 or fields.illum == 7 then return filter or vec3(1) end
  if not is_black(fields.kt) and is_black(fields.kd) and not fields.maps.color then return fields.kt end
  local may_be_glass = (fields.illum == 4 or fields.illum == 9)
    and not (fields.maps.opacity or fields.maps.color)
  if may_be_glass and opacity < 1 then return vec3(1 - opacity) + (fields.kd or vec3(1)) * opacity end
end

---@return luar.Surface
local function surface_of(fields)
  local opacity = fields.d or (1 - (fields.tr or 0))
  local reflects = fields.illum == 3 or fields.illum == 5 or fields.illum == 8
  local is_mirror = reflects and is_black(fields.kd) and not is_black(fields.ks) and not fields.maps.color
  local is_shiny = fields.pr or not (is_black(fields.ks) or fields.illum == 0 or fields.illum == 1)
  local color = is_mirror and fields.ks or fields.kd
  if fields.maps.color and is_black(color) then color = nil end -- multiplying would hide the picture
  return {
    color = color,
    emission = fields.maps.emission and is_black(fields.ke) and vec3(1) or fields.ke,
    opacity = opacity,
    specular = is_shiny and surface.specular_of(fields.ks) or nil,
    shininess = not fields.pr and fields.ns or nil,
    roughness = fields.pr,
    metallic = is_mirror and 1 or fields.pm,
    glass = glass_tint(fields, opacity),
    ior = fields.ni,
    maps = fields.maps,
  }
end

--- Statements that luar has no use for are ignored: every exporter has some of its own.
---@param path string
---@return table<string, luar.Surface>
function mtl.read(path)
  local folder, by_name, fields = files.folder_of(path), {}, {}
  for number, line in reading.lines(core.read_text(path)) do
    local keyword, rest = line:match("^(%S*)%s*(.*)")
    local where, key = ("%s:%d"):format(path, number), keyword:lower()
    if key == "newmtl" then
      fields = { maps = {} }
      by_name[rest] = fields
      by_name[mtl.without_comment(rest)] = fields
    elseif COLORS[key] or NUMBERS[key] or MAPS[key] then
      if not fields.maps then check.raise("%s: %s comes before any newmtl", where, keyword) end
      if COLORS[key] then fields[key] = read_color(where, keyword, rest) end
      if NUMBERS[key] then fields[key] = read_numbers(where, keyword, rest, 1)[1] end
      if MAPS[key] then fields.maps[MAPS[key]] = read_map(where, folder, rest) end
    end
  end
  local surfaces = {}
  for name, found in pairs(by_name) do surfaces[name] = surface_of(found) end
  return surfaces
end

return mtl
