--- What a picture is made from, as text in which no path of this machine appears. Shards with the same recipe
--- belong together.
local core = require "luar.core"
local files = require "luar.files"
local render_options = require "luar.render.options"
local tables = require "luar.tables"

--- Texts by name. Names that begin with "note " may differ between the shards of a picture.
---@alias luar.Recipe table<string, string>

local LEAVES_NO_TRACE = { threads = true, isa = true, progress = true }
local AS_IF_LEFT_OUT = { caustics = true, tone_map = "none", exposure = 0 }

local recipe = {}

local function escape(text)
  return (text:gsub("[%c\\]", function(character) return ("\\%03d"):format(character:byte()) end))
end

local function format_value(value)
  if type(value) == "number" then
    local short = ("%.14g"):format(value)
    return tonumber(short) == value and short or ("%.17g"):format(value)
  end
  if type(value) == "string" or type(value) == "boolean" then return escape(tostring(value)) end
  local list, parts = value.x and { value.x, value.y, value.z } or value, {}
  for i, part in ipairs(list) do parts[i] = format_value(part) end
  return table.concat(parts, ",")
end

local function checksum(path)
  return ("%08x"):format(core.file_checksum(path))
end

local function key_of_file(path)
  return "file " .. escape(files.name_of(path))
end

--- A scene may also try files that are not there, and folders.
local function is_readable(path)
  local file <close> = io.open(path, "rb")
  return file and not select(2, file:read(0))
end

local function add_inputs(fields, inputs, scene_file)
  local sums, seen = {}, {}
  for path, stamp in pairs(inputs) do
    local real = stamp and core.real_path(path)
    if real and not seen[real] and is_readable(real) then
      seen[real] = true
      local key = real == core.real_path(scene_file) and "scene" or key_of_file(path)
      sums[key] = sums[key] or {}
      table.insert(sums[key], checksum(real))
      if core.file_stamp(path) ~= stamp then error(path .. " changed while the scene was being read", 0) end
    end
  end
  for key, list in pairs(sums) do
    table.sort(list)
    fields[key] = table.concat(list, ",")
  end
end

---@param job luar.Job
---@param arguments table
---@return luar.Recipe
function recipe.of(job, arguments)
  local fields, passes = { version = core.version }, {}
  for name in pairs(render_options.schema) do
    local value = job.options[name]
    local is_usual = value == nil or value == (AS_IF_LEFT_OUT[name] or false)
    if not is_usual and not LEAVES_NO_TRACE[name] then fields[name] = format_value(value) end
  end
  for _, pass in ipairs(arguments.passes or {}) do passes[pass] = true end
  fields.passes = next(passes) and table.concat(tables.sorted_keys(passes), ",")
  for _, declared in ipairs(job.parameters) do
    fields["--set " .. escape(declared.name)] = format_value(declared.value)
  end
  for _, name in ipairs{ "fps", "length", "turntable" } do
    fields["--" .. name] = arguments[name] and format_value(arguments[name]) or nil
  end
  add_inputs(fields, job.inputs, arguments.file)
  return fields
end

---@param fields luar.Recipe
---@return string
function recipe.format(fields)
  local lines = {}
  for i, name in ipairs(tables.sorted_keys(fields)) do lines[i] = ("%s\t%s\n"):format(name, fields[name]) end
  return table.concat(lines)
end

---@param text string
---@return luar.Recipe
function recipe.parse(text)
  local fields = {}
  for line in text:gmatch("[^\n]+") do
    local name, value = line:match("^([^%c]+)\t([^%c]*)$")
    if name then fields[name] = value end
  end
  return fields
end

--- How one recipe departs from another, if it does.
---@param fields luar.Recipe
---@param model luar.Recipe
---@return string?
function recipe.difference(fields, model)
  local causes = {}
  local function compare(name)
    if fields[name] == model[name] or name:find("^note ") then return end
    local is_file = name == "scene" or name:find("^file ")
    causes[is_file and ("its %s differs"):format(name)
      or ("its %s is %s, not %s"):format(name, fields[name] or "unset", model[name] or "unset")] = true
  end
  for name in pairs(fields) do compare(name) end
  for name in pairs(model) do compare(name) end
  local sorted = tables.sorted_keys(causes)
  return sorted[1] and table.concat(sorted, "; ", 1, math.min(#sorted, 4))
end

--- Whether this is one of the files that the scene read.
---@param fields luar.Recipe
---@param path string
---@return boolean
function recipe.reads(fields, path)
  local sums = fields[key_of_file(path)]
  return sums ~= nil and is_readable(path) and sums:find(checksum(path), 1, true) ~= nil or false
end

return recipe
